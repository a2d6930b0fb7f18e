"""Reads a field of every document as a date."""

import logging
import re
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.dates.reading import (
    agreed,
    date_readings,
    has_dots,
    moment_readings,
    reading_for,
    seem_year_first,
    with_year_first,
)
from phil.documents import from_body
from phil.errors import InputError
from phil.index.snapshot import Snapshot

_DAY_FIRST = {None: None, "dmy": True, "mdy": False, "ymd": None}
_PLACEHOLDERS = ("0000-00-00", "0001-01-01", "9999-12-31")  # how databases write "no date"
_ENTRY = re.compile(r"""^([\w-]+) *[:=] *["']?(.*?)["']? *$""", re.MULTILINE)
_SUMMER_TIME = 3_600
_BLANKS = frozenset(("", "-", "n/a", "na", "nan", "nat", "none", "null", "\\n", "[]"))
_VALUES_NAMED, _FIELDS_NAMED = 3, 30

_log = logging.getLogger("phil")


class Dated(NamedTuple):
    """The documents that have a date, in time order. Ids break ties."""

    positions: Ints
    times: Floats  # seconds since 1970
    spellings: list[str]  # the distinct dates, as written
    offsets: Floats  # of the documents' zones, in seconds

    def shown(self, places: Ints) -> list[str]:
        """Return some dates in ISO 8601: by their own clock, or in UTC if the zones are several."""
        in_one_zone = np.ptp(self.offsets) <= _SUMMER_TIME
        seconds = np.floor(self.times + self.offsets * in_one_zone).astype("datetime64[s]")
        units = "Ds" if date_readings(self.spellings[0]) else "YMDs"
        roundings = (seconds.astype(f"datetime64[{unit}]") for unit in units)
        dates = next(rounded for rounded in roundings if (rounded == seconds).all())[places]
        return list(
            np.datetime_as_string(dates, timezone="naive" if in_one_zone else "UTC").tolist()
        )


def record_at(snapshot: Snapshot, position: int) -> dict[str, Any]:
    segment, document = snapshot.locate(position)
    return from_body(segment.body(document))


def in_time_order(snapshot: Snapshot, field: str, date_order: str | None) -> Dated:
    if date_order not in _DAY_FIRST:
        raise InputError(f'the date order must be "dmy", "mdy" or "ymd", not {date_order!r}')
    positions = snapshot.by_id()
    if not len(positions):
        raise InputError("the collection has no documents; add some with `phil index`")
    texts = [_text_in(record_at(snapshot, position), field) for position in positions.tolist()]
    holders = {text: place for place, text in enumerate(texts) if text}
    if not holders:
        raise InputError(f"no document has a value for {field!r}; {_fields(snapshot, positions)}")

    def named(text: str) -> str:
        return f"{text!r:.60} in document {snapshot.ids(positions[[holders[text]]])[0]!r:.80}"

    if date_order is None and seem_year_first(holders):
        short = next(text for text in holders if with_year_first(text) != text)
        raise InputError(
            f"{field!r} has {named(short)}, which may start with the year; "
            "give --date-order ymd, or else dmy or mdy"
        )
    day_first, in_full = _DAY_FIRST[date_order], with_year_first if date_order == "ymd" else str
    readings = {text: found for text in holders if (found := moment_readings(in_full(text)))}
    unread = ", ".join(map(named, islice((t for t in holders if t not in readings), _VALUES_NAMED)))
    if not readings:
        raise InputError(f"{field!r} holds no dates: {unread}; write them such as 2027-12-31")
    order, seconds = agreed(readings.values()) if day_first is None else day_first, {}
    for text, found in readings.items():
        moment = reading_for(order, found) or (found[True] if has_dots(text) else None)
        if not moment:
            raise InputError(f"{field!r} has {named(text)}, {_either(found)}")
        seconds[text] = moment.timestamp(), (moment.utcoffset() or timedelta()).total_seconds()

    if against := [t for t, found in readings.items() if order is not None and order not in found]:
        _log.warning("%s does not fit --date-order, so it is read the other way", named(against[0]))
    times, offsets = np.array([seconds.get(text, (np.nan, 0)) for text in texts]).T
    undated, blank = int(np.isnan(times).sum()), texts.count("")
    if blank:
        _log.warning(f"left out for having no %r: {blank:,} of {len(texts):,} documents", field)
    if unread:
        count = f"{undated - blank:,} of {len(texts):,} documents"
        _log.warning("left out because %r is not a date: %s, such as %s", field, count, unread)
    dated = times.argsort(kind="stable")[: len(texts) - undated]
    return Dated(positions[dated], times[dated], list(readings), offsets[dated])


def _either(readings: dict[bool, datetime]) -> str:
    either = " or ".join(f"{day.day} {day:%B %Y}" for day in readings.values())
    return f"which could be {either}; give --date-order dmy or --date-order mdy"


def _text_in(record: Mapping[str, Any], field: str) -> str:
    value = record.get(field)
    if value is None:
        wanted = field.strip().casefold()
        found = (inner for name, inner in _leaves(record) if name.strip().casefold() == wanted)
        value = next(found, None)
    text = str(value[0] if isinstance(value, list) and len(value) == 1 else value).strip()
    return "" if text.lower() in _BLANKS or text.startswith(_PLACEHOLDERS) else text


def _leaves(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the values that are set, under names such as "metadata.date", and front matter's."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{name}.")
        elif name == "front_matter" and isinstance(value, str):
            yield from _ENTRY.findall(value)
        elif value is not None:
            yield prefix + name, value


def _fields(snapshot: Snapshot, positions: Ints) -> str:
    records = (record_at(snapshot, position) for position in positions.tolist())
    names = sorted({name for record in records for name, _ in _leaves(record)})
    more = ", …" * (len(names) > _FIELDS_NAMED)
    return f"the fields are {', '.join(names[:_FIELDS_NAMED])}{more}"
