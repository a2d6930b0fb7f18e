"""The arrays that matching reads in place of the rows. An ad is known by its position in them."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from msgspec import json

from phil.ads.keywords import BROAD, Keywords
from phil.ads.tree import Tree
from phil.arrays import Flags, Ints, Strings, offsets, pack
from phil.documents import Document, title_and_text
from phil.index.segment import Segment, analyze, build_segment
from phil.store.market import AdRow, CampaignRow, GroupRow
from phil.text.analyzer import Analyzer

DEFAULT_ZONE = "UTC"
AD, GROUP, CAMPAIGN, ADVERTISER = range(4)
_BROAD_WORDS = 200  # of an ad's broad keywords, which count as part of its text
# Fields that say how a thing is sold, and not what it is.
_UNSEARCHED = re.compile(
    r"(?i)link$|url$|date$|price|cost|currency|condition|shipping|\btax|label|exists|adult|installment"
)


class Inventory(NamedTuple):
    """What changes only with the ads' words and the keywords."""

    ads: Segment
    keywords: Keywords
    vocabulary: Segment  # one text with the keywords' words, to tell a query's misspellings by
    member_starts: Ints
    members: Ints  # the ads that the keywords of each row of the tree are for
    by_text: Flags  # the ad has no keywords
    by_concept: Flags  # it has a broad one


class Standing(NamedTuple):
    """What may change with any write."""

    lineage: Ints  # a row for each ad: its number, and those of its group, campaign and advertiser
    active: Flags
    first_days: Ints
    last_days: Ints
    bids: Ints  # -1 if it has none
    # The rest have an item for each number of the tree.
    names: Strings
    budgets: Ints  # -1 if there is no limit
    purses: Ints  # the same for campaigns that share a budget
    zones: Ints
    zone_names: Strings


def build_inventory(
    analyzer: Analyzer, tree: Tree, table: Keywords, keyworded: list[int]
) -> Inventory:
    ads, broad = tree.live(AdRow), np.flatnonzero((table.matches == BROAD) & ~table.negative)
    pairs = zip(table.parents[broad].tolist(), table.names.take(broad), strict=True)
    words = {parent: _first_words(texts) for parent, texts in groupby(pairs, itemgetter(0))}
    owners = np.array([(ad.number, ad.parent) for ad in ads], np.int64).reshape(-1, 2)
    documents = [_document(ad, words.get(ad.number, ""), words.get(ad.parent, "")) for ad in ads]
    spellings = Document("", "", table.spellings.tobytes().decode(), b"")
    return Inventory(
        build_segment(analyzer, [analyze(analyzer, [ad.number for ad in ads], documents)]),
        table,
        build_segment(analyzer, [analyze(analyzer, [0], [spellings])]),
        offsets(np.bincount(owners.ravel(), minlength=len(tree.rows) + 1)),
        owners.ravel().argsort(kind="stable") // 2,
        ~any_among(owners, keyworded),
        any_among(owners, list(words)),
    )


def build_standing(tree: Tree) -> Standing:
    lines = [(ad, *tree.lineage(ad)) for ad in tree.live(AdRow)]
    size = len(tree.rows) + 1
    rows = [tree.rows[number] for number in range(1, size)]
    budgets, purses, zones = np.full(size, -1), np.arange(size), np.zeros(size, np.int64)
    zone_numbers, sharers = {DEFAULT_ZONE: 0}, dict[tuple[int, str], int]()
    for number, row in tree.rows.items():
        if isinstance(row, CampaignRow):
            budgets[number] = -1 if row.daily_budget is None else row.daily_budget
            zones[number] = zone_numbers.setdefault(zone_of(row), len(zone_numbers))
            if row.shared_budget:
                purses[number] = sharers.setdefault((row.parent, row.shared_budget), number)
    spans = np.array([_span(*line[:3]) for line in lines], np.int32).reshape(-1, 2)
    return Standing(
        np.array([[row.number for row in line] for line in lines], np.int64).reshape(-1, 4),
        np.array([li[0].in_stock and {r.state for r in li} == {"active"} for li in lines], bool),
        spans[:, 0].copy(),
        spans[:, 1].copy(),
        np.array([-1 if (b := bid_of(*line[:2])) is None else b for line in lines], np.int64),
        pack([b"", *(b"" if row.status == "removed" else row.name.encode() for row in rows)]),
        budgets,
        purses,
        zones,
        pack([name.encode() for name in zone_numbers]),
    )


def any_among(lineage: Ints, numbers: Ints | list[int]) -> Flags:
    """Flag the ads that are, or are under, any of some rows of the tree."""
    return np.asarray(np.isin(lineage, numbers).any(axis=1))


def bid_of(ad: AdRow, group: GroupRow) -> int | None:
    return next((bid for bid in (ad.bid, group.bid, ad.default_bid) if bid is not None), None)


def body_of(ad: AdRow, fields: dict[str, object] | None = None) -> bytes:
    fields = json.decode(ad.fields, type=dict) if fields is None else fields
    return json.encode({"title": ad.title, "text": ad.text, "url": ad.url, "fields": fields})


def zone_of(campaign: CampaignRow) -> str:
    return campaign.time_zone or DEFAULT_ZONE


def _span(*rows: AdRow | GroupRow | CampaignRow) -> tuple[int, int]:
    first = max((row.start_date for row in rows if row.start_date), default="0001-01-01")
    last = min((row.end_date for row in rows if row.end_date), default="9999-12-31")
    return date.fromisoformat(first).toordinal(), date.fromisoformat(last).toordinal()


def _first_words(keywords: Iterable[tuple[int, bytes]]) -> str:
    words = dict.fromkeys(
        chain.from_iterable(text.decode().lower().split() for _, text in keywords)
    )
    return " ".join(islice(words, _BROAD_WORDS))


def _document(ad: AdRow, *keywords: str) -> Document:
    fields = json.decode(ad.fields)
    searched = [value for name, value in fields.items() if not _UNSEARCHED.search(name)]
    described = title_and_text({"text": searched})[1] if searched else ""
    text = "\n".join([ad.text, described, *keywords])
    return Document(ad.name, ad.title, text, body_of(ad, fields))
