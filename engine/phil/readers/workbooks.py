"""Spreadsheets: each visible sheet, as rows of text."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from phil.errors import InputError
from phil.readers.binary import LOCKED, checked_package, opened_as
from phil.readers.cells import text_of
from phil.readers.merges import Merge, fill_down, merges_of_xlsx
from phil.readers.source import Source
from phil.readers.tables import Cells, trimmed

_XLSX = (".xlsx", ".xlsm")
SUFFIXES = (*_XLSX, ".xls", ".xlsb", ".ods")


class Sheet(NamedTuple):
    rows: list[Cells]  # but for empty ones
    merges: list[Merge]


Sheets = Iterator[tuple[str, Sheet]]


def read_sheets(source: Source) -> dict[str, Sheet]:
    """Return the sheets that are not empty."""
    is_xlsx = source.suffix in _XLSX
    with opened_as(source, "a spreadsheet") as stream, checked_package(stream, is_xlsx):
        sheets = dict((_of_xlsx if is_xlsx else _of_others)(stream, source.sheets))
        if not sheets:
            raise InputError("it has no sheet that can be read; save it again as .xlsx or CSV")
    for sheet in sheets.values():
        fill_down(*sheet)
    return {name: sheet for name, sheet in sheets.items() if sheet.rows}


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
                with sheet._get_source() as xml:
                    merges = [*merges_of_xlsx(xml.read())]
                yield sheet.title, Sheet(_numbered(map(text, row) for row in sheet.rows), merges)


def _of_others(stream: IO[bytes], names: list[str]) -> Sheets:
    from python_calamine import (
        CalamineError,
        PasswordError,
        SheetTypeEnum,
        SheetVisibleEnum,
        load_workbook,
    )

    from phil.readers import ods_layout

    ods = _ods_content(stream)
    try:
        book = load_workbook(stream)
    except PasswordError:
        raise InputError(LOCKED) from None
    except CalamineError:
        if ods:
            ods_layout.check_extent(ods)
        raise
    ods_merges = ods_layout.merges_of(ods) if ods else None
    with book:
        names += book.sheet_names
        for sheet in book.sheets_metadata:
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=ods_merges is None)
                if ods_merges is None:
                    areas = cells.merged_cell_ranges
                    merges = [Merge(a[0] + 1, z[0] + 1, a[1], z[1]) for a, z in areas]
                else:
                    merges = ods_merges.get(sheet.name, [])
                rows = cells.to_python(skip_empty_area=False)
                yield sheet.name, Sheet(_numbered(map(text_of, row) for row in rows), merges)


def _ods_content(stream: IO[bytes]) -> bytes | None:
    """Return None for another format, whatever the suffix."""
    try:
        with ZipFile(stream) as archive:
            return archive.read("content.xml")
    except (BadZipFile, KeyError):
        return None
    finally:
        stream.seek(0)


def _numbered(rows: Iterable[Iterable[str]]) -> list[Cells]:
    return [(number, cells) for number, row in enumerate(rows, 1) if (cells := trimmed([*row]))]
