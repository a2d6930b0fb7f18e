import random
import textwrap
from math import log

import pytest

import phil
from pdfs import pdf_of
from phil.index.passages import REACH
from phil.index.postings import K1, B
from samples import sample_documents

QUERY = "supercharged engine horsepower"
WAYS = [
    {},
    {"mode": "keyword"},
    {"mode": "keyword", "diversity": 0},
    {"mode": "concept"},
]


def book(seed, together_on=None):
    """Return 300 pages that have each of the query's words, on pages of its own."""
    choose, words = random.Random(seed), QUERY.split()
    texts = [each["text"].replace("(", "").replace(")", "") for each in sample_documents()]
    texts = [text for text in texts if text.isascii() and not any(w[:6] in text for w in words)]
    pages = []
    for number in range(1, 301):
        said = f"The {words[number // 5 % 3]} is named." * (number % 5 == 0)
        said = f"It has a {QUERY} rating." if number == together_on else said
        parts = [*choose.sample(texts, 2), said, *choose.sample(texts, 2)]
        pages.append(textwrap.fill(" ".join(parts), 100, break_on_hyphens=False))
    return pdf_of(pages)


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shelf").resolve()
    for seed in range(5):
        (folder / f"{seed}.pdf").write_bytes(book(seed, None if seed else 212))
    return folder, list(phil.read_documents(folder))


@pytest.mark.parametrize("books", [1, 5])
def test_a_book_is_found_by_a_passage_deep_inside_it(collection, shelf, books):
    folder, documents = shelf
    wanted = str(folder / "0.pdf"), 212
    rivals = [
        {"id": f"r{n}", "text": f"Note {n} is on the {QUERY.split()[n % 3]} of item {n * 7}."}
        for n in range(300)
    ]
    short = [each for each in sample_documents() if "supercharged" not in str(each).lower()]
    collection.index([*short, *documents[:books]])
    # By concepts, the texts that are wholly on cars may well come before one sentence.
    by_concept = collection.search(QUERY, 40, mode="concept", diversity=0)
    assert next((hit.path, hit.page) for hit in by_concept if hit.path) == wanted
    collection.index(rivals)
    for way in WAYS[:3]:
        hit = collection.search(QUERY, **way).hits[0].to_dict()
        assert (hit["path"], hit["page"]) == wanted, way
        assert QUERY in hit["snippet"]
    assert collection.info()["documents"] == len(short) + 300 + books


def test_a_book_is_found_among_books_alone(collection, shelf):
    folder, documents = shelf
    collection.index(documents)
    for way in WAYS:
        hit = collection.search(QUERY, **way).hits[0]
        assert (hit.path, hit.page) == (str(folder / "0.pdf"), 212), way
        assert collection.search(str(folder / "3.pdf"), mode="keyword").ids[0].endswith("3.pdf")
    collection.delete(str(folder / "0.pdf"))
    assert len(collection.search(QUERY).ids) == 4


def test_pages_are_counted_through_accents_names_and_blank_pages(collection):
    filler = "Déjà vu: the XR-2040/B café costs 1,200.50 € in 東京都 today.\n" * 20
    texts = {"long": [filler] * 40 + ["", "tame zebra " + filler], "short": ["", "a", "wild zebra"]}
    collection.index([{"id": key, "text": "\f".join(pages)} for key, pages in texts.items()], False)
    collection.index([{"id": "plain", "text": "zebra"}], False)
    pages = {hit.id: (hit.page, hit.path) for hit in collection.search("zebra")}
    assert pages == {"long": (42, None), "short": (3, None), "plain": (None, None)}


def plain_score(words, query, idf, mean):
    def saturation(count, relative_length):
        return count / (count + K1 * (1 - B + B * relative_length))

    places = {term: [at for at, word in enumerate(words) if word == term] for term in query}
    whole = sum(idf[t] * saturation(len(places[t]), len(words) / mean) for t in query)
    if len(words) <= 1000:
        return whole

    def in_passage(term, centre):
        near = [max(1 - abs(at - centre) / REACH, 0) for at in places[term]] or [0]
        return idf[term] * saturation(0.75 * max(near) + 0.25 * sum(near), min(32 / mean, 1))

    centres = [at for term in query for at in places[term]]
    return 0.2 * whole + max((sum(in_passage(t, at) for t in query) for at in centres), default=0)


def test_scores_follow_the_formula_across_segments_and_deletions(collection):
    choose = random.Random(1)
    lexicon = ["q" + first + second + "x" for first in "bcdfghjklm" for second in "bcdfghjklmnprtv"]
    shares = [1 / (rank + 1) ** 1.5 for rank in range(len(lexicon))]
    texts = {
        f"/d{n}.txt": choose.choices(lexicon, shares, k=choose.choice([20, 300, 1000, 1001, 3000]))
        for n in range(60)
    }
    records = [{"id": key, "text": " ".join(words)} for key, words in texts.items()]
    collection.index(records[:52], learn=False)
    collection.index(records[52:], learn=False)
    collection.delete([key for key in list(texts)[::9] if texts.pop(key)])
    mean = sum(map(len, texts.values())) / len(texts)
    queries = [choose.sample(lexicon[8:], choose.randint(1, 4)) for _ in range(25)]
    answers = collection.search_many(map(" ".join, queries), 7, mode="keyword", diversity=0)
    for query, answer in zip(queries, answers, strict=True):
        held = {term: sum(term in words for words in texts.values()) for term in query}
        idf = {term: log((len(texts) + 1) / (held[term] + 0.5)) for term in query}
        truth = {key: plain_score(words, query, idf, mean) for key, words in texts.items()}
        best = sorted(filter(None, truth.values()), reverse=True)[:7]
        assert [hit.score for hit in answer] == pytest.approx(best, rel=1e-4)
        assert [truth[key] for key in answer.ids] == pytest.approx(best, rel=1e-4)
