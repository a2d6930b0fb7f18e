"""JSON Lines and JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import msgspec

from phil.errors import InputError
from phil.readers.columns import Columns, Record, listed
from phil.readers.source import Source
from phil.readers.unpacking import MAX_HELD_BYTES

JSON_START = re.compile(r'\s*(\{|\[\s*[{"\]])')  # prose may start with "[1]" or "[note]"

_GAP = re.compile(r"[\s,:\ufeff]*")
_decode_fast = msgspec.json.Decoder().decode
_decode_at = json.JSONDecoder().raw_decode


def read_json_lines(source: Source, columns: Columns) -> Iterator[tuple[int, Record]]:
    if source.head().lstrip().startswith("["):  # an array under the wrong suffix
        return read_json(source, columns)
    return _records(source, columns, parse_lines(source, filled(source.lines())))


def read_json(source: Source, columns: Columns) -> Iterator[tuple[int, Record]]:
    """Read an array of records, a record, an object that wraps an array, or JSON Lines."""
    lines = filled(source.lines())
    start = list(islice(lines, 2))
    lines = chain(start, lines)
    if len(start) == 2 and as_object(start[0][1]):
        values = parse_lines(source, lines)
    else:
        values = _parse_whole(source, columns, _rejoined(source, lines))
    yield from _records(source, columns, values)


def filled(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, each after its number."""
    return ((number, line) for number, line in enumerate(lines, 1) if line and not line.isspace())


def parse_lines(source: Source, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    return ((number, parse_line(source, number, line)) for number, line in lines)


def parse_line(source: Source, number: int, line: str) -> Any:
    try:
        return _parse(line)
    except (ValueError, RecursionError) as error:
        raise source.error(_cause(error, "write one JSON object a line"), number) from None


def as_object(line: str) -> Record | None:
    """Return the line's JSON object, if it is one."""
    try:
        value = _parse(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _parse(text: str) -> Any:
    try:
        return _decode_fast(text)
    except ValueError:  # the standard library is a third as fast, but takes NaN and explains more
        return json.loads(text.removeprefix("\ufeff"))  # `cat` leaves byte-order marks inside


def _records(
    source: Source, columns: Columns, values: Iterable[tuple[int, Any]]
) -> Iterator[tuple[int, Record]]:
    # Any one record may lack a named column, so only the end shows that the file does.
    seen: Record = {}
    awaited = bool(columns.named)
    for line, value in values:
        if isinstance(value, str) and (columns.quoted or not columns.keyed):
            value = {"text": value}
        if not isinstance(value, dict):
            advice = 'write each document as {"id": …, "text": …}'
            raise source.error(f"it is not a JSON object; {advice}", line)
        try:
            record = columns.rename(value)
        except InputError as error:
            raise source.error(error, line) from None
        if awaited and not value.keys() <= seen.keys():
            seen |= dict.fromkeys(value)
            awaited = bool(columns.missing(seen))
        yield line, record
    if seen:
        with source.blame():
            columns.require_named(seen)


def _rejoined(source: Source, lines: Iterable[tuple[int, str]]) -> str:
    parts, previous, size = [], 1, 0
    for number, line in lines:
        parts.append("\n" * (number - previous) + line)
        previous, size = number, size + len(parts[-1])
        if size > MAX_HELD_BYTES:
            raise source.error(f"it is larger than {MAX_HELD_BYTES >> 30} GiB; use JSON Lines")
    return "".join(parts)


def _parse_whole(source: Source, columns: Columns, text: str) -> Iterator[tuple[int, Any]]:
    line, counted = 1, 0
    try:
        for offset, value in _values(text, 0):  # there may be several, as `jq` prints them
            for start, record in _unwrap(source, columns, text, offset, value):
                line += text.count("\n", counted, start)
                counted = start
                yield line, record
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise source.error(_cause(error, "mend it"), getattr(error, "lineno", None)) from None


def _unwrap(
    source: Source, columns: Columns, text: str, offset: int, value: Any
) -> Iterable[tuple[int, Any]]:
    """Return the records in a top-level value, each after its offset in the text."""
    if isinstance(value, dict) and not columns.is_header(value):
        arrays = [key for key, inner in value.items() if _holds_records(inner)]
        if len(arrays) > 1:
            raise source.error(f"it has several arrays of records ({listed(arrays)}); keep one")
        if arrays:
            offset, value = next(at for at in _values(text, offset + 1) if _holds_records(at[1]))
    return _values(text, offset + 1, "]") if isinstance(value, list) else [(offset, value)]


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _values(text: str, offset: int, closer: str = "") -> Iterator[tuple[int, Any]]:
    """Yield the values that follow one another up to the closer, each after its offset."""
    while (gap := _GAP.match(text, offset)) and text[gap.end() : gap.end() + 1] != closer:
        value, offset = _decode_at(text, gap.end())
        yield gap.end(), value


def _cause(error: ValueError | RecursionError, advice: str) -> str:
    if isinstance(error, json.JSONDecodeError):
        problem = error.msg.removesuffix(" at")
        return f"it is not valid JSON ({problem} at column {error.colno}); {advice}"
    if isinstance(error, RecursionError):
        return "its JSON nests too deep; flatten it"
    return "it holds a number with thousands of digits; put that in quotes"
