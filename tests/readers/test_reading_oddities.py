import pytest

import phil
from phil.errors import InputError
from phil.readers import read_judgements, read_queries


def test_repeated_ids_are_reported_with_their_lines(write, read, ads, caplog):
    read("a.csv", "id,text\n1,a\n2,b\n1,a\n")
    list(read_queries(write("q.csv", "id,text\n1,a\n1,b\n")))
    read_judgements(write("j.tsv", "q\td\t1\nq\td\t1\n"))
    ads("id,title\n1,a\n1,a\n")
    places = ["a.csv, line 4", "q.csv, line 3", "j.tsv, line 2", "ads.csv, line 3"]
    for place, message in zip(places, caplog.messages, strict=True):
        assert f"{place} repeats the id" in message
    assert "a.csv, line 2" in caplog.messages[0]


def test_many_repeats_are_counted_and_told_once(collection, write, caplog):
    collection.index(phil.read_documents(write("a.csv", "id,text\n" + "1,a\n" * 100)))
    assert caplog.messages[5:] == ["ids were repeated 99 times in all"]


@pytest.mark.parametrize("total", ["Total,,5", ",TOTAL:,5", 'Summe,,"1.205,00 €"'])
def test_a_last_row_of_totals_is_no_document(read, total):
    assert len(read("a.csv", f"id,title,price\n1,tea,2\n2,pot,3\n{total}\n")) == 2


@pytest.mark.parametrize("row", ["3,Total,5", "total,An oil company,5"])
def test_a_document_may_be_called_total(read, row):
    assert len(read("a.csv", f"id,title,price\n1,tea,2\n{row}\n")) == 2


def test_html_in_a_record_is_stored_but_not_searched(collection):
    page = '<div class="hero"><p>Caf&eacute; <b>tea</b>pot</p><script>track()</script></div>'
    code = "Use vector<int> or a <span>, if a<b; mail <ann@example.com>"
    collection.index([{"id": "page", "text": page}, {"id": "code", "text": code}])
    assert collection.search("div class hero track eacute", correct=False).ids == []
    assert collection.search("café teapot").hits[0].snippet == "Café teapot"
    assert collection.get("page")["text"] == page
    for word in ("int", "span", "ann"):
        assert collection.search(word).ids == ["code"]


def test_a_query_that_is_too_long_is_refused_by_its_line(write):
    with pytest.raises(InputError, match="line 2: a query may have 100,000 characters"):
        list(read_queries(write("q.txt", "tea\n" + "a " * 60_000)))


def test_a_fence_or_a_stray_nul_spoils_no_table(read, ads):
    assert read("a.csv", "```csv\nid,text\n1,green tea\0\n```\n") == [
        {"id": "1", "text": "green tea\0"}
    ]
    assert [ad.name for ad in ads("id,title,bid\n1,tea,2\nTotal,,2\n")] == ["1"]


def test_query_files_of_other_shapes(write):
    def queries(name, content):
        return list(read_queries(write(name, content)))

    assert queries("a.jsonl", '[\n{"id": "a", "text": "tea"}\n]') == [("a", "tea")]
    assert queries("a.tsv", "a\tgreen tea\n") == [("a", "green tea")]
    assert queries("a.csv", "tea, green\npots\n") == [("1", "tea, green"), ("2", "pots")]
    for name, content in {"b.jsonl": '// note\n{"text": "tea"}', "b.csv": "id\n1\n"}.items():
        with pytest.raises(InputError, match="line 1"):
            queries(name, content)
