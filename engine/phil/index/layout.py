"""The bytes of a derived file: a header, aligned arrays, and last a checksum of all the rest."""

import mmap
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import msgspec
import numpy as np
import Stemmer
from numpy.typing import NDArray
from xxhash import xxh3_64

Arrays = Sequence[NDArray[Any]]

# Raise the number with any change to what a file holds, so that old files are rebuilt.
_FORMAT = f"phil 5, Snowball {Stemmer.version()}, Unicode {unicodedata.unidata_version}"
_HEADER_BYTES = 4096
_ALIGNMENT = 64
_CHECKSUM_BYTES = 8


class _Header(msgspec.Struct):
    format: str
    name: str
    arrays: list[tuple[str, list[int]]]  # the type and shape of each


def write_arrays(file: BinaryIO, name: str, arrays: Arrays) -> None:
    digest = xxh3_64()
    for piece in _pieces(name, arrays):
        digest.update(piece)
        file.write(piece)
    file.write(digest.digest())


def arrays_in(data: mmap.mmap, name: str) -> Arrays | None:
    """Return views of a file's arrays, or None if its format, name or size is not as it should."""
    try:
        header = msgspec.json.decode(data[:_HEADER_BYTES], type=_Header)
        arrays, offset = [], _HEADER_BYTES
        for dtype, shape in header.arrays:
            arrays.append(np.ndarray(shape, dtype, data, offset))
            offset += arrays[-1].nbytes + -arrays[-1].nbytes % _ALIGNMENT
    except (ValueError, TypeError, msgspec.DecodeError):
        return None
    is_whole = (header.format, header.name, len(data)) == (_FORMAT, name, offset + _CHECKSUM_BYTES)
    return arrays if is_whole else None


def checksum_holds(data: mmap.mmap) -> bool:
    return xxh3_64(memoryview(data)[:-_CHECKSUM_BYTES]).digest() == data[-_CHECKSUM_BYTES:]


def is_of_early_format(data: mmap.mmap) -> bool:
    """Up to format 3 the checksum was in the header, so such a file is old and not damaged."""
    return b'"checksum":' in data[:_HEADER_BYTES]


def _pieces(name: str, arrays: Arrays) -> Iterator[bytes | memoryview]:
    shapes = [(array.dtype.str, list(array.shape)) for array in arrays]
    yield msgspec.json.encode(_Header(_FORMAT, name, shapes)).ljust(_HEADER_BYTES)
    for array in arrays:
        yield array.reshape(-1).view(np.uint8).data
        yield bytes(-array.nbytes % _ALIGNMENT)
