"""Amounts and time zones, as people write them."""

import re
import unicodedata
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


def micros_of(value: object, decimal_mark: str | None = None, doubts_point: bool = False) -> int:
    """Return an amount of currency units in micros. The mark settles amounts such as "1,500".

    Without one, "1.500" is one and a half, unless the point too is in doubt.
    """
    if isinstance(value, str):
        readings = amount_readings(value)
        if len(set(readings.values())) > 1 and not decimal_mark and (doubts_point or "," in value):
            small, large = (f"{each.normalize():f}" for each in sorted(readings.values()))
            plain = (
                f"{small}0" if len(small.partition(".")[2]) == 3 else small
            )  # not in doubt again
            raise InputError(f"{value!r:.60} could be {large} or {small}; write {large} or {plain}")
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


def zone_of(name: object) -> str:
    """Return the IANA name of a time zone, in its own letter case."""
    if zone := _zones().get(str(name).strip().replace(" ", "_").lower()):
        return zone
    raise InputError(f"there is no time zone {name!r:.60}; give one such as Europe/Paris or UTC")


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
