"""A folder of immutable files of arrays, which are mapped into memory and never read whole."""

import logging
import mmap
import os
import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import Stemmer
from numpy.typing import NDArray
from xxhash import xxh3_64

Arrays = Sequence[NDArray[Any]]

# Raise the number with any change to what a file holds, so that old files are rebuilt.
_FORMAT = f"phil 4, Snowball {Stemmer.version()}, Unicode {unicodedata.unidata_version}"
_HEADER_BYTES = 4096
_ALIGNMENT = 64

_log = logging.getLogger("phil")


class _Header(msgspec.Struct):
    format: str
    name: str
    checksum: int
    arrays: list[tuple[str, list[int]]]  # the type and shape of each


class Folder:
    def __init__(self, path: Path, mode: int) -> None:
        self.path = path
        self._mode = mode

    def names(self) -> list[str]:
        try:
            return [entry.name for entry in self.path.iterdir()]
        except OSError:
            return []

    def load(self, name: str, verify: bool = False) -> Arrays | None:
        """Return a file's arrays, or None if it is missing, of another format or damaged."""
        try:
            with (self.path / name).open("rb") as file:
                # A private map gives writable arrays, so kernels are compiled for one type only.
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            header = msgspec.json.decode(data[:_HEADER_BYTES], type=_Header)
            arrays, offset = [], _HEADER_BYTES
            for dtype, shape in header.arrays:
                arrays.append(np.ndarray(shape, dtype, data, offset))
                offset += arrays[-1].nbytes + -arrays[-1].nbytes % _ALIGNMENT
        except (OSError, ValueError, TypeError, msgspec.DecodeError):
            return None
        whole = (header.format, header.name, len(data)) == (_FORMAT, name, offset)
        return arrays if whole and not (verify and _checksum(arrays) != header.checksum) else None

    def save(self, name: str, arrays: Arrays) -> Arrays:
        """Publish a file and return its arrays, which stay in memory if it cannot be written."""
        try:
            self._write(name, arrays)
        except OSError as error:
            _log.warning(
                "cannot write to %s (%s), so the index will be rebuilt on each opening",
                self.path,
                error.strerror,
            )
            return arrays
        return self.load(name) or arrays

    def remove(self, is_unwanted: Callable[[str], bool]) -> None:
        for name in filter(is_unwanted, self.names()):
            with suppress(OSError):  # Windows keeps a mapped file, for a later write to remove
                (self.path / name).unlink()

    def discard_damaged(self, names: Iterable[str]) -> set[str]:
        damaged = {name for name in names if not self.load(name, verify=True)}
        self.remove(damaged.__contains__)
        return damaged

    def _write(self, name: str, arrays: Arrays) -> None:
        layout = [(array.dtype.str, list(array.shape)) for array in arrays]
        header = msgspec.json.encode(_Header(_FORMAT, name, _checksum(arrays), layout))
        self.path.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(prefix=f"{name}.", suffix=".draft", dir=self.path)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(header.ljust(_HEADER_BYTES))
                for array in arrays:
                    file.write(array.data)
                    file.write(bytes(-array.nbytes % _ALIGNMENT))
                file.flush()
                os.fsync(handle)
            Path(draft).chmod(self._mode)
            Path(draft).replace(self.path / name)
        finally:
            Path(draft).unlink(missing_ok=True)


def flattened(value: Any) -> list[Any]:
    """Return the arrays in nested tuples."""
    return (
        [leaf for each in value for leaf in flattened(each)]
        if isinstance(value, tuple)
        else [value]
    )


def unflattened(kind: Any, arrays: Iterator[NDArray[Any]]) -> Any:
    """Return an array, or nested named tuples of a type, from the next arrays."""
    if not hasattr(kind, "_fields"):
        return next(arrays)
    return kind(*(unflattened(member, arrays) for member in kind.__annotations__.values()))


def _checksum(arrays: Arrays) -> int:
    digest = xxh3_64()
    for array in arrays:
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.intdigest()
