"""CSV and its relatives with semicolons, tabs or pipes."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from phil.documents import MAX_DOCUMENT_BYTES
from phil.readers.columns import Columns, Record, unused
from phil.readers.source import Source

DELIMITERS = ",\t;|"

_KEPT_EMPTY = ("title", "text")
_HEAD_ROWS = 50  # how far down the header may be
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\n])"?\W*?\n', re.IGNORECASE)  # Excel's first line

HeaderTest = Callable[[list[str]], object]  # true of cells that are surely a header


class Layout(NamedTuple):
    delimiter: str
    first_line: int = 1
    spaced: bool = False  # typed as "a, b", so the space is no part of the cell


class _Header(NamedTuple):
    has_id: bool
    width: int
    is_regular: bool  # there are rows below it, all of its width
    layout: Layout


def read_table(source: Source, columns: Columns) -> Iterator[tuple[int, Record]]:
    rows = read_rows(source, find_layout(source, columns.is_header))
    line, header = next(rows, (0, []))
    if not header:
        return
    names = _names(header)
    with source.blame(line):
        columns.require_id(names)
        columns.require_named(names)
    for line, cells in rows:
        if len(cells) > len(names):
            raise source.error(too_wide(cells, names), line)
        if cells != header:  # files that were joined repeat it
            cells += [""] * (len(names) - len(cells))
            record = columns.rename(dict(zip(names, cells, strict=True)))
            yield line, {key: cell for key, cell in record.items() if cell or key in _KEPT_EMPTY}


def find_layout(source: Source, is_header: HeaderTest) -> Layout:
    return _find_header(source.head(), is_header).layout


def too_wide(cells: list[str], names: list[str]) -> str:
    advice = "put quotes round each cell that holds the delimiter"
    return f"it has {len(cells)} cells but the header has {len(names)}; {advice}"


def read_rows(source: Source, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not empty, less its trailing empty cells, after its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))  # only settable globally
    lines = (line + "\n" for line in islice(source.lines(), layout.first_line - 1, None))
    reader = csv.reader(
        lines, delimiter=layout.delimiter, skipinitialspace=layout.spaced, strict=True
    )
    line = layout.first_line
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield line, cells
            line = layout.first_line + reader.line_num
    except csv.Error as error:
        cause = f"a quoted cell does not end properly ({error})"
        advice = 'close the quote, and write "" for each quote inside the cell'
        raise source.error(f"{cause}; {advice}", line) from None


def is_table(head: str, columns: Columns) -> bool:
    """Tell the start of a table from the start of prose."""
    header = _find_header(head, columns.is_header)
    # Lines of prose may have a comma each too, but with a space after it.
    return header.width > 1 and (header.has_id or (header.is_regular and not header.layout.spaced))


def _find_header(head: str, is_header: HeaderTest) -> _Header:
    # csv.Sniffer is misled by title rows and by prose in cells. The id column is a surer sign.
    if declared := _DECLARED_DELIMITER.match(head):
        return _header_with(declared[1], "\n" + head[declared.end() :], is_header)
    headers = (_header_with(delimiter, head, is_header) for delimiter in DELIMITERS)
    return max(headers, key=lambda header: (header.has_id, header.is_regular, header.width))


def _header_with(delimiter: str, head: str, is_header: HeaderTest) -> _Header:
    reader = csv.reader(io.StringIO(head), delimiter=delimiter, skipinitialspace=True)
    header = _Header(False, 0, False, Layout(delimiter))
    line, header_cells = 1, 0
    cells_below: list[int] = []
    for cells in islice(reader, _HEAD_ROWS):
        width = sum(bool(cell.strip()) for cell in cells)
        width += width > 1 and not cells[0]  # pandas and R leave the index column unnamed
        # Titles are narrower than the header; a row that is no wider than one above it is data.
        if width > header.width and not header.has_id:
            text = head.split("\n", line)[line - 1]
            layout = Layout(delimiter, line, text.count(delimiter + " ") >= max(width - 1, 1))
            header = _Header(bool(is_header(cells)), width, False, layout)
            header_cells, cells_below = len(cells), []
        elif width:
            cells_below.append(len(cells))
        line = reader.line_num + 1
    whole_rows = cells_below[:-1] or cells_below  # the head may end inside the last
    return header._replace(is_regular=header.width > 1 and set(whole_rows) == {header_cells})


def _names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        names[unused(cell.strip() or f"column_{number}", names)] = None
    return list(names)
