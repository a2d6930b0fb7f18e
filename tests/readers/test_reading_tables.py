import pytest

from phil.errors import InputError

CLEAN = 'id,title,text,sku\n007,Cat,"Big, ""wild""\ncat",01\nb,Car,,\n'
RECORDS = [
    {"id": "007", "title": "Cat", "text": 'Big, "wild"\ncat', "sku": "01"},
    {"id": "b", "title": "Car", "text": ""},
]


def delimited(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"Big{delimiter}", "Big,")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *map(delimited, [";", "\t", "|", ", "]),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=:\n" + delimited(":"),
        "Animals, and cars\n\nExported;today\n" + delimited(";"),
        "Report,,,\n,,,\n" + CLEAN + ",,,\n\n",
        CLEAN.replace("sku\n", "sku,,\n").replace("01\n", "01,,\n"),
        CLEAN.replace("id,title,text", " _ID ,Title,TEXT "),
        CLEAN.replace("b,Car,,", "id,title,text,sku\nb,Car"),
    ],
)
def test_tables_as_people_save_them(read, content):
    assert read("a.csv", content) == RECORDS


def test_unnamed_and_repeated_columns_are_kept(read):
    assert read("a.tsv", "\tid\ttag\ttag\n0\ta\tx\ty\n") == [
        {"id": "a", "column_1": "0", "tag": "x", "tag_2": "y"}
    ]


def test_a_big_cell(read):
    assert read("a.csv", "id,text\na," + "x" * 500_000)[0]["text"] == "x" * 500_000


def test_named_columns(read):
    options = {"id_field": "sku", "title_field": "name", "text_fields": ["a", "b", "c"]}
    assert read("a.csv", "Stock\nSKU;Name;a;b;c;id\n1;N;A;;C;9", **options) == [
        {"id": "1", "title": "N", "text": "A\n\nC", "original_id": "9"}
    ]


@pytest.mark.parametrize("content", ["", "\n\n", "id,text\n"])
def test_no_rows(read, content):
    assert read("a.csv", content) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text\na,"two\nlines"\nb,"open\nc,x\n', "line 4: a quoted cell does not end"),
        ('id,text\na,"open\nb,"x"\n', "line 2: a quoted cell does not end"),
        ("Title\nid,text\na,x,y\n", "line 3: it has 3 cells but the header has 2"),
        ("id,text\na,x\n,y\n", 'line 3: it has no "id"'),
        ("city;state\nBoise;ID\nReno;NV\n", 'line 1: .*"city", "state".*--id-field'),
        (",sku,name\n0,a,b\n", 'line 1: .*"sku", "name".*--id-field'),
    ],
)
def test_errors_name_the_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", content)


def test_a_missing_named_column(read):
    with pytest.raises(InputError, match=r'line 1: it has no "name" column .*"id", "text"'):
        read("a.csv", "id,text\na,b", title_field="name")
