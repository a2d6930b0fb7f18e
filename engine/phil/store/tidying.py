"""What the upkeep of a whole store asks of the database."""

import sqlite3
from contextlib import closing

from sqlalchemy import Connection, delete, select

from phil.errors import StoreError
from phil.store import schema
from phil.store.database import Database
from phil.store.ledger import Ledger, Revision
from phil.store.networks import last_learned

_NETWORK = schema.networks, schema.terms, schema.compounds, schema.concepts, schema.links
_PATIENCE, _TRIES = 0.25, 120  # seconds, which bounds how long Ctrl-C and writers wait; and times


def all_ledgers(connection: Connection) -> dict[str, Ledger]:
    rows = connection.execute(select(schema.collections).order_by(schema.collections.c.id))
    return {name: Ledger(connection, key, language) for key, name, language in rows}


def postgres_identity(connection: Connection) -> bytes:
    """Return what tells a store from any other, and from its copies, by whatever URL it is met."""
    names = "system_identifier, current_database(), current_schema()"
    row = connection.exec_driver_sql(f"SELECT {names} FROM pg_control_system()").one()
    return repr(tuple(row)).encode()


def network_revision(ledger: Ledger) -> Revision | None:
    learned = last_learned(ledger)
    return ledger.revisions({learned.revision}).pop() if learned else None


def forget_network(ledger: Ledger) -> None:
    for table in _NETWORK:
        ledger.connection.execute(delete(table).where(table.c.collection == ledger.collection))


def erase_old_pages(database: Database) -> None:
    """Rid a SQLite file and its write-ahead log of what deleted rows have left in them."""
    if not database.path:
        return
    try:
        with closing(sqlite3.connect(database.path, _PATIENCE, isolation_level=None)) as connection:
            while not _vacuumed(connection):
                _wait_for_writers(database)
            for _ in range(_TRIES):
                if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    return
                _wait_for_writers(database)
        cause = "a long read, such as an export, is using them"
    except sqlite3.Error as error:
        cause = str(error)
    raise StoreError(
        f"the index is rebuilt, but old pages of {database.name} were not erased ({cause}); "
        "run `phil rebuild` again when that has changed"
    )


def _vacuumed(connection: sqlite3.Connection) -> bool:
    try:
        connection.execute("VACUUM")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            return False
        raise
    return True


def _wait_for_writers(database: Database) -> None:
    with database.writing():
        pass
