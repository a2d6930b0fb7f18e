"""Spreadsheets: each visible sheet, as rows of text."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import IO, Any

from phil.errors import InputError
from phil.readers.binary import LOCKED, checked_package, opened_as
from phil.readers.cells import text_of
from phil.readers.source import Source
from phil.readers.tables import Cells, trimmed

_XLSX = (".xlsx", ".xlsm")
SUFFIXES = (*_XLSX, ".xls", ".xlsb", ".ods")

Sheets = Iterator[tuple[str, list[Cells]]]


def read_sheets(source: Source) -> dict[str, list[Cells]]:
    """Return the rows that are not empty, of each sheet that has any."""
    is_xlsx = source.suffix in _XLSX
    with opened_as(source, "a spreadsheet") as stream, checked_package(stream, is_xlsx):
        sheets = dict((_of_xlsx if is_xlsx else _of_others)(stream, source.sheets))
        if not sheets:
            raise InputError("it has no sheet that can be read; save it again as .xlsx or CSV")
    return {name: rows for name, rows in sheets.items() if rows}


def _of_xlsx(stream: IO[bytes], names: list[str]) -> Sheets:
    """Calamine is faster, but gives no number formats, so it would read the id 007 as 7."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def text(cell: Any) -> str:
        if isinstance(value := cell.value, str):
            return str(unescape(value)).replace("\r\n", "\n")
        return "" if value is None else text_of(value, cell.number_format)

    with closing(load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as book:
        names += book.sheetnames
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some programs state a wrong size
                yield sheet.title, _numbered(map(text, row) for row in sheet.rows)


def _of_others(stream: IO[bytes], names: list[str]) -> Sheets:
    from python_calamine import PasswordError, SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        book = load_workbook(stream)
    except PasswordError:
        raise InputError(LOCKED) from None
    with book:
        names += book.sheet_names
        for sheet in book.sheets_metadata:
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False)
                yield sheet.name, _numbered(map(text_of, row) for row in rows)


def _numbered(rows: Iterable[Iterable[str]]) -> list[Cells]:
    return [(number, cells) for number, row in enumerate(rows, 1) if (cells := trimmed([*row]))]
