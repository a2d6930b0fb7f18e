"""A folder of immutable files of arrays, which are verified before they are believed.

A small file is verified whenever it is opened. A large one is verified once, and then has a seal
beside it that holds for as long as the file's inode, size and times stay the same.
"""

import logging
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from phil.index.images import Image, Images
from phil.index.layout import Arrays as Arrays
from phil.index.layout import arrays_in, checksum_holds, is_of_early_format, write_arrays

_SEAL = ".seal"

_log = logging.getLogger("phil")


class Folder:
    def __init__(self, path: Path, store: os.stat_result | None, images: Images) -> None:
        self.path, self._store, self._images = path, store, images

    def names(self) -> set[str]:
        try:
            return {name.removesuffix(_SEAL) for name in os.listdir(self.path)}  # noqa: PTH208 (quicker)
        except OSError:
            return set()

    def load(self, name: str, verify: bool = False) -> Arrays | None:
        """Return a file's arrays, or None if it is missing, of another format or damaged."""
        try:
            image = self._images.open(self.path / name)
        except OSError:
            return None
        is_mapped = image.handle is not None
        is_sealed = is_mapped and self._is_sealed(name, image.status)
        if (verify or not is_sealed) and not checksum_holds(image):
            return None
        if is_mapped and not is_sealed:
            self._seal(name, image.status)
        return arrays_in(image, name)

    def examine(self, name: str) -> tuple[Arrays | None, bool]:
        """Return what `load` would, and whether the file is damaged. Change nothing."""
        try:
            image = self._images.open(self.path / name)
        except (FileNotFoundError, IsADirectoryError, PermissionError):
            return None, False
        except OSError:
            return None, True
        if checksum_holds(image):
            return arrays_in(image, name), False
        return None, not is_of_early_format(image)

    def save(self, name: str, arrays: Arrays) -> Arrays:
        """Publish a file and return its arrays, which stay in memory if it cannot be written."""
        try:
            self._write(name, arrays)
            return arrays_in(self._opened_anew(name), name) or arrays
        except FileNotFoundError:  # another process swept the draft, or someone deleted the folder
            return arrays
        except OSError as error:
            _log.warning(
                "cannot write to %s (%s), so the index will be rebuilt on each opening",
                self.path,
                error.strerror,
            )
            return arrays

    def remove(self, is_unwanted: Callable[[str], bool]) -> None:
        for name in filter(is_unwanted, self.names()):
            with suppress(OSError):  # Windows keeps a mapped file, for a later write to remove
                (self.path / (name + _SEAL)).unlink(missing_ok=True)
                (self.path / name).unlink()

    def discard_damaged(self, names: Iterable[str]) -> set[str]:
        damaged = {name for name in names if self.examine(name)[1]}
        self.remove(damaged.__contains__)
        return damaged

    def _write(self, name: str, arrays: Arrays) -> None:
        new = [folder for folder in (self.path, *self.path.parents[:2]) if not folder.exists()]
        self.path.mkdir(parents=True, exist_ok=True)
        for folder in new:
            self._hand_over(folder)
        handle, draft = tempfile.mkstemp(prefix=f"{name}.", suffix=".draft", dir=self.path)
        try:
            with os.fdopen(handle, "wb") as file:
                write_arrays(file, name, arrays)
                file.flush()
                os.fsync(handle)
            self._protect(Path(draft))
            Path(draft).replace(self.path / name)
        finally:
            Path(draft).unlink(missing_ok=True)

    def _opened_anew(self, name: str) -> Image:
        image = self._images.open(self.path / name)
        if image.handle is not None:
            self._seal(name, image.status)
        return image

    def _is_sealed(self, name: str, status: os.stat_result) -> bool:
        try:
            return (self.path / (name + _SEAL)).read_bytes() == _seal_of(status)
        except OSError:
            return False

    def _seal(self, name: str, status: os.stat_result) -> None:
        seal = self.path / (name + _SEAL)
        with suppress(OSError):  # a seal that is missing or torn only costs a verification
            seal.write_bytes(_seal_of(status))
            self._protect(seal)

    def _protect(self, file: Path) -> None:
        """The files hold the documents' text, so they are as private as the store."""
        file.chmod(self._store.st_mode & 0o666 if self._store else 0o600)
        self._hand_over(file)

    def _hand_over(self, path: Path) -> None:
        """What root makes goes to the store's owner, as SQLite's own files do."""
        if self._store and os.name == "posix" and os.geteuid() == 0:
            with suppress(PermissionError):
                os.lchown(path, self._store.st_uid, self._store.st_gid)


def _seal_of(status: os.stat_result) -> bytes:
    return b"%d %d %d %d" % (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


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
