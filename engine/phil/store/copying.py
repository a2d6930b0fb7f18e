"""Copies a whole store's rows between databases of either kind."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection, Table

from phil.errors import StoreError
from phil.kernels import in_batches
from phil.store import schema
from phil.store.audits import missing_tables
from phil.store.database import insert_rows, is_postgres
from phil.store.forks import connected
from phil.store.ledger import new_revision
from phil.store.market import new_secret
from phil.store.migrating import migrate, version_of
from phil.store.sqlite import PAGE_SIZE, engine_for
from phil_migrations import HEAD, VERSION_TABLE

_VALUE_BYTES = 32  # about what Python needs for a value, besides its text
_PAGES_AT_ONCE = 1000


@contextmanager
def scratch(name: str, path: str = "") -> Iterator[Connection]:
    """Give a SQLite database with no journal. Without a path, even a kill leaves nothing of it."""
    engine = engine_for(name, lambda: sqlite3.connect(path), poolclass=sa.NullPool)
    with connected(engine, None) as connection:
        for pragma in (PAGE_SIZE, "PRAGMA journal_mode = OFF", "PRAGMA synchronous = OFF"):
            connection.exec_driver_sql(pragma).close()
        yield connection


@contextmanager
def up_to_date(source: Connection, name: str) -> Iterator[Connection]:
    """Give a SQLite store as it is, or a migrated copy if it is of an older schema."""
    if version_of(source, name) == HEAD:
        yield source
        return
    with scratch(f"a temporary copy of {name}") as copy:
        drivers: list[Any] = [each.connection.driver_connection for each in (source, copy)]
        try:
            # Python takes signals only while it runs the function for progress.
            drivers[0].backup(drivers[1], pages=_PAGES_AT_ONCE, progress=lambda *_: None)
        except sqlite3.Error as error:
            raise StoreError(f"cannot make a temporary copy of {name}: {error}") from None
        migrate(copy, name)
        yield copy


def own_tables() -> list[Table]:
    """Return the tables that the migrations make. Names would not tell them from another's."""
    with scratch("a temporary database") as connection:
        migrate(connection, "")
        found = sa.MetaData()
        found.reflect(connection)
    return [table for table in found.sorted_tables if table.name != VERSION_TABLE]


def check_readable(source: Connection, tables: list[Table]) -> None:
    try:
        for table in tables:
            source.execute(sa.select(table).limit(0)).all()
    except StoreError as error:
        raise StoreError(f"{error}; it is damaged, so restore another backup") from None


def mend_tables(connection: Connection, tables: list[Table], name: str) -> None:
    """If a table has been dropped, make them all anew."""
    if missing_tables(connection):
        for table in (*(each.name for each in reversed(tables)), VERSION_TABLE):
            connection.exec_driver_sql(f"DROP TABLE IF EXISTS {table}")
        migrate(connection, name)


def copy_rows(
    source: Connection, target: Connection, tables: list[Table], on_rows: Callable[[int], object]
) -> None:
    """Replace the rows of some tables. TRUNCATE would empty them for earlier readers too."""
    for table in reversed(tables):
        target.execute(sa.delete(table))
    for table in tables:
        with closing(_rows(source, table)) as rows:
            for batch in in_batches(rows, _size_of):
                insert_rows(target, table, batch)
                on_rows(len(batch))


def count_contents(connection: Connection) -> dict[str, int]:
    def total(table: sa.TableClause, value: sa.ColumnElement[Any]) -> int:
        return int(connection.scalar(sa.select(value).select_from(table)) or 0)

    return {
        "collections": total(schema.collections, sa.func.count()),
        "documents": total(schema.documents, sa.func.count()),
        "concepts": total(schema.concepts, sa.func.count()),
        "ads": total(schema.markets, sa.func.sum(schema.markets.c.ads)),
        "clicks": total(schema.clicks, sa.func.count()),
        "classifiers": total(schema.classifiers, sa.func.count()),
    }


def last_ads_revision(connection: Connection) -> int:
    stamps = connection.scalars(sa.select(schema.markets.c.revision))
    return max((int(stamp.partition("-")[0] or 0) for stamp in stamps), default=0)


def revise_ads(connection: Connection, after: int) -> None:
    """Give all ads a new revision, so that readers drop the balances and files that they had."""
    number, token = new_revision(max(after, last_ads_revision(connection)) + 1)
    connection.execute(sa.update(schema.markets).values(revision=f"{number}-{token}"))


def last_ads(connection: Connection) -> dict[int, int]:
    """Return the number of each collection's latest ad."""
    ads = schema.ads.c
    rows = connection.execute(
        sa.select(ads.collection, sa.func.max(ads.number)).group_by(ads.collection)
    )
    return {collection: number for collection, number in rows}  # noqa: C416


def void_tokens(connection: Connection, earlier: dict[int, int]) -> None:
    """The number of an ad that is gone will be another's, whom its click tokens would charge."""
    markets, kept = schema.markets, last_ads(connection)
    for collection, number in earlier.items():
        if number > kept.get(collection, 0):
            ours = sa.update(markets).where(markets.c.collection == collection)
            connection.execute(ours.values(secret=new_secret()))


def _rows(source: Connection, table: Table) -> Any:
    query = sa.select(table).order_by(*table.primary_key)
    if is_postgres(source):
        from phil.store.postgres import stream

        return stream(source, str(query.order_by(None).compile(source)))
    return source.execute(query)


def _size_of(row: Sequence[Any]) -> int:
    return _VALUE_BYTES * len(row) + sum(len(v) for v in row if isinstance(v, str | bytes))
