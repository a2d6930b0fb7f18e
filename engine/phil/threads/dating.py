"""Reads a field of every document as a date."""

import logging
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.dates import EPOCH, agreed, has_dots, moment_readings, reading_for
from phil.documents import from_body
from phil.errors import InputError
from phil.index.snapshot import Snapshot

_DAY_FIRST = {None: None, "dmy": True, "mdy": False}
_BLANKS = frozenset(("", "-", "n/a", "na", "nan", "nat", "none", "null", "\\n", "[]"))
_VALUES_NAMED, _FIELDS_NAMED = 3, 30

_log = logging.getLogger("phil")


class Dated(NamedTuple):
    """The documents that have a date, in time order. Ids break ties."""

    positions: Ints
    times: Floats  # seconds since 1970
    spellings: list[str]  # the distinct dates, as written


def is_day_first(date_order: str | None) -> bool | None:
    if date_order not in _DAY_FIRST:
        raise InputError(f'the date order must be "dmy" or "mdy", not {date_order!r}')
    return _DAY_FIRST[date_order]


def record_at(snapshot: Snapshot, position: int) -> dict[str, Any]:
    segment, document = snapshot.locate(position)
    return from_body(segment.body(document))


def in_time_order(snapshot: Snapshot, field: str, day_first: bool | None) -> Dated:
    positions = snapshot.by_id()
    if not len(positions):
        raise InputError("the collection has no documents; add some with `phil index`")
    texts = [_text_in(record_at(snapshot, position), field) for position in positions.tolist()]
    holders = {text: place for place, text in enumerate(texts) if text}
    if not holders:
        raise InputError(f"no document has a value for {field!r}; {_fields(snapshot, positions)}")

    def named(text: str) -> str:
        return f"{text!r:.60} in document {snapshot.ids(positions[[holders[text]]])[0]!r:.80}"

    readings = {text: found for text in holders if (found := moment_readings(text))}
    unread = ", ".join(map(named, islice((t for t in holders if t not in readings), _VALUES_NAMED)))
    if not readings:
        raise InputError(f"{field!r} holds no dates: {unread}; write them such as 2027-12-31")
    order, seconds = agreed(readings.values()) if day_first is None else day_first, {}
    for text, found in readings.items():
        moment = reading_for(order, found) or (found[True] if has_dots(text) else None)
        if not moment:
            raise InputError(f"{field!r} has {named(text)}, {_either(found)}")
        seconds[text] = (moment - EPOCH).total_seconds()

    if against := [t for t, found in readings.items() if order is not None and order not in found]:
        _log.warning("%s does not fit --date-order, so it is read the other way", named(against[0]))
    times = np.array([seconds.get(text, np.nan) for text in texts])
    undated, blank = int(np.isnan(times).sum()), texts.count("")
    if blank:
        _log.warning(f"left out for having no %r: {blank:,} of {len(texts):,} documents", field)
    if unread:
        count = f"{undated - blank:,} of {len(texts):,} documents"
        _log.warning("left out because %r is not a date: %s, such as %s", field, count, unread)
    dated = times.argsort(kind="stable")[: len(texts) - undated]
    return Dated(positions[dated], times[dated], list(readings))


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
    return "" if text.lower() in _BLANKS else text


def _leaves(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the values that are set, under names such as "metadata.date"."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, value


def _fields(snapshot: Snapshot, positions: Ints) -> str:
    records = (record_at(snapshot, position) for position in positions.tolist())
    names = sorted({name for record in records for name, _ in _leaves(record)})
    more = ", …" * (len(names) > _FIELDS_NAMED)
    return f"the fields are {', '.join(names[:_FIELDS_NAMED])}{more}"
