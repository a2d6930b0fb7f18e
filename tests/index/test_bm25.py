"""Pruned search over many segments, against the BM25 formula applied to every document."""

import random
from collections import Counter
from math import log

import pytest

import phil
from phil.index.postings import K1, B
from phil.text.bags import TITLE_WEIGHT
from samples import made_word


def zipf_words(rng, count):
    return " ".join(made_word(int(2000 ** rng.random())) for _ in range(count))


def made_documents(rng, numbers):
    return [
        {
            "id": f"d{n}",
            "title": zipf_words(rng, rng.randrange(3)),
            "text": zipf_words(rng, rng.randrange(12)),
        }
        for n in numbers
    ]


class Formula:
    def __init__(self, documents):
        self.holders, self.lengths = {}, {}
        for document in documents:
            counts = Counter(document["text"].split())
            for word in document["title"].split():
                counts[word] += TITLE_WEIGHT
            self.lengths[document["id"]] = counts.total()
            for word, count in counts.items():
                self.holders.setdefault(word, {})[document["id"]] = count
        self.mean = sum(self.lengths.values()) / len(self.lengths)

    def scores(self, query):
        scores = Counter()
        for word in query.split():
            holders = self.holders.get(word, {})
            idf = log(1 + (len(self.lengths) - len(holders) + 0.5) / (len(holders) + 0.5))
            for key, count in holders.items():
                scores[key] += (
                    idf * count / (count + K1 * (1 - B + B * self.lengths[key] / self.mean))
                )
        return scores


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    """A collection of more than two windows of documents, after replacements and deletions."""
    rng, held = random.Random(0), {}
    with phil.open(tmp_path_factory.mktemp("grown") / "phil.db") as collection:
        for numbers in (range(40_000), range(39_000, 42_000), range(0, 40_000, 200), range(5)):
            documents = made_documents(rng, numbers)
            collection.index(documents, learn=False)
            held |= {document["id"]: document for document in documents}
        gone = rng.sample(sorted(held), 2000)
        collection.delete(gone)
        assert collection.info()["segments"] > 2
        yield collection, [held[key] for key in sorted(held.keys() - set(gone))]


QUERIES = [zipf_words(random.Random(seed), 1 + seed % 6) for seed in range(60)]


@pytest.mark.parametrize("k", [1, 10, 300])
def test_the_best_documents_and_scores_are_those_of_the_formula(grown, k):
    collection, documents = grown
    formula = Formula(documents)
    for answer in collection.search_many(QUERIES, k, mode="keyword", diversity=0):
        truth, scores = formula.scores(answer.query), [hit.score for hit in answer.hits]
        assert scores == pytest.approx(sorted(truth.values(), reverse=True)[:k], rel=1e-5)
        assert scores == pytest.approx([truth[key] for key in answer.ids], rel=1e-5)
        assert len(set(answer.ids)) == len(answer.ids)
        assert answer.total == len(truth)


@pytest.mark.parametrize("options", [{"mode": "keyword", "diversity": 0}, {}])
def test_answers_do_not_depend_on_how_a_collection_grew(grown, collection, options):
    collection.index(grown[1], learn=False)
    for query in QUERIES:
        assert (
            collection.search(query, **options).to_dict()
            == grown[0].search(query, **options).to_dict()
        )


def test_a_batch_gives_what_single_searches_give(grown):
    collection, options = grown[0], {"k": 700, "offset": 3, "mode": "keyword", "diversity": 0}
    queries = [*QUERIES, "", "d7", "nothing"]
    singly = [collection.search(query, **options).ids for query in queries]
    assert [answer.ids for answer in collection.search_many(queries, **options)] == singly


def test_ids_and_words_are_never_confused(collection):
    names = [str(number) for number in range(1200)] + list("bcdefgh") + ["bb", "bc", "bcd", "bce"]
    collection.index([{"id": name, "text": names[at - 5]} for at, name in enumerate(names)], False)
    for at, answer in enumerate(collection.search_many(names, mode="keyword", diversity=0)):
        assert answer.ids == [names[at], names[(at + 5) % len(names)]]
