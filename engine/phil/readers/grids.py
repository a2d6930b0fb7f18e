"""Any table, whether CSV, a workbook's sheet or Parquet, as a header and rows of text."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from phil.readers import workbooks
from phil.readers.cells import text_of
from phil.readers.parquet_files import read_values
from phil.readers.source import Source
from phil.readers.tables import Cells, HeaderTest, find_layout, header_among, read_rows, trimmed

BINARY_SUFFIXES = (*workbooks.SUFFIXES, ".parquet")
SUFFIXES = (".csv", ".tsv", *BINARY_SUFFIXES)

_FENCE = ["```"]  # closes a table that was copied from Markdown
_TOTAL = re.compile(
    r"(?:grand |sub-?)?totals?|sum|(?:gesamt)?summe|gesamt|ergebnis|totaal|totale|somme|suma"
    r"|итого|合计|合計",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[^\w]*(?:[A-Z]{3} ?)?\d[\d\W]*(?:[A-Z]{3})?")

_log = logging.getLogger("phil")


class Grid(NamedTuple):
    source: Source  # names the sheet, if there is one
    line: int  # of the header
    header: list[str]
    body: Iterator[Cells]


def read_grids(source: Source, is_header: HeaderTest) -> list[Grid]:
    """Return a file's tables. A workbook has one for each sheet with a header, else its first."""
    if source.suffix in workbooks.SUFFIXES:
        return _of_sheets(source, is_header)
    if source.suffix == ".parquet":
        rows = enumerate(trimmed([*map(text_of, row)]) for row in read_values(source))
        return _grid(source.part(), (row for row in rows if row[1]))
    return _grid(source, read_rows(source, find_layout(source, is_header)))


def body_rows(grid: Grid) -> Iterator[Cells]:
    """Yield a table's rows but for repeats of the header, which joined files have, and a fence."""
    no_data = grid.header, _FENCE
    return (row for row in grid.body if row[1] not in no_data)


def data_rows(grid: Grid) -> Iterator[Cells]:
    return without_totals(grid.source, body_rows(grid))


def without_totals(source: Source, rows: Iterator[Cells]) -> Iterator[Cells]:
    """Leave out a last row that only adds up those above it."""
    yield from islice(rows, 1)
    if (latest := next(rows, None)) is None:
        return
    for row in rows:
        yield latest
        latest = row
    if _is_total(latest[1]):
        _log.warning("%s was passed over as a row of totals", source.place.at(latest[0]))
    else:
        yield latest


def _is_total(cells: list[str]) -> bool:
    label, *figures = filter(None, map(str.strip, cells))
    is_labelled = _TOTAL.fullmatch(label.partition(":")[0].strip())
    return bool(is_labelled) and all(map(_FIGURE.fullmatch, figures)) and len(figures) > 0


def _of_sheets(source: Source, is_header: HeaderTest) -> list[Grid]:
    grids = []
    for name, rows in workbooks.read_sheets(source).items():
        first = header_among(rows, is_header).line
        grids += _grid(source.part(name), (row for row in rows if row[0] >= first))
    headed = [grid for grid in grids if is_header(grid.header)]
    for grid in grids if headed else ():
        if grid not in headed:
            _log.warning("%s was passed over: it lacks the columns of the others", grid.source.name)
    return headed or grids[:1]


def _grid(source: Source, rows: Iterable[Cells]) -> list[Grid]:
    rows = iter(rows)
    header = next(rows, None)
    return [Grid(source, *header, rows)] if header else []
