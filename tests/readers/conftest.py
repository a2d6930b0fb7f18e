import gzip
import io
import sys

import pytest

from phil.documents import from_body
from phil.readers import read_documents
from phil.readers.ads import read_ads


@pytest.fixture
def write(tmp_path):
    """Write a file; text for a name that ends in .gz is zipped."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = content.encode()
            content = gzip.compress(content, 1) if name.lower().endswith(".gz") else content
        path.write_bytes(content)
        return path

    return write


@pytest.fixture
def records():
    return lambda paths, **options: [from_body(d.body) for d in read_documents(paths, **options)]


@pytest.fixture
def read(write, records):
    return lambda name, content, **options: records(write(name, content), **options)


@pytest.fixture
def stdin(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.fixture
def ads(write):
    """Read files of ads, given their contents."""

    def ads(*contents, name="ads.csv", **options):
        paths = [write(f"{number}/{name}", content) for number, content in enumerate(contents)]
        return list(read_ads(paths, **options))

    return ads
