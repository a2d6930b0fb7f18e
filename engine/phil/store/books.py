"""Impressions, clicks and spend, within one transaction."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, TableClause, cast, func, select

from phil.store.database import in_chunks, insert_rows, is_postgres
from phil.store.ledger import Ledger
from phil.store.schema import ads, campaigns, clicks, responses, spend, traffic


class Event(NamedTuple):
    """An impression or a click."""

    day: str  # in the campaign's time zone
    term: str
    campaign: int
    ad: int
    exposure: float = 0.0
    clicks: int = 0
    micros: int = 0


def record(ledger: Ledger, events: Iterable[Event], turn: int) -> None:
    by_term: dict[tuple[Any, ...], list[int]] = {}
    by_ad: dict[int, list[float]] = {}
    charges: dict[tuple[str, int], int] = {}
    for day, term, campaign, ad, exposure, clicked, micros in _of_stored_ads(ledger, list(events)):
        counts = by_term.setdefault((ledger.collection, day, term, campaign, ad), [0, 0, 0])
        response = by_ad.setdefault(ad, [0.0, 0])
        counts[clicked] += 1
        counts[2] += micros
        response[0] += exposure
        response[1] += clicked
        if micros:
            charges[day, campaign] = charges.get((day, campaign), 0) + micros
    connection, collection = ledger.connection, ledger.collection
    rows = [(*key, *counts) for key, counts in by_term.items()]
    insert_rows(connection, traffic, rows, keys=5, summed=3)
    rows = [(collection, ad, *response, turn) for ad, response in by_ad.items()]
    insert_rows(connection, responses, rows, keys=2, summed=2)
    rows = [(collection, *key, micros, turn) for key, micros in charges.items()]
    insert_rows(connection, spend, rows, keys=3, summed=1)


def was_clicked(ledger: Ledger, nonce: str) -> bool:
    chosen = clicks.c.collection == ledger.collection, clicks.c.nonce == nonce
    return ledger.connection.scalar(select(clicks.c.ad).where(*chosen)) is not None


def add_click(ledger: Ledger, nonce: str, at: float, event: Event) -> None:
    row = ledger.collection, nonce, at, event.campaign, event.ad, event.micros
    insert_rows(ledger.connection, clicks, [row])


def spent(ledger: Ledger, day: str, campaign: int, advertiser: int, shared: str | None) -> int:
    """Return a day's spend from a campaign's budget, which the advertiser's others may share."""
    sharers = select(campaigns.c.number).where(
        campaigns.c.collection == ledger.collection,
        campaigns.c.parent == advertiser,
        campaigns.c.shared_budget == shared,
    )
    payers = spend.c.campaign.in_(sharers) if shared else spend.c.campaign == campaign
    chosen = spend.c.collection == ledger.collection, spend.c.day == day, payers
    return ledger.connection.scalar(select(_sum(spend.c.micros)).where(*chosen)) or 0


def spend_since(ledger: Ledger, turn: int, first_day: str) -> Sequence[Sequence[Any]]:
    """Return the day, campaign and spend of the rows that changed after a turn."""
    chosen = spend.c.collection == ledger.collection, spend.c.day >= first_day, spend.c.turn > turn
    query = select(spend.c.day, spend.c.campaign, spend.c.micros).where(*chosen)
    return ledger.connection.execute(query).all()


def responses_since(ledger: Ledger, turn: int) -> Sequence[Sequence[Any]]:
    """Return the ad, exposure and clicks of the rows that changed after a turn."""
    chosen = responses.c.collection == ledger.collection, responses.c.turn > turn
    query = select(responses.c.ad, responses.c.exposure, responses.c.clicks).where(*chosen)
    return ledger.connection.execute(query).all()


def totals(
    ledger: Ledger, by: Sequence[str], days: tuple[str, str], most: int | None = None
) -> Sequence[Sequence[Any]]:
    """Return some columns with their impressions, clicks and spend.

    With `most`, only so many rows with the most clicks are kept for each value of the first.
    """
    keys = [traffic.c[name] for name in by]
    sums = [_sum(column) for column in list(traffic.c)[-3:]]
    chosen = traffic.c.collection == ledger.collection, traffic.c.day.between(*days)
    query = select(*keys, *sums).where(*chosen).group_by(*keys)
    if most is not None:
        by_bytes = "C" if is_postgres(ledger.connection) else "BINARY"
        ties = [key.collate(by_bytes) if key.name in ("day", "term") else key for key in keys]
        order = [sums[1].desc(), sums[0].desc(), *ties]
        place = func.row_number().over(partition_by=keys[0], order_by=order)
        ranked = query.add_columns(place).subquery()
        *columns, rank = ranked.c
        query = select(*columns).where(rank <= most).order_by(rank)
    return ledger.connection.execute(query).all()


def _of_stored_ads(ledger: Ledger, events: list[Event]) -> list[Event]:
    """Leave out the impressions that were waiting while a restore took their ads away."""

    def stored(table: TableClause, numbers: set[int]) -> set[int]:
        found = select(table.c.number).where(table.c.collection == ledger.collection)
        parts = (found.where(table.c.number.in_(some)) for some in in_chunks([*numbers]))
        return {number for part in parts for number in ledger.connection.scalars(part)}

    if all(event.clicks for event in events):  # a click's ad has been looked up
        return events
    shown = stored(ads, {event.ad for event in events})
    payers = stored(campaigns, {event.campaign for event in events})
    return [event for event in events if event.ad in shown and event.campaign in payers]


def _sum(column: ColumnElement[Any]) -> ColumnElement[int]:
    return cast(func.sum(column), BigInteger).label(None)  # Postgres would give a decimal
