"""Turns a table or records into rows."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

from phil.readers.ads.rows import AMOUNT_KEY, Row
from phil.readers.ads.words import key_of
from phil.readers.cells import Fraction
from phil.readers.grids import BINARY_SUFFIXES, Grid, body_rows, read_grids
from phil.readers.source import Source
from phil.readers.tables import Cells, Layout, find_layout, too_wide, trimmed, unforced

_TELLING = frozenset(
    ("type", "status", "campaign", "campaignname", "campaignstatus", "adgroup", "keyword", "budget")
)
_PRODUCT = frozenset(("link", "price", "availability"))
# A cell counts as quoted only if its quotes are as a spreadsheet would write them.
_TABBED_CELL = re.compile(r'(?:"((?:[^"\t]|"")*+)"(?=[\t\n])|([^\t\n]*))([\t\n])')

_log = logging.getLogger("phil")


class Sheet:
    """A table whose header has been read."""

    def __init__(self, grid: Grid) -> None:
        self.source, self.line, self.header, _, self._delimiter = grid
        self.body = body_rows(grid)
        names = (cell.strip() or f"column_{at}" for at, cell in enumerate(self.header, 1))
        self.headers = keyed(tuple(names))

    def first(self, key: str) -> str:
        """Return a cell of the first row without using the row up."""
        if (row := next(self.body, None)) is None:
            return ""
        self.body = chain([row], self.body)
        return dict(zip(self.headers, row[1], strict=False)).get(key, "")

    def rows(self, blanks: Collection[str] = (), eraser: str | None = None) -> Iterator[Row]:
        return (self.row(line, cells, blanks, eraser) for line, cells in self.body)

    def row(self, line: int, cells: list[str], blanks: Collection[str], eraser: str | None) -> Row:
        if len(cells) > len(self.headers):
            if self._delimiter:
                raise self.source.error(too_wide(cells, list(self.headers)), line)
            _log.warning("%s: a note beside the table was passed over", self.source.place.at(line))
        filled: dict[str, Any] = {
            key: None if text == eraser else str(cell) if key == "id" else text
            for key, cell in zip(self.headers, cells, strict=False)
            if cell and (text := cell.strip()) and text not in blanks
        }
        for key, cell in () if self._delimiter else zip(self.headers, cells, strict=False):
            if isinstance(cell, Fraction) and AMOUNT_KEY.search(key):
                filled[key] = float(cell)
        # Those who write a decimal comma do not put commas between cells.
        doubts_point = self._delimiter != ","
        return Row(self.source.name, line, filled, self.headers, doubts_point=doubts_point)


def read_sheets(source: Source) -> list[Sheet]:
    if source.suffix not in BINARY_SUFFIXES:
        layout = find_layout(source, _is_header)
        header = source.head().split("\n", layout.first_line)[layout.first_line - 1]
        if layout.delimiter == "\t" and _PRODUCT & set(map(_key, header.split("\t"))):
            rows = _bare_rows(source, layout)
            return [Sheet(Grid(source, *next(rows), rows, layout.delimiter))]
    return [*map(Sheet, read_grids(source, _is_header))]


def rows_of(source: str, records: Iterable[tuple[int, Any]]) -> Iterator[Row]:
    for line, record in records:
        row = Row(source, line, {}, {})
        if not isinstance(record, Mapping):
            raise row.error(f"an ad must be an object with an id, not {type(record).__name__}")
        row.headers = keyed(tuple(record))
        for key, name in row.headers.items():
            if (cell := record[name]) is not None and (not isinstance(cell, str) or cell.strip()):
                row.cells[key] = cell
        yield row


@lru_cache(maxsize=256)  # most records of a file have the same keys
def keyed(names: tuple[str, ...]) -> dict[str, str]:
    """Return each header under its key. A repeat gets a key that starts with "_"."""
    headers: dict[str, str] = {}
    for name in names:
        key = "_id" if name == "_id" and "id" in names else _key(name)
        while key in headers:
            key = f"_{key}"
        headers[key] = name
    return headers


def _key(name: object) -> str:
    return key_of(str(name).removeprefix("g:"))


def _is_header(cells: list[str]) -> int:
    keys = set(map(_key, cells))
    if "id" in keys:
        return 1 + bool(keys & {"title", "text", *_TELLING, *_PRODUCT})
    return len(keys & _TELLING) > 1


def _bare_rows(source: Source, layout: Layout) -> Iterator[Cells]:
    """Read tabbed text in which a quote may be just a quote, as in product feeds."""
    text = "\n".join([*source.lines(), ""][layout.first_line - 1 :])
    first = line = layout.first_line
    cells: list[str] = []
    for cell in _TABBED_CELL.finditer(text):
        quoted, bare, end = cell.groups()
        cells.append(bare if quoted is None else quoted.replace('""', '"'))
        line += cell[0].count("\n")
        if end == "\n":
            if trimmed(cells):
                yield first, unforced(cells)
            first, cells = line, []
