"""What the network is learned from, when it is learned again, and how it is stored."""

import gzip
import random
import shutil
import threading
from pathlib import Path

import pytest

import phil
from phil.upkeep import learning
from samples import made_word, on_subjects, sample_documents, subject_text


def more_on(subject, count):
    rng = random.Random(subject)
    return [{"id": f"{subject}-new{n}", "text": subject_text(rng, subject)} for n in range(count)]


def knows(collection, subject):
    return bool(collection.concepts(subject_text(random.Random(0), subject)))


@pytest.fixture
def learnings(monkeypatch):
    calls, real = [], learning.learn_network
    monkeypatch.setattr(learning, "learn_network", lambda *given: calls.append(real(*given)))
    return calls


def test_more_of_the_same_is_learned_once_it_is_half_of_the_collection(collection, learnings):
    collection.index(on_subjects([100] * 4))
    same = [{**each, "id": f"new{each['id']}"} for each in on_subjects([100] * 4, seed=1)]
    random.Random(0).shuffle(same)
    for first in range(0, 390, 30):
        collection.index(same[first : first + 30])
    assert len(learnings) == 1
    collection.index(same[390:])
    assert len(learnings) == 2


def test_a_new_subject_is_learned_once_it_is_a_tenth(collection, learnings):
    collection.index(on_subjects([100] * 4))
    collection.index(more_on(7, 30))
    assert not knows(collection, 7)
    collection.index(more_on(7, 50))
    assert knows(collection, 7)
    assert len(learnings) == 2


def test_the_next_write_learns_once_most_of_what_was_learned_from_is_gone(collection):
    documents = on_subjects([60] * 7)
    collection.index(documents)
    collection.delete([each["id"] for each in documents[:240]])
    assert knows(collection, 0)
    collection.index(more_on(6, 1))
    assert [knows(collection, subject) for subject in (0, 6)] == [False, True]


def test_more_text_teaches_words_without_being_indexed_and_is_kept(store):
    rng, words = random.Random(0), [made_word(number) for number in range(30)]
    log = [f"sneakers\0 {' '.join(rng.sample(words, 3))}" for _ in range(100)]
    with phil.open(store) as collection:
        collection.index(on_subjects([50] * 4))
        assert collection.search("sneakers", correct=False).ids == []
        assert collection.learn(5, texts=iter(log))["documents"] == 200
        collection.index(more_on(8, 120) + more_on(9, 120) + more_on(10, 120))  # learns again
        assert collection.info()["concepts"] <= 5
        assert knows(collection, 8)
        answer = collection.search("sneakers", correct=False)
        assert (answer.total, {key[0] for key in answer.ids}) == (0, {"0"})
        collection.learn()
        assert collection.concepts("sneakers") == []


def test_a_long_log_is_sampled_evenly(monkeypatch):
    monkeypatch.setattr(learning, "SAMPLE_TEXTS", 1000)
    drawn = [int(text) for _, text in learning.lessons_from(map(str, range(20_000)), seed=0)]
    assert 850 < len(drawn) <= 1000
    assert sum(drawn) / len(drawn) == pytest.approx(10_000, rel=0.06)


def test_searches_and_writes_go_on_while_it_learns(tmp_path):
    halfway, resume = threading.Event(), threading.Event()

    def pause(stage, steps, total):
        if stage == "Learning concepts" and steps:
            halfway.set()
            resume.wait(60)

    with phil.open(tmp_path / "phil.db", progress=pause) as collection:
        collection.index(on_subjects([50] * 4), learn=False)
        learner = threading.Thread(target=collection.learn)
        learner.start()
        halfway.wait(60)
        collection.index(more_on(1, 1), learn=False)
        during = collection.search("1-new0").ids, collection.info()["concepts"]
        resume.set()
        learner.join()
        assert during == (["1-new0"], 0)
        assert {each.id[0] for each in collection.similar("1-new0")} == {"1"}


def test_the_network_comes_back_from_its_rows_unchanged(store, tmp_path):
    def seen():
        with phil.open(store) as opened:
            found = opened.concepts(), opened.concepts("jaguar sports car"), opened.compounds()
            return found, opened.generate(count=5), opened.search("jaguar").to_dict()

    with phil.open(store) as collection:
        collection.index(sample_documents())
    before, files = seen(), list(tmp_path.rglob("*.network"))
    shutil.rmtree(files[0].parent)
    assert seen() == before


def test_a_store_of_the_first_schema_opens_with_its_flat_network(tmp_path):
    packed = Path(__file__).with_name("schema-0001.db.gz").read_bytes()
    (tmp_path / "phil.db").write_bytes(gzip.decompress(packed))
    kept = [each for each in sample_documents() if each["id"].startswith(("cars", "cats", "money"))]
    with phil.open(tmp_path / "phil.db") as collection:
        assert list(collection.export()) == kept
        assert (collection.info()["concepts"], collection.compounds()) == (24, [])
        assert collection.search("loan", mode="concept").ids[0].startswith("money")
        assert collection.generate()[0].text
        assert collection.learn()["compounds"]
