import io
import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from phil.campaigns import Ad
from phil.errors import InputError
from phil.readers import read_judgements, read_queries

SAVED = Path(__file__).with_name("saved")  # by LibreOffice


def workbook(formats=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
        for cell, form in (formats or {}).items():
            sheet[cell].number_format = form
    book.save(file)
    return file.getvalue()


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO(), compression="zstd")
    return file.getvalue()


def test_cells_are_read_as_a_csv_would_hold_them(read):
    rows = [["Stock list"], [], ["ID", "Title", "price", "added", "sold"]]
    rows += [[7.0, "Tea", 0.1 + 0.2, date(2026, 3, 1), True], []]
    rows += [[8, 1984, 12345678901234, datetime(2026, 3, 1, 9, 30)], ["Total", None, 5]]
    assert read("a.xlsx", workbook({"A6": "000"}, stock=rows)) == [
        {"id": "7", "title": "Tea", "price": "0.3", "added": "2026-03-01", "sold": "TRUE"},
        {"id": "008", "title": "1984", "price": "12345678901234", "added": "2026-03-01T09:30:00"},
    ]


def test_every_visible_sheet_with_the_header_is_read(read, caplog):
    sheets = {name: [["id", "text"], [name, "words"]] for name in ("one", "hidden", "two")}
    found = read("a.xlsx", workbook(notes=[["Read me first"]], **sheets))
    assert [record["id"] for record in found] == ["one", "two"]
    assert 'sheet "notes" was passed over' in caplog.text


def test_an_error_names_the_sheet_and_row(read):
    with pytest.raises(InputError, match='sheet "s", row 3: it has no "id"'):
        read("a.xlsx", workbook(s=[["id", "text"], [1, "a"], [None, "b"]]))


@pytest.mark.parametrize("name", ["stock.xls", "stock.ods"])
def test_other_spreadsheets(records, name):
    assert records(SAVED / name) == [
        {"id": "007", "title": "Café", "price": "12.5", "added": "2026-03-01"},
        {"id": "8", "title": "Tea", "price": "3"},
    ]


def test_parquet_keeps_types_and_whole_ids(read):
    file = parquet(
        ID=[7.0, 8.0],
        Text=["tea", None],
        price=pa.array([0.1, float("nan")], pa.float32()),
        cost=[Decimal("1.50"), None],
        tags=[["a", "b"], []],
        day=[date(2026, 3, 1), None],
        picture=[b"\xff\xd8", None],
        __index_level_0__=[4, 9],
    )
    first = {"id": "7", "text": "tea", "price": 0.1, "cost": "1.50", "tags": ["a", "b"]}
    assert read("a.parquet", file) == [first | {"day": "2026-03-01"}, {"id": "8", "tags": []}]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
def test_every_reader_of_tables_takes_every_kind(write, ads, suffix):
    def table(**columns):
        rows = [[*columns], *zip(*columns.values(), strict=True)]
        if suffix in (".xlsx", ".parquet"):
            return workbook(s=rows) if suffix == ".xlsx" else parquet(**columns)
        delimiter = ";" if suffix == ".csv" else "\t"
        return "".join(delimiter.join(map(str, row)) + "\r\n" for row in rows).encode("utf-16")

    queries = write("q" + suffix, table(ID=["01", "02"], Query=["tea, green", "café"]))
    assert list(read_queries(queries)) == [("01", "tea, green"), ("02", "café")]
    judged = write("j" + suffix, table(Score=[2], query_id=["01"], corpus_id=[7]))
    assert read_judgements(judged) == {"01": {"7": 2}}
    entries = ads(table(id=[7], title=["Tea"], bid=[0.5], keywords=["tea"]), name="a" + suffix)
    assert [(ad.name, ad.bid) for ad in entries if isinstance(ad, Ad)] == [("7", 500_000)]


def test_packed_files_that_unpack_without_end_are_refused(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", b" " * 2**25)
    for name, content in {
        "a.xlsx": file.getvalue(),
        "a.docx": file.getvalue(),
        "a.ods": file.getvalue(),
        "a.parquet": parquet(id=["a"], text=[" " * 2**25]),
    }.items():
        with pytest.raises(InputError, match=f"{name}: it unpacks to more than 200 times"):
            read(name, content)
