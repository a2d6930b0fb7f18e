"""What Google's and Microsoft's exports write alike."""

import re
from collections.abc import Iterable
from datetime import date
from operator import attrgetter

from msgspec import UNSET, UnsetType

from phil.campaigns import Ad, AdGroup, Campaign, Entry, Keyword, Match, Skipped, Status
from phil.readers.ads.rows import Row
from phil.readers.ads.words import key_of, one_of, text_of, url_of

# Their verdicts on budgets, dates and parents, which Phil reaches for itself or must respect.
_STATES: dict[str, Status] = {
    **dict.fromkeys(("budgetpaused", "pending", "campaignpaused", "adgrouppaused"), "active"),
    **dict.fromkeys(("budgetandmanualpaused", "suspended", "expired", "ended"), "paused"),
    **dict.fromkeys(("draft", "disapproved"), "paused"),
}
_IS_TOTAL = {
    **dict.fromkeys(("daily", "avgdaily", "averagedaily", "dailybudget"), False),
    **dict.fromkeys(("dailybudgetstandard", "dailybudgetaccelerated"), False),
    **dict.fromkeys(("total", "campaigntotal", "totalbudget", "campaigntotalbudget"), True),
    "lifetimebudgetstandard": True,
}
_NEXT_URL = re.compile(r";?\s+(?=https?://)")
_LEVELS: dict[type, int] = {Campaign: 1, AdGroup: 2, Ad: 3, Keyword: 3}
_identity = attrgetter("parent", "name", "match")


def state_of(row: Row, *keys: str) -> Status | UnsetType:
    return _STATES.get(key_of(row.text(*keys))) or row.status(*keys)


def reviewed_state(row: Row, *keys: str) -> Status | UnsetType:
    """Return the status of an ad or a keyword, which is paused if it was disapproved."""
    status = state_of(row, *keys)
    refused = "disapproved" in row.text("approvalstatus", "editorialstatus").lower()
    return "paused" if refused and status != "removed" else status


def agreed(row: Row, *given: Match | UnsetType | None) -> Match | None:
    """Return the match type of a keyword that may have both marks and a column for it."""
    matches = sorted({match for match in given if match})
    if len(matches) > 1:
        raise row.error(f"the keyword is given as both {' and '.join(matches)}; keep one")
    return matches[0] if matches else None


def final_url(row: Row) -> str | UnsetType | None:
    """Return the first of a row's addresses, which is the one that is served."""
    keys = ("finalurl", "finalurls", "destinationurl")
    return row.read(lambda cell: url_of(_NEXT_URL.split(text_of(cell))[0]), *keys)


def daily_budget(row: Row, *keys: str) -> int | UnsetType | None:
    """Return a budget, spread evenly over the row's dates if it is a total."""
    is_total = row.read(lambda cell: one_of(cell, _IS_TOTAL, "Daily or Total"), "budgettype")
    amount = row.amount(*keys)
    if not (is_total and amount):
        return amount
    dates = row.dates()
    if not (dates["start_date"] and dates["end_date"]):
        raise row.error("a total budget needs a start and an end date; give both, or a daily one")
    span = date.fromisoformat(dates["end_date"]) - date.fromisoformat(dates["start_date"])
    return amount // (span.days + 1)


def unused_type(campaign_type: str) -> Skipped | None:
    """Return what the rows of a campaign count as, unless it is for search or shopping."""
    if re.match(r"$|(?:dynamic|standard|smart)?(?:search|shopping)", key_of(campaign_type)):
        return None
    return Skipped(f"{campaign_type.lower():.60} campaign row")


def in_order(read: Iterable[Entry | Skipped]) -> list[Entry | Skipped]:
    """Put parents first, and keep a negative that one list drops while another still has it."""
    ordered = sorted(read, key=lambda entry: _LEVELS.get(type(entry), 0))
    negatives = [entry for entry in ordered if isinstance(entry, Keyword) and entry.negative]
    kept = {_identity(entry) for entry in negatives if entry.status != "removed"}
    overruled = {
        id(entry)
        for entry in negatives
        if entry.status == "removed" and entry.foreign_id is UNSET and _identity(entry) in kept
    }
    return [entry for entry in ordered if id(entry) not in overruled]
