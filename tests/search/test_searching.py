import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phil import InputError
from samples import on_subjects, sample_documents, subject_of, texts

WAYS = [
    {"mode": mode, "diversity": d} for mode in ("hybrid", "keyword", "concept") for d in (0, 0.5)
]


def test_concepts_find_documents_that_share_no_word_with_the_query(sample):
    by_word = sample.search("quarterback", 100, mode="keyword").ids
    beyond = [hit for hit in sample.search("quarterback", len(by_word) + 5).hits if not hit.words]
    assert [subject_of(hit.id) for hit in beyond] == ["football"] * 5
    assert all(hit.explanation["concepts"] for hit in beyond)


def test_neighbouring_words_titles_and_fields_count(collection):
    collection.index(
        [
            *texts(apart="red paint on a fire truck", together="truck paint on a red fire"),
            {"id": "titled", "title": "Anvil", "text": "heavy iron"},
            {
                "id": "mentioned",
                "title": "Iron",
                "text": "heavy anvil",
                "maker": {"name": "Zorblat"},
            },
        ]
    )
    assert collection.search("red fire").ids[0] == "together"
    assert collection.search("anvil").ids == ["titled", "mentioned"]
    (hit,) = collection.search("zorblat").hits
    assert (hit.title, hit.fields) == ("Iron", {"maker": {"name": "Zorblat"}})


@pytest.mark.parametrize("way", WAYS[:4])
@pytest.mark.parametrize(
    "key", ["0042", "42", "a/b c#d:e", "kettle", "!!", "18014398509481985", "é\n😀"]
)
def test_an_id_comes_back_as_given_and_finds_its_document(collection, way, key):
    collection.index([{"id": key, "text": "plain"}, {"id": "rival", "title": f"{key} {key}"}])
    assert collection.search("plain", **way).ids == [key]
    assert collection.search(key, **way).ids[0] == key


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("count", [1, 3, 40])
def test_identical_documents_fill_the_page(collection, way, count):
    blank = texts(empty="", spaces="  ")
    collection.index([*blank, *({"id": str(n), "text": "a grey teapot"} for n in range(count))])
    collection.learn()
    answer = collection.search("teapot", **way)
    assert len(set(answer.ids) - {"empty", "spaces"}) == len(answer.ids) == min(count, 10)
    assert len(answer.meanings) == (1 if way["diversity"] else 0)
    json.dumps(answer.to_dict(), allow_nan=False)


@pytest.mark.parametrize("way", WAYS)
def test_pages_neither_repeat_nor_skip(collection, way):
    collection.index([*on_subjects((150, 70, 30), prefix="jaguar "), *on_subjects((0, 0, 0, 700))])
    whole = collection.search("jaguar", 300, **way).ids
    paged = [
        key
        for at in range(0, 300, 20)
        for key in collection.search("jaguar", 20, offset=at, **way).ids
    ]
    assert paged == whole
    assert len(set(whole)) == len(whole) >= 250


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("k", "offset"), [(0, 0), (5, 10**6), (0, 3)])
def test_an_empty_page_still_has_a_total(sample, way, k, offset):
    answer = sample.search("jaguar", k, offset=offset, **way)
    assert (answer.hits, answer.total) == ([], 25)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("query", ["mercury", "cars-01", "the jaguar engine"])
def test_the_explanation_adds_up_to_the_score(sample, way, query):
    for hit in sample.search(query, 10**12, explain=True, **way).to_dict()["hits"]:
        assert sum(hit["explanation"]["score"].values()) == pytest.approx(hit["score"])


def test_a_snippet_shows_the_matches_deep_in_a_text(collection):
    filler = "Nothing of note happens here. " * 500
    collection.index(texts(long=f"A lone lantern. {filler}The Keeper lit two lanterns. {filler}"))
    (hit,) = collection.search("keeper lantern").hits
    assert "The Keeper lit two lanterns." in hit.snippet
    assert hit.snippet[0] == hit.snippet[-1] == "…"
    assert len(hit.snippet) < 230


def test_an_answer_outlives_its_documents(collection):
    collection.index(texts(a="first kettle"))
    answer = collection.search("kettle")
    collection.delete("a")
    collection.close()
    assert (answer.hits[0].snippet, answer.total) == ("first kettle", 1)


def test_threads_get_the_same_answers(sample):
    queries = [document["title"] for document in sample_documents()[::4]]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda query: sample.search(query).to_dict(), queries))
    assert together == [answer.to_dict() for answer in sample.search_many(queries)]


@given(
    query=st.text() | st.lists(st.sampled_from(["the", "jaguar", "bank", "of", "zz"])).map(" ".join)
)
def test_no_query_is_an_error(sample, query):
    answer = sample.search(query, explain=True)
    assert len(answer.hits) >= min(answer.total, 10)
    json.dumps(answer.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": -1}, "k must be"),
        ({"k": 2.5}, "k must be"),
        ({"offset": -1}, "offset must be"),
        ({"diversity": 1.5}, "diversity must be"),
        ({"diversity": float("nan")}, "diversity must be"),
        ({"mode": "fuzzy"}, "one of hybrid, keyword, concept"),
        ({"query": None}, "must be a string"),
        ({"query": "a" * 100_001}, "100,000 characters"),
    ],
)
def test_a_wrong_argument_is_named(sample, arguments, message):
    with pytest.raises(InputError, match=message):
        sample.search(**{"query": "jaguar", **arguments})


def test_one_string_is_not_a_batch(sample):
    with pytest.raises(InputError, match="give a list"):
        sample.search_many("jaguar")
