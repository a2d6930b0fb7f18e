"""Finds the day and the moment that a text or a number names."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any, TypeVar

from phil.dates.names import month_named, zone_of
from phil.errors import InputError

T = TypeVar("T")

_UNIX_EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_LONGEST = 100  # characters

_TIME = re.compile(
    r"(?:T|:|\b(?i:at|um|à)\s+)?(?<!\d)(?P<hour>\d\d?)"
    r"(?:(?:[:h]|\.(?=\d\d\s*(?i:[ap]\.?m|uhr)))(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d?(?:[.,]\d+)?))?[:.\d]*|(?=\s*(?i:[ap]\.?m\b)))"
    r"\s*(?i:(?P<half>[ap])\.?m\.?|uhr)?"
    r"\s*(?P<zone>(?:UTC|Z|MSK|MES?Z|(?!OCT|SEPT|SAT)[A-Z]{1,4}T|[A-Z][a-z]+/[\w/]+)\b)?"
    r"\s*(?P<offset>[-+][\d:]+)?(?:\s*\(.*\)|\[.*\]|\s+[A-Z]{3,5}$)?"
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE]\+?\d\d?)?")
_COMPACT = {6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+", re.IGNORECASE)
_GAP = re.compile(r"[-‐-–\s/.,:'年月日년월일]+")
_WORD = re.compile(r"[^\W\d_年月日년월일]+")
_YEAR_FIRST = re.compile(r"(\d\d)[-/.]\d\d[-/.](\d\d)(?![\d/.-])")
# A month's name becomes # and its number.
_NAMED_MONTHS = [
    order.replace("%Y", year)
    for year in ("%Y", "%y")
    for order in ("%d #%m %Y", "#%m %d %Y", "%Y #%m %d")
]
_WHOLE_MONTHS = ("%Y %m", "%m %Y", "#%m %Y", "%Y #%m")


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
    """Return the moment that a value names, in its own zone, under each order that fits it.

    A year, a month or a day stands for its start. A time with no zone is taken to be in UTC.
    """
    text = unicodedata.normalize("NFKC", str(value).strip()[:_LONGEST])
    with suppress(ValueError, OverflowError):
        found = _moments(text).items()
        return {order: each.replace(tzinfo=each.tzinfo or UTC) for order, each in found}
    return {}


def with_year_first(text: str) -> str:
    """Write the year of a date such as 27-12-31 in full. Leave any other text as it is."""
    short = _YEAR_FIRST.match(text)
    return ("19" if short[1] >= "69" else "20") + text if short else text


def seem_year_first(texts: Iterable[str]) -> bool:
    """Say whether dates of three short numbers fit that order, and have fewer years in it."""
    short = [found for text in texts if (found := _YEAR_FIRST.match(text))]
    if len({each[1] for each in short}) >= len({each[2] for each in short}):
        return False
    return all(moment_readings(with_year_first(each.string)) for each in short)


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


def _moments(text: str) -> dict[bool, datetime]:
    if _NUMBER.fullmatch(text):
        return dict.fromkeys((True, False), _of_number(text))
    with suppress(ValueError):
        return dict.fromkeys((True, False), datetime.fromisoformat(text))
    if time := _TIME.search(text):
        since, zone = _since_midnight(time), zone_of(time["zone"] or "UTC", time["offset"])
        days = _days(_without_time(text)).items()
        return {order: (day + since).replace(tzinfo=zone) for order, day in days}
    return _days(text) or _either_way(_parts(text), *_WHOLE_MONTHS)


def _parts(text: str) -> str:
    """Return a day's numbers. Beside a month's name, words such as "the" and "de" are dropped."""
    text = _WEEKDAY.sub("", text.strip())
    months = {word: month for word in _WORD.findall(text) if (month := month_named(word))}
    if len(months) == 1:
        text = _WORD.sub(lambda word: f" #{months[word[0]]} " if word[0] in months else " ", text)
    return _GAP.sub(" ", text).strip()


def _without_time(text: str) -> str:
    return _TIME.sub(" ", text.strip()[:_LONGEST], count=1)


@lru_cache(maxsize=2**15)  # the days of ninety years
def _days(text: str) -> dict[bool, datetime]:
    if "#" in (parts := _parts(text)):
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
    return timedelta(hours=hour, minutes=minute, seconds=second)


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
    return _UNIX_EPOCH + timedelta(seconds=number)


def _either_way(text: str, *forms: str) -> dict[bool, datetime]:
    return dict.fromkeys((True, False), day) if (day := _parsed(text, *forms)) else {}


def _parsed(text: str, *forms: str) -> datetime | None:
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None
