"""Amounts, dates and time zones, as people write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from functools import cache, lru_cache
from numbers import Real
from zoneinfo import available_timezones

from phil.campaigns import MAX_MICROS, MICROS
from phil.errors import InputError

# Only whole codes and known abbreviations, so that "5k" and "50 cents" are not 5 and 50.
_CURRENCY = re.compile(
    r"[A-Za-z]{0,3}[$¥]|[£€\u20a0-\u20c0฿円元]|(?<![A-Za-z])(?!CTS|PCT|MIL|MIO|MLN)"
    r"(?:[A-Z]{3}|(?i:usd|eur|euros?|dollars?|gbp|chf|cad|aud|inr|jpy|kr|fr|rs|zł|kč))(?![A-Za-z])\.?"
)
_SCIENTIFIC = re.compile(r"\d+(\.\d+)?[eE][-+]?\d{1,2}")
_GROUPED = r"(\d*|[1-9]\d{{0,2}}(?:[{0} '’]\d{{2,3}})*[{0} '’]\d{{3}})(?:[{1}](\d*))?"
_AMOUNTS = {".": re.compile(_GROUPED.format(",", ".")), ",": re.compile(_GROUPED.format(".", ","))}

_TIME = re.compile(r"(?:T|,?\s+)\d\d?:\d\d[:.\d]*\s*(?:[AP]M)?\s*(?:Z|UTC|[-+][\d:]+)?$")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+", re.IGNORECASE)
_DATE_GAP = re.compile(r"(?:(?<=\d)(?:st|nd|rd|th)|(?<=sep)t\b|\bof\b|[-\s/.,年月日])+", re.I)
_NAMED_MONTHS = [
    order.replace("%b", month).replace("%Y", year)
    for year in ("%Y", "%y")
    for order in ("%d %b %Y", "%b %d %Y", "%Y %b %d")
    for month in ("%b", "%B")
]


def micros_of(value: object, decimal_mark: str | None = None) -> int:
    """Return an amount of currency units in micros. The mark settles amounts such as "1,500"."""
    if isinstance(value, str):
        readings = amount_readings(value)
        if len(set(readings.values())) > 1 and not decimal_mark and "," in value:
            either = " or ".join(f"{reading.normalize():f}" for reading in readings.values())
            raise InputError(f"{value!r:.60} could be {either}; write it as one of those")
        amount = readings.get(decimal_mark or ".", next(iter(readings.values()), None))
    elif isinstance(value, Real | Decimal) and not isinstance(value, bool):
        amount = Decimal(value) if isinstance(value, int | Decimal) else Decimal(str(float(value)))
    else:
        amount = None
    if amount is None or not amount.is_finite() or amount < 0:
        raise InputError(f"{value!r:.60} is not an amount of zero or more; write one such as 1.50")
    if amount > MAX_MICROS // MICROS:
        raise InputError(f"the amount is over {MAX_MICROS // MICROS:,}; give a smaller one")
    if amount and not round(amount * MICROS):
        raise InputError(f"{value!r:.60} is less than a millionth; give a larger amount")
    return round(amount * MICROS)


@lru_cache(maxsize=4096)  # a file has few distinct amounts
def amount_readings(text: str) -> dict[str, Decimal]:
    """Return what the text means under each decimal mark that it can be read with."""
    text = unicodedata.normalize("NFKC", text)
    digits = next((part for part in _CURRENCY.split(text) if part.strip()), "").strip()
    if digits != _CURRENCY.sub("", text).strip():  # a sign amid the digits, as in "1€50"
        return {}
    if _SCIENTIFIC.fullmatch(digits):
        return dict.fromkeys(_AMOUNTS, Decimal(digits))
    digits = re.sub(r"(?<=\d[.,])-$", "", digits)  # "20,-" is a round sum
    matches = {mark: form.fullmatch(digits) for mark, form in _AMOUNTS.items()}
    return {
        mark: Decimal("0" + re.sub(r"\D", "", match[1]) + "." + (match[2] or "0"))
        for mark, match in matches.items()
        if match and any(match.groups())
    }


def date_of(value: object, day_first: bool | None = None) -> str:
    """Return a date as YYYY-MM-DD. The order settles dates such as 1/2/2027."""
    readings = date_readings(value.isoformat() if isinstance(value, date) else str(value))
    if not readings:
        raise InputError(f"{value!r:.60} is not a date; write one such as 2027-12-31")
    if len(set(readings.values())) > 1 and day_first is None:
        either = " or ".join(readings.values())
        raise InputError(f"{value!r:.60} could be {either}; write it as one of those")
    return readings.get(bool(day_first)) or next(iter(readings.values()))


@lru_cache(maxsize=4096)
def date_readings(text: str) -> dict[bool, str]:
    """Return what the text means if the day comes first (True) and if the month does."""
    text = _WEEKDAY.sub("", _TIME.sub("", text.strip()[:100]))
    parts = _DATE_GAP.sub(" ", text).strip()
    if day := _parsed(parts, "%Y %m %d", *_NAMED_MONTHS, *["%Y%m%d"] * (len(parts) == 8)):
        return {True: day, False: day}
    readings = {True: _parsed(parts, "%d %m %Y", "%d %m %y")}
    if "." not in text or not readings[True]:  # those who write dots put the day first
        readings[False] = _parsed(parts, "%m %d %Y", "%m %d %y")
    return {order: day for order, day in readings.items() if day}


def zone_of(name: object) -> str:
    """Return the IANA name of a time zone, in its own letter case."""
    if zone := _zones().get(str(name).strip().replace(" ", "_").lower()):
        return zone
    raise InputError(f"there is no time zone {name!r:.60}; give one such as Europe/Paris or UTC")


def _parsed(text: str, *forms: str) -> str:
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(text, form).date().isoformat()
    return ""


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
