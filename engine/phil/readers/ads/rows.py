"""A row's cells under headers of any spelling, read so that errors name the column."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple, TypedDict, TypeVar

from msgspec import UNSET, UnsetType

from phil.campaigns import Status, located
from phil.dates.reading import agreed, date_of, date_readings
from phil.documents import from_body, to_document, to_id
from phil.errors import InputError
from phil.readers.ads.values import amount_readings, micros_of
from phil.readers.ads.words import status_of, text_of

T = TypeVar("T")

_SAMPLE_ROWS = 5_000  # how far a file is searched for its way of writing amounts and dates
AMOUNT_KEY = re.compile(r"(?:bid|budget|cpc)$")


class Notation(NamedTuple):
    """How a file writes amounts and dates, where that is known."""

    decimal_mark: str | None = None
    day_first: bool | None = None


_UNKNOWN = Notation()


class Where(TypedDict):
    source: str
    line: int


class Dates(TypedDict):
    start_date: str | UnsetType | None
    end_date: str | UnsetType | None


@dataclass(slots=True)
class Row:
    source: str
    line: int
    cells: dict[str, Any]  # by `key_of` the header; a blank is left out, and None erases
    headers: dict[str, str]  # as the file spells them
    notation: Notation = _UNKNOWN
    doubts_point: bool = False  # whether "1.500" may be 1500, if the notation does not say

    @property
    def where(self) -> Where:
        return {"source": self.source, "line": self.line}

    def error(self, message: object, key: str | None = None) -> InputError:
        column = f', "{self.headers.get(key, key):.60}"' if key else ""
        return InputError(f"{located(self.source, self.line)}{column}: {message}")

    @contextmanager
    def blame(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.error(error) from None

    def has(self, *keys: str) -> bool:
        return not self.cells.keys().isdisjoint(keys) and any(
            self.cells.get(key) is not None for key in keys
        )

    def read(self, parse: Callable[[Any], T], *keys: str) -> T | UnsetType | None:
        """Parse the first of the cells that is not blank."""
        for key in keys:
            if key in self.cells:
                try:
                    return None if (cell := self.cells[key]) is None else parse(cell)
                except InputError as error:
                    raise self.error(error, key) from None
        return UNSET

    def given(self, parse: Callable[[Any], T], *keys: str) -> T | UnsetType:
        """Parse a value that cannot be erased."""
        return UNSET if (value := self.read(parse, *keys)) is None else value

    def ad_id(self) -> str:
        if not (key := self.read(lambda cell: text_of(to_id(cell)), "id")):
            raise self.error('it has no "id"; give every ad one')
        return key

    def text(self, *keys: str) -> str:
        return self.read(text_of, *keys) or ""

    def status(self, *keys: str) -> Status | UnsetType:
        return self.given(status_of, *keys)

    def amount(self, *keys: str) -> int | UnsetType | None:
        return self.read(self.micros_of, *keys)

    def micros_of(self, cell: object) -> int:
        return micros_of(cell, self.notation.decimal_mark, self.doubts_point)

    def date(self, *keys: str) -> str | UnsetType | None:
        return self.read(lambda cell: date_of(cell, self.notation.day_first), *keys)

    def dates(self, prefix: str = "") -> Dates:
        start, end = self.date(prefix + "startdate"), self.date(prefix + "enddate")
        if start and end and end < start:
            raise self.error(f"it ends on {end}, before it starts on {start}; mend the dates")
        return {"start_date": start, "end_date": end}

    def fields(self, keys: Iterable[str]) -> dict[str, Any]:
        """Return cells under their own headers, as the JSON that would be stored."""
        if not (fields := {self.headers[key]: self.cells[key] for key in keys}):
            return {}
        with self.blame():
            return dict(from_body(to_document({"id": "-", "fields": fields}).body)["fields"])


def settled(rows: Iterable[Row], day_first: bool | None = None) -> Iterator[Row]:
    """Give each row the notation that the file's unambiguous amounts and dates agree on."""
    rows = iter(rows)
    sample = list(islice(rows, _SAMPLE_ROWS))
    keys = {key for row in sample for key in row.cells}

    def cells(keys: list[str]) -> set[str]:
        found = (row.cells.get(key) for key in keys for row in sample)
        return {cell for cell in found if isinstance(cell, str)}

    mark = agreed(map(amount_readings, cells(list(filter(AMOUNT_KEY.search, keys)))))
    order = agreed(map(date_readings, cells([key for key in keys if key.endswith("date")])))
    notation = Notation(mark, day_first if order is None else order)
    for row in chain(sample, rows):
        row.notation = notation
        yield row
