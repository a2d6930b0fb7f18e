"""Tells whether a SQLite file is sound, and whether a backup still has the rows it was made with.

SQLite would not notice a changed letter or amount, so a backup has a checksum in its header.
Phil's first write to the file takes the mark of that away, and the file is then a store like any.
"""

from msgspec import msgpack
from sqlalchemy import Connection, inspect
from xxhash import xxh3_64_intdigest

from phil.store.database import is_postgres
from phil.store.sqlite import SqliteFile

_MARK = int.from_bytes(b"Phil")


def seal(connection: Connection) -> None:
    connection.exec_driver_sql(f"PRAGMA user_version = {_checksum(connection)}")
    connection.exec_driver_sql(f"PRAGMA application_id = {_MARK}")


def damage_in(file: SqliteFile, connection: Connection) -> str | None:
    if file.path.stat().st_size % int(str(_pragma(connection, "page_size"))):
        return "it is cut short"
    if _pragma(connection, "integrity_check(1)") != "ok":
        return "it fails SQLite's integrity check"
    return "its rows have changed since it was made" if is_seal_broken(connection) else None


def is_seal_broken(connection: Connection) -> bool:
    if is_postgres(connection) or _pragma(connection, "application_id") != _MARK:
        return False
    return _pragma(connection, "user_version") != _checksum(connection)


def _pragma(connection: Connection, name: str) -> object:
    return connection.exec_driver_sql(f"PRAGMA {name}").scalar()


def _checksum(connection: Connection) -> int:
    """A sum, so that the order of the rows does not count."""
    total, quoted = 0, connection.dialect.identifier_preparer.quote
    for table in inspect(connection).get_table_names():
        for row in connection.exec_driver_sql(f"SELECT * FROM {quoted(table)}"):
            total += xxh3_64_intdigest(msgpack.encode((table, *row)))
    return total % 2**31
