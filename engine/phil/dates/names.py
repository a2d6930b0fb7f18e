"""The names of months and of time zones."""

import unicodedata
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

# English, German, French, Spanish, Italian, Portuguese and Dutch, with no accents.
_MONTHS = [
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz maerz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
]
# Hours east. Where a name has several uses, this is the one in mail (RFC 2822) or in Britain.
_ZONES = {
    -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT", -4: "EDT",
    0: "Z UT UTC GMT WET", 1: "CET MEZ BST WEST WAT", 2: "CEST MESZ EET SAST CAT",
    3: "EEST MSK EAT", 8: "HKT SGT AWST", 9: "JST KST", 9.5: "ACST", 10: "AEST", 10.5: "ACDT",
    11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_HOURS = {name: hours for hours, names in _ZONES.items() for name in names.split()}
_PLACES = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}


@lru_cache(maxsize=1024)
def month_named(word: str) -> int | None:
    """Return the month that a word names, or its first three letters or more."""
    start = unicodedata.normalize("NFKD", word.lower()).encode("ascii", "ignore").decode()
    found = [at for at, names in enumerate(_MONTHS, 1) if f" {start}" in f" {names}"]
    return found[0] if len(start) >= 3 and len(found) == 1 else None


@lru_cache(maxsize=1024)
def zone_of(name: str, offset: str | None) -> tzinfo:
    """Return the zone of an offset such as +5:30, or else of a name, or else UTC."""
    if offset:
        digits = offset.replace(":", "")
        hours, minutes = divmod(abs(int(digits)) * (100 if len(digits) <= 3 else 1), 100)
        return timezone(timedelta(hours=hours, minutes=minutes) * (-1 if "-" in offset else 1))
    if name in _HOURS:
        return timezone(timedelta(hours=_HOURS[name]))
    try:
        return ZoneInfo(f"America/{_PLACES[name]}" if name in _PLACES else name)
    except (ZoneInfoNotFoundError, OSError, ValueError):
        return UTC
