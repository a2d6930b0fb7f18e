"""A flat row's lists of keywords: arrays, or cells with separators."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from phil.campaigns import Keyword, Place
from phil.errors import InputError
from phil.readers.ads.keywords import MINUS, QUOTES, keyword_of
from phil.readers.ads.rows import Row
from phil.readers.ads.words import key_of, status_of, text_of, url_of

_ARRAY = re.compile(r"""\s*\[\s*(?:["{]|'.*'\s*\]\s*$|\]\s*$)""")  # unlike [exact match]
_LISTED = re.compile(
    rf"[{MINUS}\s]*(?:\[[^\]\n]*\]|[{QUOTES}][^{QUOTES}\n]*[{QUOTES}])?"
    r"(?:[^;|,\n]|(?<=\d),(?=\d{3}\b))*"
)


def listed_keywords(row: Row, parent: Place, *keys: str) -> Iterator[Keyword]:
    for key in keys:
        if key in row.cells:
            yield from row.read(partial(_listed, row, parent, "negative" in key), key) or ()


def _listed(row: Row, parent: Place, negative: bool, cell: object) -> list[Keyword]:
    keywords = []
    for item in _items(cell):
        is_object = not isinstance(item, str) and isinstance(item, Mapping)
        details = _details(row, item) if is_object else None
        name, match, minus = keyword_of(details.pop("text") if details else item)
        keyword = Keyword(source=row.source, line=row.line, parent=parent, name=name)
        keyword.match, keyword.negative = match or "broad", negative or minus
        keywords.append(replace(keyword, **details) if details else keyword)
    return keywords


def _details(row: Row, item: Any) -> dict[str, Any]:
    parsers = {"text": text_of, "bid": row.micros_of, "status": status_of, "url": url_of}
    given = {key_of(str(key)): cell for key, cell in item.items() if cell not in (None, "")}
    if "text" not in given or not given.keys() <= parsers.keys():
        raise InputError('a keyword has "text" and may have "bid", "status" and "url"; mend it')
    return {key: parsers[key](cell) for key, cell in given.items()}


def _items(value: object) -> Iterable[object]:
    """Return the items of a list, or of a cell that holds one."""
    if isinstance(value, str):
        if _ARRAY.match(value):
            return _array(value)
        return [item for item in _LISTED.findall(value) if item.strip()]
    if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        return value
    return [value]


def _array(cell: str) -> list[object]:
    for parse in (json.loads, ast.literal_eval):  # pandas writes Python's lists
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            with warnings.catch_warnings(action="ignore"):
                items = parse(cell.strip())
            if isinstance(items, list):
                return items
    raise InputError("it starts as a JSON array but is not one; mend it, or separate items with ;")
