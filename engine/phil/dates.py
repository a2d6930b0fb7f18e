"""Dates and times, as people write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any, TypeVar

from phil.errors import InputError

T = TypeVar("T")

EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_LONGEST = 100  # characters

_TIME = re.compile(
    r"(?:T|:|\b(?i:at)\s+)?(?<!\d)(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d?(?:[.,]\d+)?))?[:.\d]*|(?=\s*(?i:[ap]\.?m\b)))"
    r"\s*(?i:(?P<half>[ap])\.?m\.?)?"
    r"\s*(?P<zone>(?:UTC|Z|(?!OCT|SEPT|SAT)[A-Z]{1,4}T)\b)?"
    r"\s*(?P<offset>[-+][\d:]+)?(?:\s*\(.*\)|\s+[A-Z]{3,5}$)?"
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE]\+?\d\d?)?")
_COMPACT = {6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+", re.IGNORECASE)
_GAP = re.compile(r"(?:(?<=\d)(?:st|nd|rd|th)|(?<=sep)t\b|\bof\b|[-\s/.,年月日])+", re.I)
_NAMED_MONTHS = [
    order.replace("%b", month).replace("%Y", year)
    for year in ("%Y", "%y")
    for order in ("%d %b %Y", "%b %d %Y", "%Y %b %d")
    for month in ("%b", "%B")
]
_WHOLE_MONTHS = ("%Y %m", "%m %Y", "%b %Y", "%B %Y", "%Y %b", "%Y %B")


def date_of(value: object, day_first: bool | None = None) -> str:
    """Return a date as YYYY-MM-DD. The order settles dates such as 1/2/2027."""
    readings = date_readings(value.isoformat() if isinstance(value, date) else str(value))
    if not readings:
        raise InputError(f"{value!r:.60} is not a date; write one such as 2027-12-31")
    if (day := reading_for(day_first, readings)) is None:
        either = " or ".join(readings.values())
        raise InputError(f"{value!r:.60} could be {either}; write it as one of those")
    return day


def date_readings(text: str) -> dict[bool, str]:
    """Return the day that a text names if the day comes first (True) and if the month does."""
    days = _days(_without_time(text))
    orders = [True] if True in days and has_dots(text) else days
    return {order: days[order].date().isoformat() for order in orders}


def moment_readings(value: object) -> dict[bool, datetime]:
    """Return the moment in UTC that a value names, under each order that it can be read in.

    A year, a month or a day stands for its start. A time with no zone is taken to be in UTC.
    """
    text = str(value).strip()[:_LONGEST]
    with suppress(ValueError, OverflowError):
        if _NUMBER.fullmatch(text):
            return dict.fromkeys((True, False), _of_number(text))
        with suppress(ValueError):
            moment = datetime.fromisoformat(text)
            moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
            return {True: moment, False: moment}
        if time := _TIME.search(text):
            days, since = _days(_without_time(text)), _since_midnight(time)
            return {order: day + since for order, day in days.items()}
        return _days(text) or _either_way(_GAP.sub(" ", text).strip(), *_WHOLE_MONTHS)
    return {}


def has_dots(text: str) -> bool:
    """Those who write 1.2.2027 put the day first."""
    day = _without_time(text)
    return "." in day and bool(re.search(r"(?<!\d)\d\d?\W+\d\d?\W+\d", day))


def agreed(readings: Iterable[dict[T, Any]]) -> T | None:
    """Return the notation of the values that can be read in only one, if they all have the same."""
    shown = {way for ways in readings if len(ways) == 1 for way in ways}
    return shown.pop() if len(shown) == 1 else None


def reading_for(day_first: bool | None, readings: dict[bool, T]) -> T | None:
    """Return the only reading, or else the one that the order picks, or else None."""
    if len(only := set(readings.values())) == 1:
        return only.pop()
    return None if day_first is None else readings.get(day_first)


def _without_time(text: str) -> str:
    return _TIME.sub(" ", text.strip()[:_LONGEST], count=1)


@lru_cache(maxsize=2**15)  # the days of ninety years
def _days(text: str) -> dict[bool, datetime]:
    parts = _GAP.sub(" ", _WEEKDAY.sub("", text.strip())).strip()
    if not parts.replace(" ", "").isdecimal():
        return _either_way(parts, *_NAMED_MONTHS)
    if days := _either_way(parts, "%Y %m %d", *["%Y%m%d"] * (len(parts) == 8)):
        return days
    readings = {
        True: _parsed(parts, "%d %m %Y", "%d %m %y"),
        False: _parsed(parts, "%m %d %Y", "%m %d %y"),
    }
    return {order: day for order, day in readings.items() if day}


def _since_midnight(time: re.Match[str]) -> timedelta:
    hour, minute = int(time["hour"]), int(time["minute"] or 0)
    second = float((time["second"] or "0").replace(",", "."))
    if hour > (12 if time["half"] else 24) or minute > 59 or second >= 61:
        raise ValueError
    if time["half"]:
        hour = hour % 12 + 12 * (time["half"] in "pP")
    return timedelta(0, 3600 * hour + 60 * minute + second - _offset(time["zone"], time["offset"]))


@lru_cache
def _offset(zone: str | None, offset: str | None) -> int:
    """Return seconds east. As in RFC 2822, a name that is not North American counts as UTC."""
    from email.utils import parsedate_tz

    if offset:
        hours, _, minutes = offset.partition(":")
        zone = hours + (minutes or "00" * (len(hours) <= 3))
    parsed = parsedate_tz(f"1 Jan 2000 00:00 {zone or 'UTC'}")
    return (parsed and parsed[9]) or 0


def _of_number(text: str) -> datetime:
    """Tell a year, a spreadsheet's day, run-together digits and Unix time apart by their size."""
    number = float(text)
    digits = f"{number:.0f}"
    if year := re.fullmatch(r"([12]\d{3})(?:\.0+|\.(\d\d))?", text):
        return datetime(int(year[1]), int(year[2] or 1), 1)
    if 10_000 <= number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if digits.startswith(("18", "19", "20")) and len(digits) in _COMPACT:
        moment = _parsed(digits, _COMPACT[len(digits)])
        if moment and moment.strftime(_COMPACT[len(digits)]) == digits:
            return moment
        if len(digits) <= 8:
            raise ValueError
    if not 1e7 <= abs(number) < 1e19:
        raise ValueError
    while abs(number) >= 1e10:  # milliseconds, microseconds or nanoseconds
        number /= 1_000
    return EPOCH + timedelta(seconds=number)


def _either_way(text: str, *forms: str) -> dict[bool, datetime]:
    return dict.fromkeys((True, False), day) if (day := _parsed(text, *forms)) else {}


def _parsed(text: str, *forms: str) -> datetime | None:
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None
