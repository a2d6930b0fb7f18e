"""Users who get in each other's way at the worst moments. benchmarks/concurrency.py is the soak."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import phil
from adverts import ad, shown
from phil.index.files import Folder
from phil.store.networks import last_learned
from phil.upkeep.keeper import Keeper
from samples import on_subjects, texts


def once(action):
    """Return a function that does something the first time that it is called."""
    pending = [action]
    return lambda: pending and pending.pop()()


def holders(collection, word):
    return set(collection.search(word, 1000, mode="keyword", diversity=0).ids)


def test_threads_see_their_own_writes_and_whole_ones_of_others(on_each):
    def work(name):
        for version in map(str, range(6)):
            on_each.index({"id": name + n, "title": version, "text": "item"} for n in "123")
            titles = {hit.id: hit.title for hit in on_each.search("item", 99)}
            assert titles[name + "1"] == version
            assert all(titles[key[0] + n] == titles[key] for key in titles for n in "123")
            on_each.ads.import_([ad(name, f"Running shoes {version}")])
            slate = on_each.ads.match("running shoes", auction=False)
            assert {each.id: each.title for each in slate}[name].endswith(version)

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(work, "abc"))


def test_a_slow_look_at_the_store_does_not_hide_a_write_that_overtook_it(store, monkeypatch):
    is_looking, is_written, catch_up = Event(), Event(), Keeper._catch_up

    def slowly(*arguments):
        found = catch_up(*arguments)
        is_looking.set()
        assert is_written.wait(30)
        return found

    monkeypatch.setattr(Keeper, "_catch_up", slowly)
    with phil.open(store) as collection, ThreadPoolExecutor(1) as thread:
        collection.index(texts(a="kettle"), learn=False)
        early = thread.submit(holders, collection, "kettle")
        assert is_looking.wait(30)
        collection.index(texts(b="kettle"), learn=False)
        is_written.set()
        assert early.result() == {"a"}
        assert holders(collection, "kettle") == {"a", "b"}


def test_a_file_that_is_merged_away_while_it_is_opened_is_not_rebuilt(store, monkeypatch):
    stages, load = [], Folder.load
    with phil.open(store) as writer:
        writer.index(texts(a="kettle"))
        merge = once(lambda: writer.index(texts(b="kettle")))
        monkeypatch.setattr(Folder, "load", lambda *a, **k: (merge(), load(*a, **k))[1])
        with phil.open(store, progress=lambda stage, *_: stages.append(stage)) as reader:
            assert holders(reader, "kettle") == {"a", "b"}
    assert stages == []


def test_a_slow_learner_does_not_replace_a_newer_network(store):
    documents = on_subjects([20] * 4)
    with phil.open(store) as quick:
        quick.index(documents[:40], learn=False)
        for learn, more in (
            (lambda slow: slow.index([]), documents[40:60]),
            (lambda slow: slow.learn(), documents[60:]),
        ):
            overtake = once(lambda more=more: (quick.index(more, learn=False), quick.learn()))
            with phil.open(store, progress=lambda *_, step=overtake: step()) as slow:
                learn(slow)
            with quick._keeper.reading() as ledger:
                assert last_learned(ledger).documents == documents.index(more[-1]) + 1


def test_another_writer_of_ads_is_soon_seen(store):
    with phil.open(store) as writer, phil.open(store) as reader:
        writer.ads.import_([ad("a")])
        assert shown(reader, "running shoes") == ["a"]
        writer.ads.import_([ad("a", status="paused"), ad("b")])
        time.sleep(0.11)
        assert shown(reader, "running shoes") == ["b"]


def test_a_closed_collection_opens_again_and_its_answers_last(on_each):
    on_each.index(texts(a="kettle"))
    answer = on_each.search("kettle")
    on_each.close()
    on_each.index(texts(a="teapot", b="kettle"))
    assert holders(on_each, "kettle") == {"b"}
    assert answer.hits[0].snippet == "kettle"
