"""Whether the ads' rows can be read, and their derived files hold what the rows do."""

from collections.abc import Iterator, Mapping
from datetime import date
from zoneinfo import ZoneInfo

import numpy as np
from msgspec import DecodeError

from phil.ads.deriving import files_of
from phil.ads.inventory import Inventory, body_of, build_standing, zone_of
from phil.ads.keywords import Keywords
from phil.ads.tree import Tree
from phil.ads.wording import MATCHES
from phil.index.files import Arrays, flattened, unflattened
from phil.store.ledger import Ledger
from phil.store.market import AdRow, CampaignRow, GroupRow, KeywordRow, load_market, load_rows


def damaged_ads(ledger: Ledger) -> Iterator[str]:
    dated = (row for kind in (CampaignRow, GroupRow, AdRow) for row in load_rows(ledger, kind))
    for row in dated:
        try:
            for day in filter(None, (row.start_date, row.end_date)):  # type: ignore[attr-defined]
                date.fromisoformat(day)
            if isinstance(row, CampaignRow):
                ZoneInfo(zone_of(row))
            if isinstance(row, AdRow):
                body_of(row)
        except (DecodeError, KeyError, TypeError, ValueError):
            yield f"the dates, time zone or fields of {row.name!r} cannot be read"


def disagreeing_ad_files(ledger: Ledger, files: Mapping[str, Arrays]) -> Iterator[str]:
    if not (market := load_market(ledger)):
        return
    tree, (words, standing) = Tree(ledger), files_of(market)
    if standing in files:
        pairs = zip(files[standing], flattened(build_standing(tree)), strict=True)
        if not all(np.array_equal(*pair) for pair in pairs):
            yield standing
    if words in files:
        inventory = unflattened(Inventory, iter(files[words]))
        ads = [(n, inventory.ads.body(at)) for at, n in enumerate(inventory.ads.numbers.tolist())]
        stored = [(ad.number, body_of(ad)) for ad in tree.live(AdRow)]
        if ads != stored or not _has_stored_keywords(ledger, inventory.keywords):
            yield words


def _has_stored_keywords(ledger: Ledger, table: Keywords) -> bool:
    order = table.numbers.argsort()
    numbers, parents, matches, negative, bids = (column[order].tolist() for column in table[:5])
    names, urls = table.names.take(order), table.urls.take(order)
    kinds = [MATCHES[match] for match in matches]
    return list(zip(numbers, parents, kinds, negative, bids, names, urls, strict=True)) == [
        (
            row.number, row.parent, row.match, row.negative, -1 if row.bid is None else row.bid,
            row.name.encode(), (row.url or "").encode(),
        )
        for row in load_rows(ledger, KeywordRow)
        if row.state == "active"
    ]  # fmt: skip
