"""A store in a SQLite file."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection, Engine, event
from sqlalchemy.engine import ExceptionContext

from phil.errors import StoreError
from phil.store.failures import BusyError, DamagedError, cause_of, translate_errors
from phil.store.forks import connected, transactions_on
from phil.store.migrating import version_of
from phil.store.turns import Line, Notice

PAGE_SIZE = "PRAGMA page_size = 16384"  # quicker to fill
_STEP_SECONDS = 0.002  # Ctrl-C cannot stop SQLite's own waiting, so that is kept short


class SqliteFile:
    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name, self.derived = path, name, Path(f"{path}.index")
        self.engine = engine_for(self.name, lambda: _connect(path, "rw"), max_overflow=-1)
        event.listen(self.engine, "checkout", self._leave_moved_file)

    def version(self) -> str | None:
        """Return the schema's version, if there is a store yet. The file is left as it was."""
        if not os.path.exists(self.path):  # noqa: PTH110 (Path's can raise)
            return None
        with self.peeking() as connection:
            version = version_of(connection, self.name)
            if not version and connection.scalar(sa.text("SELECT count(*) FROM sqlite_master")):
                raise StoreError(f"{self.name} is another program's database; choose another file")
        return version

    @contextmanager
    def peeking(self) -> Iterator[Connection]:
        """Give one state of a file that may not be ours, and leave no trace on it or beside it."""
        if not self.path.is_file() or self.path.stat().st_size == 1:  # SQLite takes that as empty
            kind = "a folder" if self.path.is_dir() else "not a database"
            raise StoreError(f"{self.name} is {kind}; give the path of a store's file")
        # On closing, a writable connection folds a log into the file. A read-only one leaves a log.
        mode = "ro" if os.path.lexists(f"{self.path}-wal") else "rw"
        engine = engine_for(self.name, lambda: _connect(self.path, mode), poolclass=sa.NullPool)
        with connected(engine, self.path) as connection:
            self.begin_reading(connection)
            yield connection

    def make(self, permitted: int) -> None:
        if not os.path.isdir(self.path.parent):  # noqa: PTH112 (is_dir can raise)
            raise StoreError(f"cannot make the store {self.name}: its folder does not exist")
        maker = engine_for(self.name, lambda: _connect(self.path, "rwc"), poolclass=sa.NullPool)
        maker.connect().close()
        if (mode := self.path.stat().st_mode & 0o777) & ~permitted:
            self.path.chmod(mode & permitted)

    def begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")
        _patiently(connection, "PRAGMA schema_version")  # takes the only lock that a reader needs

    def begin_writing(self, connection: Connection, durable: bool, notice: Notice) -> None:
        if "logged" not in connection.info:
            if _patiently(connection, "PRAGMA journal_mode", notice) != "wal":
                if transactions_on(self.path) > 1:  # the read would hold up the write for ever
                    raise StoreError(
                        f"{self.name} is a backup, which cannot be written to while it is read; "
                        "make a store of it with `phil restore`"
                    )
                _patiently(connection, PAGE_SIZE, notice)
                _patiently(connection, "PRAGMA application_id = 0", notice)  # see seals.py
                _patiently(connection, "PRAGMA journal_mode = WAL", notice)
            connection.info["logged"] = True
        _patiently(connection, f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}", notice)
        with closing(Line(self.path)) as line:
            # After a moment any writer may try, since the one in front may have been suspended.
            _patiently(
                connection, "BEGIN IMMEDIATE", notice, lambda: line.is_next() or notice.is_given
            )

    def _leave_moved_file(self, _: object, record: Any, __: object) -> None:
        """Connect again if another file has taken the path, as when a damaged one is restored."""
        with suppress(OSError):
            file = self.path.stat().st_ino
            if record.info.setdefault("file", file) != file:
                raise sa.exc.DisconnectionError


def engine_for(name: str, connect: Callable[[], sqlite3.Connection], **pool: Any) -> Engine:
    def failure(context: ExceptionContext) -> StoreError:
        error = context.original_exception
        cause, code = cause_of(error), getattr(error, "sqlite_errorcode", 0) & 0xFF
        if isinstance(error, UnicodeDecodeError) or cause.startswith("Could not decode"):
            cause, code = "some of its text is damaged", sqlite3.SQLITE_CORRUPT
        message = f"cannot use {name}: {cause}"
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL):
            return BusyError(message)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return DamagedError(f"{message}; check the path, or restore a sound backup")
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):  # the second, if even -shm fails
            return StoreError(f"{message}; see that its disk has free space, and try again")
        if code == sqlite3.SQLITE_READONLY:
            return StoreError(
                f"{message}; even to read a store, SQLite must be able to write its folder and the "
                "files there that end in -shm and -wal, but a backup can be read from anywhere"
            )
        return StoreError(message)

    # Transactions are begun by hand, since Python's driver leaves out DDL and reads.
    options: dict[str, Any] = {"poolclass": sa.QueuePool, "isolation_level": "AUTOCOMMIT"} | pool
    engine = sa.create_engine("sqlite://", creator=connect, **options)
    translate_errors(engine, failure)
    event.listen(engine, "invalidate", _roll_back)
    return engine


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.as_uri()}?mode={mode}"
    return sqlite3.connect(address, _STEP_SECONDS, check_same_thread=False, uri=True)


def _roll_back(connection: sqlite3.Connection, *_: object) -> None:
    """Closing alone keeps the write lock for as long as a traceback holds on to a cursor."""
    with suppress(sqlite3.Error):
        connection.rollback()


def _patiently(
    connection: Connection,
    statement: str,
    notice: Notice | None = None,
    may_try: Callable[[], bool] = lambda: True,
) -> Any:
    while True:
        with suppress(BusyError):
            if may_try():
                result = connection.exec_driver_sql(statement)
                return result.scalar() if result.returns_rows else None
        if notice:
            notice.start()
        time.sleep(_STEP_SECONDS)
