"""Opens a file or standard input as bytes, unzipped if need be."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from phil.errors import InputError


@contextmanager
def open_bytes(path: Path | None) -> Iterator[io.BufferedIOBase]:
    """Open a path, or standard input for None. Any failure to read becomes an `InputError`."""
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(path.open("rb")) if path else _stdin()
            # A pipe may have sent only the first byte of gzip's signature so far.
            if (path and has_gzip_suffix(path)) or stream.peek(1).startswith(b"\x1f"):
                yield stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb"))
            else:
                yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("its gzip data is damaged or cut short; get a whole copy") from None
    except OSError as error:
        raise unreadable(error) from None


def has_gzip_suffix(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def unreadable(error: OSError) -> InputError:
    cause = error.strerror or error
    return InputError(f"it cannot be read ({cause}); check the path and its permissions")


def _stdin() -> io.BufferedReader:
    stream: Any = sys.stdin.buffer
    # Test runners and notebooks put in a stand-in that cannot peek.
    return stream if hasattr(stream, "peek") else io.BufferedReader(io.BytesIO(stream.read()))
