"""Derived files in memory. A small one is copied, and a large one is mapped and watched."""

import mmap
import os
import weakref
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from phil.index.layout import checksum_holds

COPIED_BYTES = 2 * 2**20  # reading and verifying so many takes about a millisecond


class Image(mmap.mmap):
    """A file's bytes. They are private and writable, so kernels are compiled for one type only."""

    path: Path
    status: os.stat_result  # of the file when it was opened
    handle: int | None = None  # only a mapped file has one

    def was_altered(self) -> bool:
        """Say whether a mapped file was written to or cut, which shows through the map."""
        return self.handle is not None and _content(os.fstat(self.handle)) != _content(self.status)


class Images:
    """Opens files, and notices when one that is in use is altered."""

    def __init__(self) -> None:
        self._mapped = weakref.WeakValueDictionary[int, Image]()
        self._alterations = 0

    def open(self, path: Path) -> Image:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            if status.st_size <= COPIED_BYTES:
                image = Image(-1, max(status.st_size, 1), access=mmap.ACCESS_COPY)
                file.readinto(image)
            else:
                image = Image(file.fileno(), 0, access=mmap.ACCESS_COPY)
                image.handle = os.dup(file.fileno())
                weakref.finalize(image, os.close, image.handle).atexit = False
        image.path, image.status = path, status
        if image.handle is not None:
            self._mapped[image.handle] = image
        return image

    def alterations(self) -> int:
        """Return a number that grows whenever a file is found to have changed under its map."""
        for reference in self._mapped.valuerefs():
            if (image := reference()) and image.was_altered():
                self._alterations += 1
                self._mapped.pop(image.handle or 0, None)
        return self._alterations


def is_still_filed(array: NDArray[Any]) -> bool:
    """Say whether the file that an array came from, if any, is still in its place as it was."""
    if not isinstance(image := array.base, Image):
        return True
    try:
        return _content(image.path.stat()) == _content(image.status)
    except OSError:
        return False


def is_undamaged(array: NDArray[Any]) -> bool:
    """Verify the whole of the file that an array came from, as this process sees it."""
    image = array.base
    return not isinstance(image, Image) or (not image.was_altered() and checksum_holds(image))


def _content(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_size, status.st_mtime_ns  # unlinking changes the ctime
