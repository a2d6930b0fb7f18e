"""Holds a collection's latest state, and runs its transactions."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from sqlalchemy import Connection

from phil.errors import InputError, NoStoreError, StoreError
from phil.index.files import Folder
from phil.index.images import Images
from phil.progress import Progress
from phil.store.database import MAKERS, Database
from phil.store.ledger import Ledger, collection_names, find_ledger, start_ledger
from phil.text.languages import DEFAULT_LANGUAGE
from phil.upkeep.latest import CatchUp, Hesitation, Latest
from phil.upkeep.leftovers import remove_leftovers
from phil.upkeep.merging import merge
from phil.upkeep.names import is_published
from phil.upkeep.state import Deriver, State
from phil.upkeep.writing import Write

T = TypeVar("T")


class Keeper:
    def __init__(self, database: Database, name: str, progress: Progress) -> None:
        self.database, self.name, self.progress = database, name, progress
        self._images = Images()
        self._may_hold_leftovers = False  # of a restore that another machine made
        self._followers: list[Latest[Any]] = []
        self._latest = self.follow(self._catch_up)

    def state(self, now: bool = False) -> State:
        """Return a state that has all of this object's writes, and others' up to a moment ago."""
        if now:
            self._latest.expire()
        return self._latest.get()

    def follow(self, catch_up: CatchUp[T]) -> Latest[T]:
        """Keep something that is worked out from the store as fresh as the state is."""
        self._followers.append(latest := Latest(self.reading, catch_up, self._images))
        return latest

    @contextmanager
    def reading(self, language: str | None = None) -> Iterator[Ledger]:
        with self.database.reading() as connection:
            yield self._existing(connection, language)
        if self._may_hold_leftovers:
            with suppress(StoreError), self.database.between_writes() as idle:
                if idle:
                    self._may_hold_leftovers, ledger = False, self._existing(idle)
                    remove_leftovers(ledger, self.folder(ledger), self.folder(ledger, "ads"))

    @contextmanager
    def locked(self, create: bool = False, language: str | None = None) -> Iterator[Ledger]:
        """Give the ledger for a write that makes no revision of the documents."""
        try:
            with self.database.writing(create) as connection:
                if create and not find_ledger(connection, self.name):
                    start_ledger(connection, self.name, language or DEFAULT_LANGUAGE)
                ledger = self._existing(connection, language)
                remove_leftovers(ledger, self.folder(ledger), self.folder(ledger, "ads"))
                yield ledger
        finally:
            self.expire()

    @contextmanager
    def noting(self) -> Iterator[Ledger]:
        with self.database.noting() as connection:
            yield self._existing(connection)

    @contextmanager
    def writing(
        self, create: bool = False, language: str | None = None, anew: bool = False
    ) -> Iterator[Write]:
        """Give the next revision to fill. If `anew`, it starts with no files, for `rebuild`."""
        write = None
        try:
            with self.locked(create, language) as ledger:
                deriver = Deriver(ledger, self.folder(ledger), self.progress)
                known = self._latest.known()
                before = deriver.bare() if anew else deriver.catch_up(known, mend=True)
                yield (write := Write(deriver, before))
                after = write.finish()
        except BaseException:
            if write:
                write.discard()
            raise
        self._latest.offer(after)
        after.sweep(deriver.folder)

    def discard_damage(self) -> bool:
        """Remove the derived files that fail their checksums, and say whether there were any."""
        if self._latest.known() is None:
            return False
        with self.reading() as ledger:
            folders = self.folder(ledger), self.folder(ledger, "ads")
        used = [(f, [name for name in f.names() if is_published(name)]) for f in folders]
        return any([folder.discard_damaged(names) for folder, names in used])  # noqa: C419

    def folder(self, ledger: Ledger, *inner: str) -> Folder:
        try:
            store = self.database.path.stat() if self.database.path else None
        except FileNotFoundError:
            raise NoStoreError(f"{self.database.name} was removed while it was open") from None
        path = self.database.derived.joinpath(str(ledger.collection), *inner)
        return Folder(path, store, self._images)

    def expire(self) -> None:
        for follower in self._followers:
            follower.expire()

    def records(self) -> Iterator[dict[str, Any]]:
        with self.reading() as ledger:
            for stored in ledger.scan(1, ledger.head()[1]):
                yield stored.record()

    def close(self) -> None:
        for follower in self._followers:
            follower.offer(None)
        self.database.close()

    def _catch_up(self, ledger: Ledger, known: State | None, hesitate: Hesitation) -> State:
        made = []

        def before_making(head: object) -> None:
            hesitate(head)
            made.append(head)

        deriver = Deriver(ledger, self.folder(ledger), self.progress, before_making)
        state = deriver.catch_up(known)
        if made:  # on a machine that only reads, no writer would merge these
            parts = merge(deriver, state.parts, state.revision)
            state = deriver.with_vectors(replace(state, parts=parts))
        if state is not known:
            state.sweep(deriver.folder)
            if not (
                self.database.path or (known and known.revision.number < state.revision.number)
            ):
                self._may_hold_leftovers = True
        return state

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
