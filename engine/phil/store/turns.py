"""How writers wait for one another."""

import logging
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

_MOMENT_SECONDS = 1.0

_log = logging.getLogger("phil")


class Notice:
    """Says on the log that a writer is waiting, once it has done so for more than a moment."""

    def __init__(self, store: str) -> None:
        self.is_given = False
        self._store = store
        self._timer: threading.Timer | None = None

    def start(self) -> None:
        if self._timer is None:
            self._timer = threading.Timer(_MOMENT_SECONDS, self._give)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _give(self) -> None:
        self.is_given = True
        _log.warning("waiting for another writer of %s to finish", self._store)


class Line:
    """The place of the next writer of a SQLite file.

    SQLite keeps no queue, so a writer in a loop would take its lock back before any other woke.
    The place is a lock on the write-ahead log, which SQLite itself never locks.
    """

    def __init__(self, store: Path) -> None:
        self._handle: int | None = None
        with suppress(FileNotFoundError):  # a store that is being made has no log yet
            self._handle = os.open(f"{store}-wal", os.O_RDONLY)

    def is_next(self) -> bool:
        try:
            self._lock(is_taking=True)
        except BlockingIOError:
            return False
        except OSError:  # the file system has no such locks
            pass
        return True

    def close(self) -> None:
        if self._handle is not None:
            with suppress(OSError):
                self._lock(is_taking=False)  # closing would leave it with a forked child
            os.close(self._handle)

    def _lock(self, is_taking: bool) -> None:
        if self._handle is not None and sys.platform != "win32":
            import fcntl

            fcntl.flock(self._handle, fcntl.LOCK_EX | fcntl.LOCK_NB if is_taking else fcntl.LOCK_UN)
