"""FAISS against scoring every vector."""

import random

import numpy as np
import pytest

import phil
from phil.search.pool import ask
from samples import subject_text


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    rng = random.Random(0)
    documents = [
        {
            "id": str(number),
            "text": " ".join(subject_text(rng, rng.randrange(150), n) for n in (9, 4, 2)),
        }
        for number in range(12_000)
    ]
    with phil.open(tmp_path_factory.mktemp("large") / "phil.db") as collection:
        collection.index(documents)
        yield collection


def test_recall_of_the_nearest_ten(large):
    rng, snapshot = random.Random(1), large._keeper.state().snapshot
    assert len(snapshot.parts[0].vectors.faiss_bytes)
    vectors, recalls = snapshot.concepts(np.arange(snapshot.documents)), []
    for _ in range(100):
        query = " ".join(subject_text(rng, rng.randrange(150), 2) for _ in range(2))
        dense = ask(snapshot, query, use_network=True).reading.dense
        exact = np.bincount(vectors.row_of_each(), vectors.values * dense[vectors.columns])
        hits = large.search(query, mode="concept", diversity=0).hits
        assert [hit.score for hit in hits] == pytest.approx(
            exact[[int(hit.id) for hit in hits]], abs=1e-5
        )
        recalls.append(len({int(hit.id) for hit in hits} & set(np.argsort(-exact)[:10])) / 10)
    assert np.mean(recalls) >= 0.95


def test_deleted_documents_leave_and_new_ones_join(large):
    text = subject_text(random.Random(2), 7, 6)
    before = large.search(text, mode="concept", diversity=0).ids
    large.delete(before)
    large.index([{"id": "new", "text": text}])
    after = large.search(text, mode="concept", diversity=0).ids
    assert after[0] == "new"
    assert len(after) == 10
    assert not set(before) & set(after)


def test_deep_pages_neither_repeat_nor_skip(large):
    query = subject_text(random.Random(3), 9, 2) + " " + subject_text(random.Random(3), 70, 2)
    pages = [large.search(query, 25, offset=at, mode="concept").ids for at in range(0, 500, 25)]
    paged = [key for page in pages for key in page]
    assert paged == large.search(query, 500, mode="concept").ids
    assert len(set(paged)) == len(paged) > 300
