"""Where the cells of an OpenDocument spreadsheet lie, which Calamine does not tell."""

import re
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element, iterparse

from phil.errors import InputError
from phil.readers.merges import Merge

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SPAN = re.compile(rb"""number-rows-spanned=["'](?!1["'])""")
_MAX_CELLS = 10**8  # Calamine's limit on the rectangle round a sheet's filled cells


def merges_of(xml: bytes) -> dict[str, list[Merge]]:
    merges = defaultdict(list)
    for sheet, row, column, cell in _cells(xml) if _SPAN.search(xml) else ():
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height > 1 or width > 1:
            merges[sheet].append(Merge(row, row + height - 1, column, column + width - 1))
    return merges


def check_extent(xml: bytes) -> None:
    widths: dict[str, int] = {}
    for sheet, row, column, _ in _cells(xml):
        width = widths[sheet] = max(widths.get(sheet, 0), column + 1)
        if row * width > _MAX_CELLS:
            raise InputError(
                f'its sheet "{sheet}" reaches to row {row:,} and column {width:,}, which is too '
                "far for .ods; delete any stray cells there, or save it as .xlsx"
            )


def _cells(xml: bytes) -> Iterator[tuple[str, int, int, Element]]:
    """Yield each filled cell after its sheet, its row from 1 and its column from 0."""
    sheet, row, column = "", 1, 0
    for event, node in iterparse(BytesIO(xml), ("start", "end")):
        match event, node.tag.removeprefix(_TABLE):
            case "start", "table":
                sheet, row = node.get(_TABLE + "name", ""), 1
            case "end", "table-cell" | "covered-table-cell":
                if len(node):
                    yield sheet, row, column, node
                column += _count(node, "columns-repeated")
            case "end", "table-row":
                row, column = row + _count(node, "rows-repeated"), 0
                node.clear()


def _count(node: Element, what: str) -> int:
    return int(node.get(f"{_TABLE}number-{what}", 1))
