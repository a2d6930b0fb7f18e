"""Limits on what packed data may unpack to."""

import gzip
import io
from typing import IO, Any
from zipfile import ZipFile

from phil.errors import InputError

MAX_HELD_BYTES = 2**30  # of what has to be in memory all at once
_MAX_RATIO = 200  # text packs to a fifth, and the most repetitive logs to about a fiftieth
_FREE_BYTES = 2**24  # may unpack from any size


def check_held(size: int) -> None:
    if size > MAX_HELD_BYTES:
        raise InputError(f"it holds more than {MAX_HELD_BYTES >> 30} GiB in one piece; split it up")


def check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > max(_FREE_BYTES, _MAX_RATIO * packed):
        raise InputError(
            f"it unpacks to more than {_MAX_RATIO} times its size; "
            "if you trust it, unpack it or save it as plain text or CSV"
        )


def check_archive(archive: ZipFile) -> None:
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    check_held(unpacked)
    check_unpacked(unpacked, sum(member.compress_size for member in members))


def gunzipped(packed: IO[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Gunzipped(packed))


class _Counted(io.RawIOBase):
    def __init__(self, stream: Any) -> None:
        self._stream, self.count = stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto(buffer)
        self.count += size
        return size


class _Gunzipped(_Counted):
    """A gzip stream states no size that can be trusted, so its bytes are counted as they come."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._packed = _Counted(packed)
        super().__init__(gzip.GzipFile(fileobj=self._packed, mode="rb"))

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer)
        check_unpacked(self.count, self._packed.count)
        return size
