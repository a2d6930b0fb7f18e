"""What the readers of PDF, Word, spreadsheets and Parquet share."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast
from zipfile import ZipFile

from phil.errors import InputError, MissingExtraError
from phil.readers.opening import has_gzip_suffix, open_bytes
from phil.readers.source import Source
from phil.readers.unpacking import MAX_HELD_BYTES, check_archive, check_held

NEEDS_EXTRA = "Phil's extra `files`; in Phil's folder, run: pip install \".[files]\""
LOCKED = "it is protected by a password; save a copy without one"

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", bytes.fromhex("d0cf11e0a1b11ae1")


@contextmanager
def opened_as(source: Source, kind: str) -> Iterator[IO[bytes]]:
    """Give a file's bytes to a library, and turn whatever that raises into a plain message."""
    with source.blame(), open_bytes(source.path) as stream:
        if has_gzip_suffix(source.path) or not stream.seekable():
            check_held(len(data := stream.read(MAX_HELD_BYTES + 1)))
            stream = io.BytesIO(data)
        try:
            yield cast(IO[bytes], stream)
        except ImportError:
            raise MissingExtraError(f"reading {kind} needs {NEEDS_EXTRA}") from None
        except (InputError, MemoryError):
            raise
        except Exception:  # damage can make a parser raise nearly anything
            advice = "get a whole copy, or give it the suffix of its real format"
            raise InputError(f"it is damaged, or is not {kind}; {advice}") from None


@contextmanager
def checked_package(stream: IO[bytes], must_be_zip: bool = True) -> Iterator[None]:
    """Check the zip that an office file is, and hide its reader's remarks on styles."""
    start = stream.read(len(_COMPOUND_FILE))
    if start.startswith(_ZIP):
        with ZipFile(stream) as archive:
            check_archive(archive)
    elif start == _COMPOUND_FILE and must_be_zip:  # which is how Office wraps what it encrypts
        raise InputError(f"{LOCKED}. If it has none, it is in an older format than its suffix says")
    stream.seek(0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        yield
