"""Opens a file or standard input as bytes, unzipped if need be."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from phil.errors import InputError
from phil.readers.unpacking import check_archive, gunzipped


@contextmanager
def open_bytes(path: Path | None, unzips: bool = False) -> Iterator[io.BufferedIOBase]:
    """Open a path, or standard input for None. Any failure to read becomes an `InputError`."""
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(path.open("rb")) if path else _stdin()
            if unzips and path and path.suffix.lower() == ".zip":
                stream = stack.enter_context(_only_member(stack.enter_context(ZipFile(stream))))
            # A pipe may have sent only the first byte of gzip's signature so far.
            if (path and has_gzip_suffix(path)) or stream.peek(1).startswith(b"\x1f"):
                yield stack.enter_context(gunzipped(stream))
            else:
                yield stream
    except (gzip.BadGzipFile, BadZipFile, EOFError, zlib.error):
        kind = "zip" if path and path.suffix.lower() == ".zip" else "gzip"
        raise InputError(f"its {kind} data is damaged or cut short; get a whole copy") from None
    except OSError as error:
        raise unreadable(error) from None


def has_gzip_suffix(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def unreadable(error: OSError) -> InputError:
    cause = error.strerror or error
    return InputError(f"it cannot be read ({cause}); check the path and its permissions")


def _only_member(archive: ZipFile) -> Any:
    check_archive(archive)
    names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
    try:
        (name,) = names
        return archive.open(name)
    except (ValueError, RuntimeError):  # the second for a password or a rare compression
        raise InputError("it is not a plain zip of one file; unzip it first") from None


def _stdin() -> io.BufferedReader:
    stream: Any = sys.stdin.buffer
    # Test runners and notebooks put in a stand-in that cannot peek.
    return stream if hasattr(stream, "peek") else io.BufferedReader(io.BytesIO(stream.read()))
