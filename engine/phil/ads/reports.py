"""Impressions, clicks and spend, added up."""

from collections import defaultdict
from datetime import date
from typing import Any

from phil.ads.tree import Tree
from phil.dates.reading import date_of
from phil.errors import InputError
from phil.store.books import totals
from phil.store.ledger import Ledger
from phil.store.market import AdvertiserRow, CampaignRow

Record = dict[str, Any]

_KEYS = {
    "campaign": ("campaign",),
    "ad": ("campaign", "ad"),
    "term": ("campaign", "term"),
    "day": ("day", "campaign"),
}
_FIGURES = ("impressions", "clicks", "spend_micros")
_TOP_TERMS = 5


def report(
    ledger: Ledger, by: str, since: object, until: object, advertiser: str | None
) -> list[Record]:
    days = date_of(since) if since else str(date.min), date_of(until) if until else str(date.max)
    if days[0] > days[1]:
        raise InputError(f"the report would start on {days[0]}, after it ends on {days[1]}")
    tree, keys = Tree(ledger), _KEYS[by]
    rows = [dict(zip(keys + _FIGURES, row, strict=True)) for row in totals(ledger, keys, days)]
    if by == "campaign":
        idle = {row.number for row in tree.live(CampaignRow)} - {row["campaign"] for row in rows}
        rows += [{"campaign": number, **dict.fromkeys(_FIGURES, 0)} for number in idle]
        terms = defaultdict(list)
        for campaign, term, *_ in totals(ledger, _KEYS["term"], days, _TOP_TERMS):
            terms[campaign].append(term)
        rows = [row | {"search_terms": terms[row["campaign"]]} for row in rows]
    named = [_named(tree, row) for row in rows]
    advertiser = advertiser and tree.spelled(advertiser)
    if advertiser is not None and not tree.find(AdvertiserRow, 0, advertiser):
        raise InputError(f"no advertiser is named {advertiser!r}; see `phil ads list`")
    return sorted((row for row in named if advertiser in (None, row["advertiser"])), key=_order)


def _named(tree: Tree, row: Record) -> Record:
    names: Record = {key: tree.rows[row[key]].name for key in ("campaign", "ad") if key in row}
    return {"advertiser": tree.owner(tree.rows[row["campaign"]]), **row, **names}


def _order(row: Record) -> tuple[Any, ...]:
    return row.get("day", ""), *(-row[name] for name in reversed(_FIGURES)), *row.values()
