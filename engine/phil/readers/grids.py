"""Any table, whether CSV, a workbook's sheet or Parquet, as a header and rows of text."""

import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from phil.readers import workbooks
from phil.readers.cells import text_of
from phil.readers.footers import without_footer
from phil.readers.merges import with_one_header
from phil.readers.parquet_files import read_values
from phil.readers.source import Source
from phil.readers.tables import (
    Cells,
    Header,
    HeaderTest,
    find_header,
    header_among,
    read_rows,
    trimmed,
)

BINARY_SUFFIXES = (*workbooks.SUFFIXES, ".parquet")
SUFFIXES = (".csv", ".tsv", *BINARY_SUFFIXES)

_FENCE = ["```"]  # closes a table that was copied from Markdown

_log = logging.getLogger("phil")


class Grid(NamedTuple):
    source: Source  # names the sheet, if there is one
    line: int  # of the header
    header: list[str]
    body: Iterator[Cells]
    delimiter: str = ""  # without one, no cell can have slipped out of its column


def read_grids(source: Source, is_header: HeaderTest) -> list[Grid]:
    """Return a file's tables. A workbook has one for each sheet with a header, else its first."""
    if source.suffix in workbooks.SUFFIXES:
        return _of_sheets(source, is_header)
    if source.suffix == ".parquet":
        rows = enumerate(trimmed([*map(text_of, row)]) for row in read_values(source))
        return _grid(source.part(), (row for row in rows if row[1]))
    header, layout = find_header(source.head(), is_header)
    _report_title(source, header)
    return _grid(source, read_rows(source, layout), layout.delimiter)


def body_rows(grid: Grid) -> Iterator[Cells]:
    """Yield a table's rows but for repeats of the header, which joined files have, and a fence."""
    first, *others = grid.header
    no_data = grid.header, _FENCE, [f"\ufeff{first}", *others], [f'\ufeff"{first}"', *others]
    return (row for row in grid.body if row[1] not in no_data)


def data_rows(grid: Grid, id_at: int | None = None) -> Iterator[Cells]:
    return without_footer(grid.source, body_rows(grid), len(grid.header), id_at)


def _report_title(source: Source, header: Header) -> None:
    if header.wide_title:
        _log.warning("%s was passed over as a title", source.place.at(header.wide_title))


def _without_side_notes(source: Source, rows: list[Cells]) -> Iterator[Cells]:
    """Leave out the rows that have nothing under the header."""
    width = len(rows[0][1])
    for line, cells in rows:
        if len(cells) <= width or any(map(str.strip, cells[:width])):
            yield line, cells
        else:
            _log.warning("%s was passed over as a note beside the table", source.place.at(line))


def _of_sheets(source: Source, is_header: HeaderTest) -> list[Grid]:
    grids = []
    for name, (rows, merges) in workbooks.read_sheets(source).items():
        part, header = source.part(name), header_among(rows, is_header)
        _report_title(part, header)
        rows = with_one_header([row for row in rows if row[0] >= header.line], merges, is_header)
        grids += _grid(part, _without_side_notes(part, rows))
    headed = [grid for grid in grids if is_header(grid.header)]
    for grid in grids if headed else ():
        if grid not in headed:
            _log.warning("%s was passed over: it lacks the columns of the others", grid.source.name)
    return headed or grids[:1]


def _grid(source: Source, rows: Iterable[Cells], delimiter: str = "") -> list[Grid]:
    rows = iter(rows)
    header = next(rows, None)
    return [Grid(source, *header, rows, delimiter)] if header else []
