"""Transactions on either kind of database, and the writing of rows."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import Connection, TableClause

from phil.errors import NoStoreError, StoreError
from phil.store.failures import DroppedError, UnreachableError
from phil.store.forks import connected
from phil.store.locations import locate
from phil.store.migrating import known_version, migrate
from phil.store.sqlite import SqliteFile
from phil.store.turns import Notice
from phil_migrations import HEAD

if TYPE_CHECKING:
    from phil.store.postgres import PostgresSchema

_RESTART_SECONDS = 10.0  # for a server that dropped a connection to come back
_RETRY_SECONDS = 0.1
_ROWS_AT_ONCE = 500
_KEYS_AT_ONCE = 10_000  # SQLite takes 32,766 parameters
FEWEST_COPIED = 20  # rows; COPY takes one more exchange with the server than INSERT
MAKERS = "`phil index` or `phil ads import`"

T = TypeVar("T")

_writers: set[tuple[int, int, Path]] = set()  # the process, thread and store of each write


class Database:
    """A SQLite file or a Postgres database. Nothing is made until the first write."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        place = locate(location)
        self._backend: SqliteFile | PostgresSchema
        if isinstance(place, Path):
            self._backend = SqliteFile(place, os.fspath(location))
        else:
            from phil.store import postgres

            self._backend = postgres.PostgresSchema(place)
        self.path, self.name = self._backend.path, self._backend.name
        self._is_current = False
        self._lost_at = float("-inf")

    @property
    def derived(self) -> Path:
        """The folder of this machine's derived files. Ask within a transaction, or after one."""
        return self._backend.derived

    def close(self) -> None:
        self._backend.engine.pool.dispose()

    def reading(self) -> AbstractContextManager[Connection]:
        """Give a connection that sees one state of the store throughout."""
        self._prepare(create=False)
        return self._transaction(self._backend.begin_reading, is_write=False)

    def writing(self, create: bool = False) -> AbstractContextManager[Connection]:
        """Give the store's only writing connection, and commit unless there is an error."""
        self._prepare(create)
        return self._current(durable=True)

    def noting(self) -> AbstractContextManager[Connection]:
        """Do as `writing`, but commit without waiting for the disk. A power cut may undo that."""
        self._prepare(create=False)
        return self._current(durable=False)

    @contextmanager
    def between_writes(self) -> Iterator[Connection | None]:
        """Keep a server's writers waiting, or give None if one is at work. Any role may."""
        assert not isinstance(self._backend, SqliteFile)
        with self._transaction(self._backend.begin_unless_busy, is_write=False) as connection:
            yield connection if connection.info["is_idle"] else None

    @contextmanager
    def remaking(self, permitted: int = 0o777) -> Iterator[Connection]:
        """Do as `writing`, and make or migrate the tables within that same transaction.

        A new file gets no permission but those `permitted`.
        """
        if self._patiently(self._backend.version) is None:
            self._backend.make(permitted)
        with self._locked(durable=True) as connection:
            migrate(connection, self.name)
            yield connection

    def _prepare(self, create: bool) -> None:
        if self._is_current:
            return
        version = self._patiently(self._backend.version)
        if version is None and not create:
            raise NoStoreError(
                f"there is no store at {self.name}; check the path, or make one with {MAKERS}"
            )
        if version != HEAD:
            with self.remaking():
                pass
        self._is_current = True

    @contextmanager
    def _current(self, durable: bool) -> Iterator[Connection]:
        with self._locked(durable) as connection:
            known_version(connection, self.name)  # a newer Phil may have migrated it meanwhile
            yield connection

    @contextmanager
    def _locked(self, durable: bool) -> Iterator[Connection]:
        def begin(connection: Connection) -> None:
            with closing(Notice(self.name)) as notice:
                self._backend.begin_writing(connection, durable, notice)

        writer = os.getpid(), threading.get_ident(), self.derived
        if writer in _writers:
            raise StoreError(
                f"a write to {self.name} was begun inside another, and would wait for ever; "
                "let the first one finish"
            )
        try:
            _writers.add(writer)
            with self._transaction(begin, is_write=True) as connection:
                yield connection
        finally:
            _writers.discard(writer)

    @contextmanager
    def _transaction(
        self, begin: Callable[[Connection], None], is_write: bool
    ) -> Iterator[Connection]:
        def begun() -> tuple[Connection, ExitStack]:
            with ExitStack() as attempt:
                connection = attempt.enter_context(connected(self._backend.engine, self.path))
                begin(connection)
                return connection, attempt.pop_all()

        connection, held = self._patiently(begun)
        outcome = "nothing was changed, so try again"
        try:
            with held:
                yield connection
                if is_write:
                    outcome = "the write may or may not have been committed, and is safe to repeat"
                with suppress(*() if is_write else (DroppedError,)):
                    connection.exec_driver_sql("COMMIT")
        except DroppedError as error:
            self._lost_at = time.monotonic()
            raise DroppedError(f"{error}; {outcome}") from None

    def _patiently(self, start: Callable[[], T]) -> T:
        """Try again what has changed nothing yet, for a while after a connection was dropped."""
        is_first = True
        while True:
            try:
                return start()
            except (DroppedError, UnreachableError) as error:
                if is_first and isinstance(error, DroppedError):
                    self._lost_at = time.monotonic()
                elif time.monotonic() > self._lost_at + _RESTART_SECONDS:
                    raise StoreError(str(error)) from None
                else:
                    time.sleep(_RETRY_SECONDS)
                is_first = False


def insert_rows(
    connection: Connection,
    table: TableClause,
    rows: Sequence[Sequence[Any]],
    keys: int = 0,
    summed: int = 0,
) -> None:
    """Insert rows that have a value for each column, without Core's work on each row.

    A row with the first `keys` columns of a stored one adds the next `summed`, and sets the rest.
    """
    if is_postgres(connection) and not keys and len(rows) >= FEWEST_COPIED:
        from phil.store.postgres import copy_in

        copy_in(connection, table, rows)
        return
    mark, names = "%s" if is_postgres(connection) else "?", table.c.keys()
    head = f"INSERT INTO {table.name} ({', '.join(names)}) VALUES "
    marks = f"({', '.join([mark] * len(names))})"
    changes = (
        f"{name} = excluded.{name}" + f" + {table.name}.{name}" * (place < summed)
        for place, name in enumerate(names[keys:])
    )
    tail = f" ON CONFLICT ({', '.join(names[:keys])}) DO UPDATE SET {', '.join(changes)}"
    for some in in_chunks(rows, _ROWS_AT_ONCE):
        statement = head + ", ".join([marks] * len(some)) + tail * bool(keys)
        connection.exec_driver_sql(statement, tuple(chain.from_iterable(some)))


def in_chunks(items: Sequence[T], size: int = _KEYS_AT_ONCE) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"
