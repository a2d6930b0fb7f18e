"""Rids a SQLite file and its write-ahead log of what deleted rows have left in them."""

import time

from sqlalchemy import Connection

from phil.errors import StoreError
from phil.store.database import Database
from phil.store.failures import BusyError
from phil.store.forks import connected
from phil.store.sqlite import SqliteFile

_PAUSE_SECONDS, _TRIES = 0.01, 3000  # half a minute in all, for readers to finish


def erase_old_pages(database: Database) -> None:
    if not database.path:
        return
    engine = SqliteFile(database.path, database.name).engine
    try:
        with connected(engine, database.path) as connection:
            _in_turn(database, connection, "VACUUM")
            _in_turn(database, connection, "PRAGMA wal_checkpoint(TRUNCATE)")
    except StoreError as error:
        raise StoreError(
            f"the index is rebuilt, but old pages were not erased ({error}); "
            "run `phil rebuild` again when that has changed"
        ) from None
    finally:
        engine.dispose()


def _in_turn(database: Database, connection: Connection, statement: str) -> None:
    """Run a statement that no transaction may hold, at a moment when nobody is in its way."""
    for _ in range(_TRIES):
        if _has_run(connection, statement):
            return
        time.sleep(_PAUSE_SECONDS)
        with database.writing():  # however long another's write takes, it uses up only one try
            pass
    raise StoreError("a long read, such as an export, is using them")


def _has_run(connection: Connection, statement: str) -> bool:
    try:
        result = connection.exec_driver_sql(statement)
    except BusyError:
        return False
    return not (result.returns_rows and result.scalar())  # a checkpoint answers 1 if it was held up
