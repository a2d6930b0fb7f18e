"""A collection's advertisers, campaigns, groups, ads and keywords, within one transaction."""

import secrets
from collections.abc import Collection, Iterable
from itertools import starmap
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import ColumnElement, TableClause, delete, false, func, select

from phil.documents import UNSTORABLE
from phil.store import schema
from phil.store.database import FEWEST_COPIED, in_chunks, insert_rows, is_postgres
from phil.store.ledger import Ledger


class Market(Struct):
    """What holds for all of a collection's ads."""

    secret: str  # signs click tokens
    revision: str = ""  # a number and a random token, new with every change
    wording: str = ""  # the revision that last changed an ad's words, or any keyword
    ads: int = 0
    unlearned: int = 0  # ads written since the network was learned
    turn: int = 0  # counts the writes to the books
    reserve: int | None = None
    floor: float | None = None
    token_seconds: int | None = None


class Row(Struct, gc=False):
    number: int
    parent: int
    name: str
    status: str = "active"
    source: int = 0  # the key of the file that it came from
    foreign_id: str | None = None
    held: bool = False  # paused by the collection's owner, which no file undoes

    @property
    def state(self) -> str:
        return "paused" if self.held and self.status == "active" else self.status


class AdvertiserRow(Row):
    pass


class CampaignRow(Row):
    daily_budget: int | None = None
    shared_budget: str | None = None
    time_zone: str | None = None
    start_date: str | None = None
    end_date: str | None = None


class GroupRow(Row):
    bid: int | None = None
    start_date: str | None = None
    end_date: str | None = None


class AdRow(Row):
    title: str = ""
    text: str = ""
    url: str | None = None
    fields: str = "{}"
    bid: int | None = None
    default_bid: int | None = None  # counts only if neither the ad nor its group has a bid
    in_stock: bool = True
    start_date: str | None = None
    end_date: str | None = None


class KeywordRow(Row):
    match: str = "broad"
    negative: bool = False
    bid: int | None = None
    url: str | None = None
    listed: bool = False  # it is there only as a copy from a shared list


R = TypeVar("R", bound=Row)

LEVELS: tuple[type[Row], ...] = (AdvertiserRow, CampaignRow, GroupRow, AdRow)
_TABLES: dict[type[Row], TableClause] = {
    AdvertiserRow: schema.advertisers,
    CampaignRow: schema.campaigns,
    GroupRow: schema.ad_groups,
    AdRow: schema.ads,
    KeywordRow: schema.keywords,
}
_ROWS_AT_ONCE = 20_000


def load_market(ledger: Ledger) -> Market | None:
    collection, *columns = schema.markets.c
    found = ledger.connection.execute(select(*columns).where(collection == ledger.collection))
    return next(starmap(Market, found.all()), None)


def save_market(ledger: Ledger, market: Market) -> None:
    insert_rows(ledger.connection, schema.markets, [(ledger.collection, *astuple(market))], keys=1)


def load_rows(ledger: Ledger, kind: type[R], **among: Collection[int | str]) -> list[R]:
    """Return rows in the order of their numbers: all, or those with some values of one column."""
    if not among:
        return _select(ledger, kind)
    ((name, values),) = among.items()
    column = _TABLES[kind].c[name]
    storable = [each for each in values if not (isinstance(each, str) and UNSTORABLE.search(each))]
    rows = [row for some in in_chunks(storable) for row in _select(ledger, kind, column.in_(some))]
    return sorted(rows, key=lambda row: row.number)


def save_rows(ledger: Ledger, rows: Iterable[Row]) -> None:
    by_kind: dict[type[Row], list[Row]] = {}
    for row in rows:
        by_kind.setdefault(type(row), []).append(row)
    for kind, alike in by_kind.items():
        for some in in_chunks(alike):
            values = [(ledger.collection, *astuple(row)) for row in some]
            is_bulk = is_postgres(ledger.connection) and len(some) >= FEWEST_COPIED
            if is_bulk:  # COPY cannot replace a row
                _erase(ledger, _TABLES[kind], "number", [row.number for row in some])
            insert_rows(ledger.connection, _TABLES[kind], values, keys=0 if is_bulk else 2)


def erase_keywords(ledger: Ledger, column: str, values: Iterable[int]) -> None:
    _erase(ledger, schema.keywords, column, values)


def keyworded(ledger: Ledger) -> list[int]:
    """Return the parents of keywords, whatever their status, that are not negative."""
    table = schema.keywords
    chosen = table.c.collection == ledger.collection, table.c.negative == false()
    return list(ledger.connection.scalars(select(table.c.parent).where(*chosen).distinct()))


def last_keyword(ledger: Ledger) -> int:
    table = schema.keywords
    highest = select(func.max(table.c.number)).where(table.c.collection == ledger.collection)
    return ledger.connection.scalar(highest) or 0


def _erase(ledger: Ledger, table: TableClause, column: str, values: Iterable[int]) -> None:
    ours = delete(table).where(table.c.collection == ledger.collection)
    for some in in_chunks(sorted(values)):
        chosen = ours.where(table.c[column].in_(some))
        if is_postgres(ledger.connection):  # which may read all of the rows for each chunk
            chosen = chosen.where(table.c[column].between(some[0], some[-1]))
        ledger.connection.execute(chosen)


def _select(ledger: Ledger, kind: type[R], *conditions: ColumnElement[bool]) -> list[R]:
    collection, *columns = _TABLES[kind].c
    query = select(*columns).where(collection == ledger.collection, *conditions)
    found = ledger.connection.execute(query if conditions else query.order_by(columns[0]))
    return [row for some in found.partitions(_ROWS_AT_ONCE) for row in starmap(kind, some)]


def new_secret() -> str:
    return secrets.token_hex(32)
