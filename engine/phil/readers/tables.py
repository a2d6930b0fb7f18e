"""CSV and its relatives with semicolons, tabs or pipes."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from phil.documents import MAX_DOCUMENT_BYTES
from phil.readers.columns import Columns
from phil.readers.source import Source

DELIMITERS = ",\t;|"

HEAD_ROWS = 50  # how far down the header may be
_TITLE_ROWS = 4  # how many may be above it, if one of them is as wide as it is
_FORCED_TEXT = re.compile(r'="([^"]*)"')  # how exports stop Excel from dropping leading zeros
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\n])"?\W*?\n', re.IGNORECASE)  # Excel's first line

Cells = tuple[int, list[str]]  # after the number of their first line
# 0 for cells that are no header, 1 if they may be data all the same (Idaho is "ID"), else more.
HeaderTest = Callable[[list[str]], int]


class Layout(NamedTuple):
    delimiter: str
    first_line: int = 1
    spaced: bool = False  # typed as "a, b", so the space is no part of the cell


class Header(NamedTuple):
    has_id: bool
    width: int
    is_regular: bool  # there are rows below it, all of its width
    line: int
    wide_title: int = 0  # the line of a row above it that is no narrower


def find_layout(source: Source, is_header: HeaderTest) -> Layout:
    return find_header(source.head(), is_header)[1]


def too_wide(cells: list[str], names: list[str]) -> str:
    advice = "put quotes round each cell that holds the delimiter"
    return f"it has {len(cells)} cells but the header has {len(names)}; {advice}"


def read_rows(source: Source, layout: Layout) -> Iterator[Cells]:
    """Yield each row that is not empty, less its trailing empty cells, after its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))  # only settable globally
    lines = (line + "\n" for line in islice(source.lines(), layout.first_line - 1, None))
    reader = csv.reader(
        lines, delimiter=layout.delimiter, skipinitialspace=layout.spaced, strict=True
    )
    line = layout.first_line
    try:
        for cells in reader:
            if trimmed(cells):
                yield line, unforced(cells)
            line = layout.first_line + reader.line_num
    except csv.Error as error:
        cause = f"a quoted cell does not end properly ({error})"
        advice = 'close the quote, and write "" for each quote inside the cell'
        raise source.error(f"{cause}; {advice}", line) from None


def is_table(head: str, columns: Columns) -> bool:
    """Tell the start of a table from the start of prose."""
    header, layout = find_header(head, columns.header_signs)
    # Lines of prose may have a comma each too, but with a space after it.
    return header.width > 1 and (header.has_id or (header.is_regular and not layout.spaced))


def find_header(head: str, is_header: HeaderTest) -> tuple[Header, Layout]:
    # csv.Sniffer is misled by title rows and by prose in cells. The id column is a surer sign.
    if declared := _DECLARED_DELIMITER.match(head):
        return _header_with(declared[1], "\n" + head[declared.end() :], is_header)
    headers = (_header_with(delimiter, head, is_header) for delimiter in DELIMITERS)
    return max(headers, key=lambda found: (found[0].has_id, found[0].is_regular, found[0].width))


def header_among(rows: Iterable[Cells], is_header: HeaderTest) -> Header:
    """Find the header in a table's first rows."""
    header, header_cells, header_signs = Header(False, 0, False, 1), 0, 0
    cells_below: list[int] = []
    filled = [row for row in islice(rows, HEAD_ROWS) if any(map(str.strip, row[1]))]
    for at, (line, cells) in enumerate(filled):
        width = sum(bool(cell.strip()) for cell in cells)
        width += width > 1 and not cells[0]  # pandas and R leave the index column unnamed
        # Most titles are narrower than the header, so any other row needs more signs of being it.
        is_wider = width > header.width
        is_near = not header.has_id and at <= _TITLE_ROWS and width >= min(header.width, 2)
        signs = is_header(trimmed([*cells])) if is_wider or is_near else 0
        if is_wider:
            is_better = not header.has_id or signs > header_signs
        else:
            rivals = (is_header(other) >= signs for _, other in filled if other != cells)
            is_better = (signs > 1 or (signs > 0 and _starts_block(filled, at))) and not any(rivals)
        if is_better:
            header = Header(signs > 0, width, False, line, 0 if is_wider else header.line)
            header_cells, header_signs, cells_below = len(cells), signs, []
        else:
            cells_below.append(len(cells))
    whole_rows = cells_below[:-1] or cells_below  # the head may end inside the last
    return header._replace(is_regular=header.width > 1 and set(whole_rows) == {header_cells})


def is_gap_between(above: Cells, below: Cells) -> bool:
    return below[0] > above[0] + 1 + sum(cell.count("\n") for cell in above[1])


def unforced(cells: list[str]) -> list[str]:
    """Read ="007" as 007, as a spreadsheet would."""
    if "=" not in "".join(cells):
        return cells
    return [text[1] if (text := _FORCED_TEXT.fullmatch(cell)) else cell for cell in cells]


def trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _starts_block(rows: list[Cells], at: int) -> bool:
    gaps = [is_gap_between(*pair) for pair in pairwise(rows[at - 1 : at + 2])]
    return gaps == [True, False]


def _header_with(delimiter: str, head: str, is_header: HeaderTest) -> tuple[Header, Layout]:
    def rows() -> Iterator[Cells]:
        reader, line = csv.reader(io.StringIO(head), delimiter=delimiter, skipinitialspace=True), 1
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1

    header = header_among(rows(), is_header)
    text = head.split("\n", header.line)[header.line - 1]
    spaced = text.count(delimiter + " ") >= max(header.width - 1, 1)
    return header, Layout(delimiter, header.line, spaced)
