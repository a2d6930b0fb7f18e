"""Reads texts that are only learned from, and so need no ids."""

from collections.abc import Iterable, Iterator
from os import PathLike
from os.path import isdir

from phil.documents import Text
from phil.readers.columns import Columns, Record, find
from phil.readers.formats import READERS
from phil.readers.paths import read_documents
from phil.readers.prose import read_text
from phil.readers.queries import queries_of, text_key
from phil.readers.source import AnyPath, Source


def read_texts(
    paths: Iterable[AnyPath] | AnyPath, *, encoding: str | None = None
) -> Iterator[Text]:
    """Yield each line of plain text, each record of JSON or CSV, and a folder's documents."""
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        if isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            yield from read_documents(path, encoding=encoding)
            continue
        with Source(path, encoding) as source:
            reader = READERS.get(source.suffix, read_text)
            if reader is read_text:
                yield from (query.text for query in queries_of(source))
            else:
                yield from (_wording(record) for _, record in reader(source, Columns(keyed=False)))


def _wording(record: Record) -> Record:
    """Leave out the times and users of a log, where it is clear which column is the text."""
    if key := text_key(record):
        return {"title": record.get(find("title", record) or ""), "text": record[key]}
    return record
