import gzip

import pytest

from phil.errors import InputError
from phil.readers import read_judgements, read_queries, read_requests


def test_plain_and_json_queries(stdin):
    lines = 'jaguar \r\n\n{"_id": 7, "query": "cat"}\n{"text": "car"}\n'
    stdin(gzip.compress(lines.encode()))
    assert list(read_queries("-")) == [("1", "jaguar"), ("7", "cat"), ("4", "car")]


@pytest.mark.parametrize("text", ['"a phrase" -not', "{braces", '{"a": 1}', '{"a', "[1]", "42"])
def test_no_plain_query_is_an_error(write, text):
    assert list(read_queries(write("q.txt", text))) == [("1", text)]


@pytest.mark.parametrize(
    ("line", "message"),
    [('{"id": 1, "text', "not valid JSON"), ('{"q": "x"}', '"q"'), ("[1]", "not a JSON object")],
)
def test_a_bad_query_in_a_json_file(write, line, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        list(read_queries(write("q.jsonl", "\n" + line)))


def test_requests_keep_their_candidates_as_given(write):
    path = write("r.jsonl", '{"id": 1, "query": "cat", "candidates": [{"_id": 2, "score": 0.5}]}')
    assert list(read_requests(path)) == [("1", "cat", [{"_id": 2, "score": 0.5}])]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"query": "x", "candidates": [{"id": 1}, {}]}', 'candidate 2: it has no "id"'),
        ('{"query": "x"}', 'it has no list of "candidates"'),
        ('{"candidates": []}', 'it has no "text" or "query"'),
    ],
)
def test_a_bad_request(write, line, message):
    with pytest.raises(InputError, match=f"r.jsonl, line 1: {message}"):
        list(read_requests(write("r.jsonl", line)))


@pytest.mark.parametrize(
    "content",
    [
        "query-id\tcorpus-id\tscore\n1\ta,b\t2\n1\t07\t0\n",
        "qid\tdoc\trel\r\n1\ta,b\t2.0\r\n\r\n1\t07\t0",
        "1\ta,b\t2\n1\t07\t0\n",
        'Score,corpus-id,query-id,note\n2,"a,b",1,x\n0,07,1\n',
    ],
)
def test_judgements(write, content):
    assert read_judgements(write("qrels.tsv", content)) == {"1": {"a,b": 2, "07": 0}}


@pytest.mark.parametrize("row", ["1\ta", "1\t0\ta\t1", "1\ta\thigh", "1\ta\t0.5"])
def test_a_bad_judgement(write, row):
    with pytest.raises(InputError, match=r"qrels\.tsv, line 1"):
        read_judgements(write("qrels.tsv", row))
