"""Connections, transactions and migrations."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy import URL, Connection, TableClause

from phil.errors import NoStoreError, StoreError
from phil.store import schema
from phil_migrations import HEAD, VERSION_TABLE

_WAIT_SECONDS = 3600  # for another writer to finish
_WRITER_LOCK = int.from_bytes(b"phil")
_ROWS_AT_ONCE = 500
_KEYS_AT_ONCE = 10_000  # SQLite takes 32,766 parameters
MAKERS = "`phil index` or `phil ads import`"

T = TypeVar("T")

_migrating = threading.Lock()  # Alembic keeps its context in a global


class Database:
    """A SQLite file or a Postgres database. Nothing is made until the first write."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        url = _url_of(os.fspath(location))
        self.path = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = os.fspath(location) if self.path else url.set(query={}).render_as_string()
        options = {"timeout": _WAIT_SECONDS} if self.path else {}
        try:
            # Transactions are begun by hand, since Python's SQLite driver leaves out DDL and reads.
            self._engine = sa.create_engine(
                url, isolation_level="AUTOCOMMIT", connect_args=options, max_overflow=-1
            )
        except ImportError:
            raise StoreError("Postgres needs Phil's extra `postgres`; install that") from None
        self._is_current = False

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Give a connection that sees one state of the store throughout."""
        self._prepare(create=False)
        with self._connect() as connection:
            isolation = "" if self.path else " ISOLATION LEVEL REPEATABLE READ"
            with _transaction(connection, "BEGIN" + isolation):
                yield connection

    @contextmanager
    def writing(self, create: bool = False) -> Iterator[Connection]:
        """Give the store's only writing connection, and commit unless there is an error."""
        self._prepare(create)
        with self._connect() as connection, self._locked(connection):
            yield connection

    @contextmanager
    def noting(self) -> Iterator[Connection]:
        """Do as `writing`, but commit without waiting for the disk. A power cut may undo that."""
        self._prepare(create=False)
        with self._connect() as connection:
            if self.path:
                connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
            with self._locked(connection):
                if not self.path:
                    connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
                yield connection
            if self.path:  # after an error the connection is not used again
                connection.exec_driver_sql("PRAGMA synchronous = FULL")

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise StoreError(f"cannot use the store {self.name}: {cause}") from None

    @contextmanager
    def _locked(self, connection: Connection) -> Iterator[None]:
        with _transaction(connection, "BEGIN IMMEDIATE" if self.path else "BEGIN"):
            if not self.path:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITER_LOCK)))
            yield

    def _prepare(self, create: bool) -> None:
        if self._is_current:
            return
        missing = f"there is no store at {self.name}; check the path, or make one with {MAKERS}"
        if self.path and not create and not os.path.lexists(self.path):
            raise NoStoreError(missing)
        if self.path and not os.path.isdir(self.path.parent):  # noqa: PTH112 (is_dir can raise)
            raise StoreError(f"cannot make the store {self.name}: its folder does not exist")
        with self._connect() as connection:
            tables = sa.inspect(connection).get_table_names()
            if VERSION_TABLE in tables:
                version = connection.scalar(sa.select(schema.version))
            elif self.path and tables:
                raise StoreError(f"{self.name} is another program's database; choose a new file")
            elif create:
                version = None
            else:
                raise NoStoreError(missing)
            if version != HEAD:
                self._migrate(connection)
        self._is_current = True

    def _migrate(self, connection: Connection) -> None:
        from alembic import command, config, util

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "phil_migrations:")
        if self.path:
            _set_up_file(connection)
        try:
            with _migrating, self._locked(connection):
                command.upgrade(settings, "head")
        except util.CommandError:
            raise StoreError(f"{self.name} was made by a newer Phil; upgrade Phil") from None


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
    mark, names = "?" if connection.dialect.paramstyle == "qmark" else "%s", table.c.keys()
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


@contextmanager
def _transaction(connection: Connection, begin: str) -> Iterator[None]:
    connection.exec_driver_sql(begin)
    try:
        yield
        connection.exec_driver_sql("COMMIT")
    except BaseException:
        connection.invalidate()  # closing rolls back, whatever state the error left behind
        raise


def _set_up_file(connection: Connection) -> None:
    connection.exec_driver_sql("PRAGMA page_size = 16384")  # quicker to fill
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
            return
        except sa.exc.OperationalError as error:
            # SQLite does not wait for a lock here, since two that did so would wait for each other.
            is_busy = getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")
            if not is_busy or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _url_of(location: str) -> URL:
    if "://" not in location:
        if location in ("", ":memory:"):
            raise StoreError("a store is a file or a Postgres URL; give a path such as phil.db")
        return URL.create("sqlite", database=os.path.realpath(Path(location).expanduser()))
    try:
        url = sa.make_url(location)
    except (sa.exc.ArgumentError, ValueError):
        raise StoreError("the store's URL is not of the form postgresql://user@host/name") from None
    if url.get_backend_name() == "sqlite":
        return _url_of(url.database or "")
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise StoreError(f"Phil cannot store in {url.drivername}; use a file or a Postgres URL")
    return url.set(drivername="postgresql+psycopg")
