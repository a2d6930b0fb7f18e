"""Holds a collection's latest state, and runs its transactions."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

from sqlalchemy import Connection

from phil.documents import from_body
from phil.errors import InputError, NoStoreError
from phil.index.files import Folder
from phil.progress import Progress
from phil.store.database import MAKERS, Database
from phil.store.ledger import Ledger, collection_names, find_ledger, start_ledger
from phil.text.languages import DEFAULT_LANGUAGE
from phil.upkeep.names import revision_of
from phil.upkeep.state import Deriver, State
from phil.upkeep.writing import Write

STALE_SECONDS = 0.1  # asking the database costs more than a search, so it is asked this often


class Keeper:
    def __init__(self, database: Database, name: str, progress: Progress) -> None:
        self.database, self.name, self.progress = database, name, progress
        self._state: State | None = None
        self._fresh_until = 0.0
        self._lock = threading.Lock()

    def state(self) -> State:
        """Return a state that has all of this object's writes, and others' up to a moment ago."""
        if monotonic() < self._fresh_until and (state := self._state):
            return state
        with self._lock:
            now = monotonic()
            if now >= self._fresh_until or not self._state:
                with self.reading() as ledger:
                    self._state = self._deriver(ledger).catch_up(self._state)
                self._fresh_until = now + STALE_SECONDS
            return self._state

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        with self.database.reading() as connection:
            yield self._existing(connection)

    @contextmanager
    def locked(self, create: bool = False, language: str | None = None) -> Iterator[Ledger]:
        """Give the ledger for a write that makes no revision of the documents."""
        with self.database.writing(create) as connection:
            if create and not find_ledger(connection, self.name):
                start_ledger(connection, self.name, language or DEFAULT_LANGUAGE)
            yield self._existing(connection, language)

    @contextmanager
    def noting(self) -> Iterator[Ledger]:
        with self.database.noting() as connection:
            yield self._existing(connection)

    @contextmanager
    def writing(self, create: bool = False, language: str | None = None) -> Iterator[Write]:
        with self.locked(create, language) as ledger:
            deriver = self._deriver(ledger)
            before = deriver.catch_up(self._state)
            try:
                write = Write(deriver, before)
                yield write
                after = write.finish()
            except BaseException:
                _sweep(deriver.folder, before, later=True)
                raise
            _sweep(deriver.folder, after, later=True)  # what a writer that was killed left behind
        with self._lock:
            self._state, self._fresh_until = after, 0.0
        _sweep(deriver.folder, after, later=False)

    def discard_damage(self) -> bool:
        """Remove the derived files that fail their checksums, and say whether there were any."""
        if self._state is None:
            return False
        with self.reading() as ledger:
            folder, of_ads = self.folder(ledger), self.folder(ledger, "ads")
        files = self._state.files().intersection(folder.names())
        return bool(folder.discard_damaged(files) | of_ads.discard_damaged(of_ads.names()))

    def folder(self, ledger: Ledger, *inner: str) -> Folder:
        if path := self.database.path:
            # The files hold the documents' text, so they are as private as the store.
            place, mode = Path(f"{path}.index", str(ledger.collection)), path.stat().st_mode & 0o666
        else:
            (origin,) = ledger.revisions({0})
            cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
            place, mode = Path(cache, "phil", origin.token), 0o600
        return Folder(place.joinpath(*inner), mode)

    def records(self) -> Iterator[dict[str, Any]]:
        with self.reading() as ledger:
            for stored in ledger.scan(1, ledger.head()[1]):
                yield from_body(stored.body)

    def close(self) -> None:
        self._state = None
        self.database.close()

    def _existing(self, connection: Connection, language: str | None = None) -> Ledger:
        ledger = find_ledger(connection, self.name)
        if ledger is None:
            names = ", ".join(map(repr, collection_names(connection))) or "none"
            raise NoStoreError(
                f"{self.database.name} has no collection {self.name!r} (it has {names}); "
                f"check the name, or make one with {MAKERS}"
            )
        if language not in (None, ledger.language):
            raise InputError(
                f"the collection {self.name!r} is in {ledger.language}; "
                f"index text in {language} into another collection"
            )
        return ledger

    def _deriver(self, ledger: Ledger) -> Deriver:
        return Deriver(ledger, self.folder(ledger), self.progress)


def _sweep(folder: Folder, state: State, later: bool) -> None:
    """Remove the unused files of revisions up to the state's, or those of later ones.

    Later files may belong to a write in progress, so only the writer may remove them.
    """
    used = state.files()

    def is_unwanted(name: str) -> bool:
        revision = revision_of(name)
        if revision is None or name in used:
            return False
        return (revision > state.revision.number) == later

    folder.remove(is_unwanted)
