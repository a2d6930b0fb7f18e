"""A file, a pipe or standard input as a stream of text."""

import io
import os
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from copy import copy
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

from phil.documents import MAX_DOCUMENT_BYTES
from phil.errors import InputError
from phil.readers.decoding import Decoder
from phil.readers.opening import has_gzip_suffix, open_bytes

AnyPath = str | os.PathLike[str]

_HEAD_LENGTH = 2**16
TOO_LARGE = f"larger than {MAX_DOCUMENT_BYTES >> 20} MiB"


class Place(NamedTuple):
    name: str
    unit: str

    def at(self, number: int | None) -> str:
        return f"{self.name}, {self.unit} {number}" if number else self.name


class Source:
    """Text that is opened when first read, and read once, with "\\n" for every line end."""

    def __init__(self, path: AnyPath, encoding: str | None = None, unzips: bool = False) -> None:
        self.path, self._unzips = Path(path), unzips
        self.unzipped_path = self.path.with_suffix("") if has_gzip_suffix(self.path) else self.path
        self._is_stdin = os.fspath(path) == "-"
        self.name = "standard input" if self._is_stdin else os.fspath(path)
        self._decoder = Decoder(self.name, encoding)
        self.place = Place(self.name, "line")
        self.sheet: str | None = None
        self.sheets: list[str] = []  # of a workbook once it is opened, whether read or not
        self._is_part_read = False
        self._stream = self._read_chunks()
        self._peeked: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stream.close()

    @property
    def suffix(self) -> str:
        return self.unzipped_path.suffix.lower()

    @property
    def storable_name(self) -> str:
        return storable(self.name)

    @property
    def is_pipe(self) -> bool:
        """Whether the path names a stream, which says nothing about the content."""
        return self._is_stdin or self.path.is_fifo() or str(self.path.parent) in ("/dev", "/dev/fd")

    def error(self, message: object, line: int | None = None) -> InputError:
        kind = type(message) if isinstance(message, InputError) else InputError
        return kind(f"{self.place.at(line)}: {message}")

    def part(self, sheet: str | None = None) -> Self:
        """Return this file, or a sheet of it, as a table whose errors name a row."""
        part = copy(self)
        part.name = f'{self.name}, sheet "{sheet}"' if sheet else self.name
        part.place, part.sheet = Place(part.name, "row"), sheet
        return part

    @contextmanager
    def blame(self, line: int | None = None) -> Iterator[None]:
        """Add the file and line to an error. Too slow to enter once for each document."""
        try:
            yield
        except InputError as error:
            raise self.error(error, line) from None

    def head(self) -> str:
        """Return the start of the text without using it up."""
        while sum(map(len, self._peeked)) < _HEAD_LENGTH:
            if (chunk := next(self._stream, None)) is None:
                break
            self._peeked.append(chunk)
        return "".join(self._peeked)[:_HEAD_LENGTH]

    def text(self) -> str:
        """Return all the text of a file that is one document."""
        chunks, length = [], 0
        for chunk in chain(self._peeked, self._stream):
            chunks.append(chunk)
            if (length := length + len(chunk)) > MAX_DOCUMENT_BYTES:
                raise self.error(f"it is {TOO_LARGE}; split it up")
        return "".join(chunks)

    def lines(self) -> Iterator[str]:
        """Yield each line without its line end."""
        unended: list[str] = []
        number, length = 1, 0
        for chunk in chain(self._peeked, self._stream):
            first, *others = chunk.split("\n")
            unended.append(first)
            if (length := length + len(first)) > MAX_DOCUMENT_BYTES:
                raise self.error(f"it is {TOO_LARGE}; give each document its own line", number)
            if others:
                yield "".join(unended)
                unended = [others.pop()]
                yield from others
                number, length = number + len(others) + 1, len(unended[0])
        if length:
            yield "".join(unended)

    def check_rest(self) -> None:
        """Raise now if a part of the file not read yet cannot be unzipped or decoded."""
        if self._is_part_read:
            with Source(self.name, self._decoder.encoding, self._unzips) as ahead:
                deque(ahead.lines(), maxlen=0)
                self._decoder.encoding = ahead._decoder.encoding

    def _read_chunks(self) -> Generator[str, None, None]:
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        line, self._is_part_read = 1, True
        try:
            with (
                self.blame(),
                open_bytes(None if self._is_stdin else self.path, self._unzips) as stream,
            ):
                for chunk in map(line_ends.decode, self._decoder.decode(stream)):
                    line += chunk.count("\n")
                    yield chunk
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                before = error.object[: error.start].decode(self._decoder.encoding or "", "replace")
                line += line_ends.decode(before, final=True).count("\n")
            advice = "mend it, or name the file's encoding with --encoding"
            raise self.error(f"it is not {self._decoder.encoding} text; {advice}", line) from None
        self._is_part_read = False
        yield line_ends.decode("", final=True)


def storable(path: AnyPath) -> str:
    """Spell out any bytes of a file name that are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")
