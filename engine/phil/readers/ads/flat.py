"""Phil's own format: a row is an ad, with its keywords and whatever it says of its parents."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from phil.campaigns import DEFAULT_NAME, Ad, AdGroup, Advertiser, Campaign, Entry, Place
from phil.readers.ads.keyword_lists import listed_keywords
from phil.readers.ads.rows import Row, settled
from phil.readers.ads.values import zone_of
from phil.readers.ads.words import name_of, stock_of, url_of

_TEXT, _URL = ("text", "description"), ("url", "finalurl", "link")
_SPANS = ("status", "startdate", "enddate")
_CAMPAIGN = {"dailybudget", "sharedbudget", "timezone", *(f"campaign{key}" for key in _SPANS)}
_GROUP = {"adgroupbid", *(f"adgroup{key}" for key in _SPANS)}
KEYS = frozenset((
    *("id", "advertiser", "campaign", "adgroup", "title", "text", "url", "bid", *_SPANS),
    "defaultbid",
    *("instock", "availability", "advertiserstatus", *_CAMPAIGN, *_GROUP),
    *("keywords", "negativekeywords", "adgroupkeywords", "adgroupnegativekeywords"),
    *("campaignnegativekeywords", "advertisernegativekeywords"),
))  # fmt: skip
# As a field, such a column would leave an ad serving where or for more than its owner meant.
_WEIGHTY = re.compile(
    r"negativ|^neg(?:kw|keyword|s?$)|budget|cpc|bids?$|^bid(?!et)|bid(?:micros|amount|usd|\d)"
    r"|keywords?\d*$|(?:match|criterion)type|exclu\w*(?:term|word|quer)|^exclu(?:de|sions)$"
    r"|^(?:is)?(?:active|enabled|disabled|paused)$|^(?:starts?|ends?|until|expir(?:es|y)(?:date)?)$"
    r"|^(?:daily|spend(?:ing)?)(?:limit|cap|max|spend)$"
)


def weighty(keys: Iterable[str]) -> str:
    """Return a key that seems to be of keywords, money, status or dates, if there is one."""
    return next(filter(_WEIGHTY.search, keys), "")


def read_flat(rows: Iterable[Row], advertiser: str | None) -> Iterator[Entry]:
    for row in settled(rows):
        yield from _entries(row, advertiser)


def _entries(row: Row, advertiser: str | None) -> Iterator[Entry]:
    key = row.ad_id()
    if not row.has("title", "text"):
        raise row.error('it has no "title"; give every ad one')
    owner, campaign = row.read(name_of, "advertiser") or advertiser, row.read(name_of, "campaign")
    if not owner and not campaign:  # alone, so that it has a slot and a budget to itself
        owner = campaign = key if row.read(name_of, "id") else DEFAULT_NAME
    owner, campaign = owner or DEFAULT_NAME, campaign or DEFAULT_NAME
    group = row.read(name_of, "adgroup") or DEFAULT_NAME
    yield from _parents(row, owner, campaign, group)
    dates = row.dates()
    yield Ad(
        **row.where,
        parent=Place(owner, campaign, group),
        name=key,
        status=row.status("status"),
        title=row.text("title"),
        text=row.text(*_TEXT),
        url=row.read(url_of, *_URL) or None,
        fields=_fields(row),
        bid=row.amount("bid"),
        default_bid=row.amount("defaultbid"),
        in_stock=all(row.read(stock_of, key) is not False for key in ("instock", "availability")),
        start_date=dates["start_date"] or None,
        end_date=dates["end_date"] or None,
        is_whole=True,
    )
    place = Place(owner, campaign, group, key)
    yield from listed_keywords(row, place, "keywords", "negativekeywords")


def _parents(row: Row, owner: str, campaign: str, group: str) -> Iterator[Entry]:
    top = Place(owner)
    if status := row.status("advertiserstatus"):
        yield Advertiser(**row.where, parent=top, name=owner, status=status)
    yield from listed_keywords(row, top, "advertisernegativekeywords")
    if not _CAMPAIGN.isdisjoint(row.cells):
        yield Campaign(
            **row.where,
            parent=top,
            name=campaign,
            status=row.status("campaignstatus"),
            daily_budget=row.amount("dailybudget"),
            shared_budget=row.read(name_of, "sharedbudget"),
            time_zone=row.read(zone_of, "timezone"),
            **row.dates("campaign"),
        )
    yield from listed_keywords(row, Place(owner, campaign), "campaignnegativekeywords")
    if not _GROUP.isdisjoint(row.cells):
        yield AdGroup(
            **row.where,
            parent=Place(owner, campaign),
            name=group,
            status=row.status("adgroupstatus"),
            bid=row.amount("adgroupbid"),
            **row.dates("adgroup"),
        )
    place = Place(owner, campaign, group)
    yield from listed_keywords(row, place, "adgroupkeywords", "adgroupnegativekeywords")


def _fields(row: Row) -> dict[str, Any]:
    used = {next(filter(row.has, names), "") for names in (_TEXT, _URL)}
    keys = [key for key in row.cells if key not in KEYS and key not in used]
    for key in keys:
        if key != "_id" and key.lstrip("_") in KEYS:
            raise row.error("the column is there twice; keep one", key)
    if key := weighty(keys):
        known = "keywords, negative_keywords, bid, daily_budget, status, start_date or end_date"
        raise row.error(f"the column is not known; name it {known}, or remove it", key)
    return row.fields(keys)
