"""Something worked out from the store, which any number of threads may ask for."""

import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from time import monotonic
from typing import Generic, TypeVar

from phil.index.images import Images
from phil.store.failures import retried
from phil.store.ledger import Ledger

STALE_SECONDS = 0.1  # asking the database costs more than a search, so it is asked this often
_LOOKS = 5  # at later revisions, before a missing file is made whatever writers do

T = TypeVar("T")

# Called with a revision before a file that it lacks is made.
Hesitation = Callable[[object], None]
CatchUp = Callable[[Ledger, T | None, Hesitation], T]


def go_ahead(revision: object) -> None:
    """Do not hesitate."""


class _LookAgainError(Exception):
    pass


class Latest(Generic[T]):
    def __init__(
        self,
        reading: Callable[[], AbstractContextManager[Ledger]],
        catch_up: CatchUp[T],
        images: Images,
    ) -> None:
        self._reading, self._catch_up, self._images = reading, catch_up, images
        # An era ends with each of this object's writes. What is held changes in one assignment,
        # so that neither a search nor a writer needs the lock.
        self._era = object()
        self._held: tuple[float, object, T | None] = 0.0, None, None
        self._alterations = 0
        self._locks: dict[int, threading.Lock] = {}  # by process: a fork may copy one that is held

    def get(self) -> T:
        asked = monotonic()
        until, era, value = self._held
        if asked < until and era is self._era and value is not None:
            return value
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            until, era, value = self._held
            if asked >= until or era is not self._era or value is None:
                until, era = monotonic() + STALE_SECONDS, self._era
                value = self._look()
                self._held = until, era, value
            return value

    def known(self) -> T | None:
        """Return what is held, however old, unless a file has been altered under it."""
        if (alterations := self._images.alterations()) != self._alterations:
            self.offer(None)
            self._alterations = alterations
        return self._held[2]

    def expire(self) -> None:
        self._era = object()

    def offer(self, value: T | None) -> None:
        """Give the next look something to start from. It need not be the latest."""
        self._held = 0.0, None, value

    @retried
    def _look(self) -> T:
        """Catch up. A missing file may just have been merged away, so first look again."""
        lacking: set[object] = set()

        def hesitate(revision: object) -> None:
            if revision not in lacking and len(lacking) < _LOOKS:
                lacking.add(revision)
                raise _LookAgainError

        while True:
            with self._reading() as ledger, suppress(_LookAgainError):
                return self._catch_up(ledger, self.known(), hesitate)
