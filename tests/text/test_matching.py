"""What finds what: each kind of spelling, through the whole engine."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phil import InputError
from phil.text.analyzer import analyzer_for
from samples import texts

OTHERS = texts(x="Sweep the porch before noon.", y="A ferry crosses twice daily.")


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("She was running late", "runs"),
        ("Crème brûlée", "creme brulee"),
        ("creme brulee", "CRÈME"),
        ("Cafe\u0301 noir", "café"),
        ("Straße", "STRASSE"),
        ("Smørrebrød", "smorrebrod"),
        ("Encyclopædia", "encyclopaedia"),
        ("ﬁnancial", "financial"),
        ("ＷＩＤＥ１２", "wide12"),
        ("İstanbul", "istanbul"),
        ("ΟΔΥΣΣΕΥΣ", "οδυσσευς"),
        ("hy\u00adphen", "hyphen"),
        ("Acme™ glue", "acme"),
        ("O’Brien", "o'brien"),
        ("北海道大学の図書館", "大学"),
        ("我喜欢吃苹果和香蕉", "苹果"),
        ("我家的猫很可爱", "猫"),
        ("デジタルカメラを買う", "カメラ"),
        ("서울대학교에서 공부한다", "대학교"),
        ("新しいiPhoneを買った", "iphone"),
        ("Valve KT-350/C", "kt350c"),
        ("Valve KT350", "KT-350"),
        ("Valve KT-350/C", "350"),
        ("Wi-Fi router", "wifi"),
        ("made in the U.S.A.", "usa"),
        ("1,200 rivets", "1200"),
        ("before\0after hours", "hours"),
    ],
)
def test_a_word_is_found_however_it_is_typed(collection, text, query):
    collection.index([{"id": "wanted", "text": text}, *OTHERS])
    assert collection.search(query).ids == ["wanted"]


@pytest.mark.parametrize(
    "names",
    [
        ["F#", "F", "F++"],
        [".NET", "net"],
        ["RX-7710/A", "RX-7711/A", "RX-7710/D"],
        ["3.5 mm", "35 mm"],
        ["東京都", "京都"],
        ["The The", "To Be or Not to Be"],
        ["universe", "university", "universal"],
    ],
)
def test_names_that_look_alike_each_find_their_own_first(collection, names):
    collection.index([*({"id": f"n{n}", "title": name} for n, name in enumerate(names)), *OTHERS])
    for number, name in enumerate(names):
        assert collection.search(name).ids[0] == f"n{number}"


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [("german", "Die Häuser", "haus"), ("fr", "des chevaux", "cheval"),
     ("Russian", "книгами", "книга"), ("es", "las canciones", "cancion")],
)  # fmt: skip
def test_stems_follow_the_language(collection, language, text, query):
    collection.index([{"id": "wanted", "text": text}, *OTHERS], language=language)
    assert collection.search(query).ids == ["wanted"]


def test_a_collection_keeps_its_language(collection):
    collection.index(texts(a="Bücher"), language="de")
    collection.index(texts(b="Häuser"))
    assert collection.search("haus").ids == ["b"]
    with pytest.raises(InputError, match="is in german"):
        collection.index(texts(c="maisons"), language="french")
    with pytest.raises(InputError, match="unknown language 'klingon'"):
        collection.index([], language="klingon")


@pytest.mark.parametrize(
    "query", ['"porch', "porch OR", "porch)", "x:porch", "-porch", "[/b]porch*", "\udc80porch"]
)
def test_syntax_in_a_query_is_plain_text(collection, query):
    collection.index(OTHERS)
    assert collection.search(query).ids == ["x"]


@pytest.mark.parametrize("query", ["", " \t", "?!", "wxqzv", "the wxqzv"])
def test_a_query_that_matches_nothing_has_no_hits(sample, query):
    answer = sample.search(query)
    assert (answer.hits, answer.total, answer.meanings) == ([], 0, [])


@given(st.text() | st.text("aZ s.+#-/,1\t") | st.text("thE runig"))
def test_a_query_is_read_alike_alone_and_in_a_batch(query):
    analyzer = analyzer_for("english")
    keys, starts = analyzer.queries(["the café", query, "running"])
    assert keys[starts[1] : starts[2]].tolist() == analyzer.query(query).tolist()


@given(st.text(min_size=1) | st.text("a1-.+#京都カメ서울é "))
def test_a_text_has_every_term_that_it_would_ask_for(text):
    analyzer = analyzer_for("english")
    held = set(analyzer.keys(analyzer.split([text]).spellings()).tolist())
    assert set(analyzer.query(text)[:-1].tolist()) <= held
