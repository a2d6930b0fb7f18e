import io
import zipfile
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from phil.campaigns import Ad
from phil.errors import InputError
from phil.readers import read_judgements, read_queries, read_records

SAVED = Path(__file__).with_name("saved")  # by LibreOffice


def sheet(*rows, merged=""):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for area in merged.split():
        book.active.merge_cells(area)
    book.save(file)
    return file.getvalue()


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def bids(entries):
    return [entry.bid / 1e6 for entry in entries if isinstance(entry, Ad)]


def ids(records):
    return [record["id"] for record in records]


def test_a_number_is_neither_guessed_at_nor_evidence(ads):
    start = ["id", "title", "bid"], [7, "Boots", 1.125]
    assert bids(ads(sheet(*start, [8, "Hat", "0,50"]), name="a.xlsx")) == [1.125, 0.5]
    with pytest.raises(InputError, match="could be"):
        ads(sheet(*start, [8, "Cap", 0.5], [9, "Hat", "1,500"]), name="a.xlsx")
    for bid in (1.125, Decimal("1.125")):
        file = parquet(id=[1.5], title=["Boots"], bid=[bid], daily_budget=["2,50"])
        assert bids(ads(file, name="a.parquet")) == [1.125]


@pytest.mark.parametrize("delimiter", ";\t|")
def test_a_point_that_nothing_settles_is_refused(ads, delimiter):
    def table(*amounts):
        rows = (f"{at};A;{amount}\n" for at, amount in enumerate(amounts))
        return ("id;title;bid\n" + "".join(rows)).replace(";", delimiter)

    with pytest.raises(InputError, match=r"could be 1125 or 1\.125; write 1125 or 1\.1250"):
        ads(table("1", "1.125"))
    assert bids(ads(table("1.1250"))) == [1.125]
    assert bids(ads(table("1.500", "0.125"))) == [1.5, 0.125]
    assert bids(ads(table("1.500", "0,50"))) == [1500, 0.5]
    assert bids(ads("id,title,bid\n1,A,1.500\n")) == [1.5]


@pytest.mark.parametrize("delimiter", "\t, ")
@pytest.mark.parametrize("header", ["doc_id query_id relevance", "DocNo QID rel", "sku qid label"])
def test_the_header_of_judgements_gives_their_order(write, header, delimiter):
    path = write("qrels.tsv", f"{header}\n2 1 3\n".replace(" ", delimiter))
    assert read_judgements(path) == {"1": {"2": 3}}


def test_judgements_in_an_unclear_order_are_refused(write):
    with pytest.raises(InputError, match="which column is which"):
        read_judgements(write("qrels.tsv", "sku\tqid\tstars\n2\t1\t3\n"))


def test_ids_of_json_queries(write):
    assert list(read_queries(write("q.jsonl", '{"qid": "007", "query": "a"}'))) == [("007", "a")]
    path = write("q.json", '["red", {"qid": "x", "text": "tan"}, {"text": "blue"}]')
    assert list(read_queries(path)) == [("1", "red"), ("x", "tan"), ("3", "blue")]


@pytest.mark.parametrize("name", ["merged.xlsx", "merged.xls", "merged.ods"])
def test_merged_cells_and_a_header_of_two_rows(records, name):
    assert records(SAVED / name) == [
        {"id": "1", "title": "Tea", "Net": "1.5", "Gross": "2", "Shelf": "top"},
        {"id": "2", "title": "Pot", "Net": "3", "Gross": "4", "Shelf": "top"},
        {"id": "3", "title": "Cup", "Net": "5", "Gross": "6"},
    ]


def test_a_merged_bid_is_each_ads(ads):
    file = sheet(["id", "title", "bid"], [1, "A", 1.125], [2, "B"], merged="C2:C1048")
    assert bids(ads(file, name="a.xlsx")) == [1.125, 1.125]


@pytest.mark.parametrize(
    "footer",
    ["\nSource: finance", "Acme Ltd", "Total,,3\n\nExported 2026-01-01", ",,3", "\n,Draft"],
)
@pytest.mark.parametrize("count", [1, 30])
def test_a_footer_is_passed_over_with_a_warning(read, caplog, footer, count):
    rows = "".join(f"{number},a,1\n" for number in range(count))
    assert ids(read("a.csv", f"id,text,n\n{rows}{footer}\n")) == [*map(str, range(count))]
    assert len(caplog.messages) == len([*filter(None, footer.split("\n"))])


def test_rows_that_only_look_like_a_footer_stay(read, write):
    assert ids(read("a.csv", "id,text\n1,a\nb c\n2,d\n\n3,Source: e\n4\n")) == [
        *("1", "b c", "2", "3", "4")
    ]
    assert len(list(read_records(write("b.csv", "text,topic\na,b\n\nparcel is late\n")))) == 2


@pytest.mark.parametrize("header", ["id,text", '"id","text"'])
def test_joined_exports_with_forced_text(read, header):
    content = f'\ufeff{header}\n="007",a\n\ufeff{header}\n"=""008""",b\n'
    assert ids(read("a.csv", content)) == ["007", "008"]


def test_notes_beside_a_sheets_table(read, ads, caplog):
    file = sheet(["id", "title"], [1, "a", None, "check!"], [None, None, "see above"], [2, "b"])
    assert read("a.xlsx", file) == [
        {"id": "1", "title": "a", "column_4": "check!"},
        {"id": "2", "title": "b"},
    ]
    assert "row 3 was passed over as a note" in caplog.text
    assert [ad.fields for ad in ads(file, name="a.xlsx")] == [{}, {}]


@pytest.mark.parametrize("start", ["Acme,Stock,2026\n\nID,Name", "Acme,Stock\nID,Title"])
def test_a_title_as_wide_as_the_header(read, caplog, start):
    assert ids(read("a.csv", f"{start}\n1,a\n")) == ["1"]
    assert "line 1 was passed over as a title" in caplog.text


def test_the_header_of_labelled_rows(write):
    path = write("a.csv", "Tickets;2026\nMessage;TOPIC\nlate;a\nlost;a\n")
    assert next(read_records(path, fields="topic")) == {"Message": "late", "TOPIC": "a"}
    assert len(list(read_records(path, fields="a"))) == 3  # a label is no header
    assert list(read_records(write("b.csv", "Tickets\n\nText\nlate\n"))) == [{"text": "late"}]


def test_repeated_ids_of_records_are_reported(write, caplog):
    assert len(list(read_records(write("a.csv", "ID;Text\n007;a\n007;b\n")))) == 2
    assert "line 3 repeats the id '007'" in caplog.text


def test_nanoseconds_at_any_depth(read):
    moment = pa.struct([("at", pa.timestamp("ns"))])
    file = parquet(
        id=["a"],
        span=pa.array([10**9 + 1], pa.duration("ns")),
        time=pa.array([1], pa.time64("ns")),
        log=pa.array([[{"at": 1}]], pa.list_(moment)),
        laps=pa.array([[("x", 1)]], pa.map_(pa.string(), pa.time64("ns"))),
    )
    times = {"span": "PT1S", "time": "00:00:00", "laps": [["x", "00:00:00"]]}
    assert read("a.parquet", file) == [{"id": "a", "log": [{"at": "1970-01-01T00:00:00"}]} | times]


def test_a_distant_cell_is_not_called_damage(read):
    far = (
        b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell/>'
        b"</table:table-row><table:table-row>"
        b'<table:table-cell table:number-columns-repeated="999"/>'
        b'<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
        b"</table:table-row></table:table>"
    )
    file = io.BytesIO()
    with zipfile.ZipFile(SAVED / "stock.ods") as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</table:table>", far, 1))
    with pytest.raises(InputError, match="column 1,000, which is too far"):
        read("a.ods", file.getvalue())
