import json
import tracemalloc

import pytest

from phil.errors import InputError
from phil.readers import read_documents

RECORDS = [{"id": "a", "title": "Café", "text": "x\u2028y"}, {"id": "b", "tags": ["c", 1]}]
LINES = "\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES),
        ("a.NDJSON.GZ", LINES),
        ("a.jsonl", "\n \n" + LINES.replace("\n", "\r\n\r\n\ufeff")),
        ("a.jsonl", json.dumps(RECORDS, indent=1)),
        ("a.json", LINES),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps({"tags": ["x"], "data": RECORDS, "count": 2}, indent=1)),
        ("a.json", "\n".join(json.dumps(record, indent=1) for record in RECORDS)),
    ],
)
def test_each_shape_gives_the_same_records(read, name, content):
    assert read(name, content) == RECORDS


def test_an_object_with_an_id_is_one_record(read):
    assert read("a.json", '{"_id": 7, "parts": [{"id": "p"}]}') == [
        {"id": "7", "parts": [{"id": "p"}]}
    ]


def test_nan_and_huge_integers_are_accepted(read):
    line = json.dumps({"id": 10**30, "price": float("nan"), "count": 10**40})
    assert read("a.jsonl", line) == [{"id": str(10**30), "price": None, "count": 10**40}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"id": 1}\n\n{"id": 2,', "a.jsonl, line 3: it is not valid JSON"),
        ("a.jsonl", '{"id": 1}\n5', "line 2: it is not a JSON object"),
        ("a.jsonl", '{"id": 1}\n{"id": 1.5}', "line 2: its id must be"),
        ("a.jsonl", '{"id": 1, "text": "\\ud800"}', "line 1: it holds half"),
        ("a.jsonl", '{"sku": 1, "name": 2}', 'line 1: .*"sku", "name".*--id-field'),
        ("a.jsonl", '{"id": ' + "[" * 100_000, "line 1: its JSON nests too deep"),
        ("a.jsonl", '{"id": ' + "9" * 5000 + "}", "line 1: it holds a number"),
        ("a.json", "[" * 100_000, "nests too deep"),
        ("a.json", '\n[{"id": 1},\n\n {"id": ""}]', 'line 4: it has no "id"'),
        ("a.json", '{"n": 2,\n"data": [\n{"id": 1},\n{}]}', 'line 4: it has no "id"'),
        ("a.json", '[{"id": 1}\n{"id": 2}]', "line 2: it is not valid JSON"),
        ("a.json", '{"a": [{}], "b": [{}]}', 'several arrays of records \\("a", "b"'),
    ],
    ids=lambda value: value[:30],
)
def test_errors_name_the_line_and_cause(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_named_columns_take_the_roles_and_lose_nothing(read):
    record = {"id": 1, "sku": "s", "name": "N", "title": "Dr", "text": "t", "a": "A", "b": ["B"]}
    options = {"id_field": "SKU", "title_field": "name", "text_fields": ["a", "b"]}
    originals = {"original_id": 1, "original_title": "Dr", "original_text": "t"}
    assert read("a.jsonl", json.dumps(record), **options) == [
        {"id": "s", "title": "N", "text": "A\n\nB", **originals}
    ]


def test_a_named_column_must_be_in_some_record(read):
    lines = '{"id": "a"}\n{"id": "b", "body": "B"}'
    assert read("a.jsonl", lines, text_fields=["body"]) == [{"id": "a"}, {"id": "b", "text": "B"}]
    with pytest.raises(InputError, match=r'no "bdy" column \(its columns: "id", "body"\)'):
        read("a.jsonl", lines, text_fields=["bdy"])


@pytest.mark.parametrize(
    ("name", "header", "line"),
    [
        ("a.jsonl", "", '{"id": 1, "text": "%s"}\n'),
        ("a.json", "", '{"id": 1, "text": "%s"}\n'),
        ("a.csv", "id,text\n", "1,%s\n"),
    ],
)
def test_memory_does_not_grow_with_the_file(write, name, header, line):
    path = write(name, header + line % ("word " * 1000) * 2000)
    tracemalloc.start()
    count = sum(1 for _ in read_documents(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000
    assert peak < path.stat().st_size / 3
