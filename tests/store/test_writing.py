"""Writes on each database, against a dictionary."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import phil
from phil import kernels
from phil.upkeep import state
from samples import made_word, on_subjects, sample_documents, texts


def holders(collection, word):
    return set(collection.search(word, 10_000, mode="keyword", diversity=0).ids)


def test_counts_and_records_come_back(store):
    record = {
        "id": "é\t1",
        "title": "Nul\0",
        "size": 2**70,
        "tags": [1.5, None, {"a": True}],
        "q": "%s?",
    }
    with phil.open(store) as collection:
        assert collection.index([record, {"_id": 7}]) == {"added": 2, "replaced": 0, "unchanged": 0}
        changes = collection.index([record, {"id": "7", "text": "x"}, {"id": "8"}])
        assert changes == {"added": 1, "replaced": 1, "unchanged": 1}
        assert collection.get("é\t1") == record
        assert collection.get("no\0ne") is None
        assert collection.get(["8", "none", 7]) == [{"id": "8"}, {"id": "7", "text": "x"}]
        assert collection.delete(["8", "8", "none"]) == {"deleted": 1, "missing": ["none"]}
        assert list(collection.export()) == [record, {"id": "7", "text": "x"}]


@pytest.mark.parametrize("seed", range(3))
def test_random_writes_agree_with_a_dictionary(store, seed, monkeypatch):
    monkeypatch.setattr(state, "SEGMENT_BYTES", 1000)  # so that one write spans several of each
    monkeypatch.setattr(kernels, "_BATCH_BYTES", 300)
    rng, held = random.Random(seed), {}
    with phil.open(store) as one, phil.open(store) as other, phil.open(store, "apart") as apart:
        one.index([])
        for step in range(40):
            writer, ids = rng.choice([one, other]), rng.choices(range(80), k=rng.choice([1, 3, 60]))
            if rng.random() < 0.3:
                writer.delete(map(str, ids))
                held = {key: held[key] for key in held if int(key) not in ids}
            else:
                documents = [
                    {"id": str(n), "text": f"every {made_word(rng.randrange(3))} item"} for n in ids
                ]
                writer.index(documents)
                held |= {document["id"]: document for document in documents}
            apart.index(texts(**{f"apart{step}": "item"}), learn=False)
            with phil.open(store) as reopened:
                for reader in (writer, reopened):
                    assert holders(reader, "item") == held.keys()
                    assert holders(reader, made_word(0)) == {
                        k for k in held if made_word(0) in held[k]["text"]
                    }
        assert {document["id"]: document for document in one.export()} == held


def test_a_bad_record_undoes_the_whole_write(store):
    with phil.open(store) as collection:
        collection.index(texts(kept="old words"))
        before = collection.info()
        many = [{"id": str(n), "text": "new words " * 500} for n in range(600)]
        with pytest.raises(phil.InputError, match='document 602: it has no "id"'):
            collection.index([*texts(kept="changed"), *many, {"text": "nameless"}])
        assert collection.info() == before
        assert list(collection.export()) == texts(kept="old words")
        assert holders(collection, "words") == {"kept"}


def test_another_writer_is_soon_seen(store):
    with phil.open(store) as writer, phil.open(store) as reader:
        writer.index(texts(a="kettle"))
        assert holders(reader, "kettle") == {"a"}
        writer.index(texts(a="teapot", b="kettle"))
        time.sleep(0.11)
        assert holders(reader, "kettle") == {"b"}


def test_writers_take_turns_from_the_very_first_write(store):
    def write(name):
        with phil.open(store) as collection:
            for number in range(5):
                collection.index(texts(**{f"{name}{number}": "kettle"}))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(write, "abcd"))
    with phil.open(store) as collection:
        assert len(holders(collection, "kettle")) == 20


def test_both_databases_give_the_same_answers(store, sample):
    with phil.open(store) as collection:
        collection.index(sample_documents())
        assert (
            collection.search("java", explain=True).to_dict()
            == sample.search("java", explain=True).to_dict()
        )


def test_the_network_is_learned_when_half_the_documents_are_new_to_it(collection):
    documents, stages = on_subjects([30] * 4), []
    documents.sort(key=lambda each: int(each["id"].partition("-")[2]))  # so that none drifts
    with phil.open(
        collection._keeper.database.path, progress=lambda stage, *_: stages.append(stage)
    ) as watched:

        def learns(start, stop, **options):
            stages.clear()
            watched.index(documents[start:stop], **options)
            return "Learning concepts" in stages

        assert not learns(0, 19)
        assert not learns(19, 40, learn=False)
        assert learns(0, 40)
        assert not learns(40, 79)
        assert learns(79, 80)


def test_a_lone_record_is_refused(collection):
    with pytest.raises(phil.InputError, match="give a list"):
        collection.index({"id": "a", "text": "b"})
    with pytest.raises(phil.InputError, match="not a document"):
        collection.delete({"id": "a"})


@pytest.mark.parametrize("between", [0, 300])
def test_documents_with_one_id_are_reported(collection, caplog, between):
    others = [{"id": str(number), "text": "padding " * 500} for number in range(between)]
    collection.index(
        [*texts(a="first", b="same"), *others, *texts(a="last", b="same")], learn=False
    )
    assert collection.get("a")["text"] == "last"
    assert f"document {between + 3} repeats the id 'a' of document 1" in caplog.text
    assert f"document {between + 4} repeats the id 'b' of document 2" in caplog.text


def test_one_file_may_not_replace_the_documents_of_another(collection, tmp_path):
    for name, title in (("pans", "Pan"), ("copy", "Pan"), ("hats", "Hat")):
        (tmp_path / f"{name}.csv").write_text(f"id,title\n1,{title}\n")
    collection.index(phil.read_documents([tmp_path / "pans.csv", tmp_path / "copy.csv"]))
    with pytest.raises(phil.InputError, match=r"hats\.csv: the id '1' is another .*pans\.csv"):
        collection.index(phil.read_documents([tmp_path / "pans.csv", tmp_path / "hats.csv"]))
    assert collection.get("1")["title"] == "Pan"
