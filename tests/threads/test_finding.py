import random
from datetime import timedelta

import pytest

from phil.errors import InputError
from reports import PROSE, SUBJECTS, TEMPLATES, filler, prose, updates
from samples import subject_of
from stories import START, stories, story, strays


def ids_of(threads):
    return [thread.documents for thread in threads]


def subjects_of(threads):
    return sorted("+".join(sorted(set(map(subject_of, each)))) for each in ids_of(threads))


@pytest.mark.parametrize("learn", [True, False])
def test_each_story_gets_a_thread_however_large_the_others(collection, learn):
    documents = stories(90, 12, 9, 6, step=timedelta(hours=15)) + strays(150)
    collection.index(documents, learn)
    threads, by_id = collection.threads("date", 4, length=6), {d["id"]: d for d in documents}
    assert subjects_of(threads) == ["0", "1", "2", "3"]
    for thread in threads:
        members = [by_id[key] for key in thread.documents]
        assert thread.dates == [each["date"] for each in members] == sorted(set(thread.dates))
        assert thread.titles == [each["title"] for each in members]
        own = {
            word
            for each in story(int(subject_of(members[0]["id"])), 90)
            for word in each["title"].split()
        }
        assert set(thread.label.split(", ")) <= own


def test_no_document_is_in_two_threads(collection):
    collection.index(stories(60, 60), learn=False)
    keys = [key for each in ids_of(collection.threads("date", 24, length=3)) for key in each]
    assert len(keys) == len(set(keys)) == 72


def test_strays_make_no_thread_and_the_shortfall_is_told(collection, caplog):
    collection.index(stories(8, 8) + strays(300))
    assert subjects_of(collection.threads("date")) == ["0", "1"]
    assert "only 2 of 10 threads" in caplog.text
    for length in (9, 10**9):
        assert collection.threads("date", length=length) == []
    assert "found no threads" in caplog.text


def test_copies_and_corrections_are_left_out(collection):
    originals = stories(6, 6)
    copies = [
        each
        | {
            "id": f"copy-{day}{each['id']}",
            "text": f"{each['text']} {note}",
            "date": f"2021-04-{day}",
        }
        for each in originals
        for day, note in ((10, ""), (20, "corrected"), (30, "repeats 30"))
    ]
    collection.index(originals + copies)
    assert subjects_of(collection.threads("date", 2, length=4)) == ["0", "1"]


@pytest.mark.parametrize("learn", [True, False])
@pytest.mark.parametrize("length", [5, 6])
def test_a_story_is_followed_across_reports_that_share_no_word(collection, learn, length):
    collection.index(prose(), learn)
    for seed in range(3):
        assert subjects_of(collection.threads("date", 3, length=length, seed=seed)) == sorted(PROSE)


def test_reprints_neither_hide_a_story_nor_pad_it(collection):
    reprints = [
        each | {"id": f"{each['id']}-again", "date": each["date"].replace("T00", "T09")}
        for each in prose()
    ]
    collection.index(prose() + reprints)
    threads = collection.threads("date", 3, length=5)
    assert subjects_of(threads) == sorted(PROSE)
    assert all(len(set(thread.titles)) == 5 for thread in threads)


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize(("size", "others"), [(8, 0), (8, 100), (30, 60)])
def test_updates_from_a_template_are_stories_and_beat_filler(collection, template, size, others):
    collection.index(updates(template, size) + filler(others, days=7 * size))
    for length in (3, 8):
        assert subjects_of(collection.threads("date", 4, length=length)) == sorted(SUBJECTS)


def test_stories_from_one_template_are_not_joined(collection):
    collection.index(updates("weekly", 8))
    assert collection.threads("date", length=9) == []
    assert subjects_of(collection.threads("date", length=3)) == sorted([*SUBJECTS] * 2)


def test_small_stories_come_before_a_crowd_of_notices(collection):
    rng, deeds = random.Random(0), ["completes sale of unit", "sets payout", "names new chief"]
    notices = [
        each
        | {
            "text": f"{each['text'][:40]} Inc {rng.choice(deeds)}. The company said that terms "
            f"were {rng.randrange(99)} cts a share, against {rng.randrange(99)} cts."
        }
        for each in strays(100)
    ]
    collection.index(prose() + notices)
    assert subjects_of(collection.threads("date", 3, length=6)) == sorted(PROSE)


def test_labels_have_names_and_no_filler(collection):
    collection.index(prose())
    labels = [each.label.split(", ") for each in collection.threads("date", 3, length=6)]
    assert sorted(label[0] for label in labels) == ["corran", "norvale", "selwick"]
    assert not {"said", "seen"} & {word for label in labels for word in label}


@pytest.mark.parametrize(
    ("k", "length", "ending"),
    [
        (2, 12, "no threads of 12 related documents among the 16 with a date; --length 8 gives 2"),
        (3, 8, "the 16 with a date are too few for more; --length 4 gives 3"),
    ],
)
def test_the_shortfall_names_a_length_that_gives_more(collection, caplog, k, length, ending):
    collection.index(stories(8, 8))
    collection.threads("date", k, length=length)
    assert caplog.messages[-1].endswith(ending)


def test_the_shortfall_names_no_length_if_none_helps(collection, caplog):
    texts = ["Etna erupts", "Shares fall", "Dockers strike", "Whale swims free"]
    collection.index({"id": n, "text": text, "year": 2001 + n} for n, text in enumerate(texts))
    collection.threads("year", length=3)
    assert caplog.messages[-1].endswith("among the 4 with a date")


def test_copies_of_one_date_are_no_story(collection):
    collection.index({"id": n, "text": "Etna erupts at dawn", "year": 2001} for n in range(30))
    assert collection.threads("year", length=2) == []


def test_a_story_that_moves_on_beats_a_flurry(collection):
    flurry = story(0, 40, step=timedelta(minutes=1))
    collection.index(flurry + story(1, 8) + strays(60, days=24), learn=False)
    assert subjects_of(collection.threads("date", 1)) == ["1"]


def test_a_story_beats_notices(collection):
    rng = random.Random(0)
    notices = [
        {
            "id": f"notice-{number}",
            "title": f"{each['title']} sets quarterly dividend",
            "text": f"Qtly div {number} cts vs {rng.randrange(99)} cts prior. Pay April {number}",
            "date": each["date"],
        }
        for number, each in enumerate(story(5, 60, step=timedelta(hours=9)))
    ]
    collection.index(notices + story(1, 8) + strays(60, days=24), learn=False)
    assert subjects_of(collection.threads("date", 1)) == ["1"]


@pytest.mark.parametrize("step", [timedelta(0), timedelta(seconds=1), timedelta(days=2_000)])
def test_any_span_of_time(collection, step):
    collection.index(stories(8, 8, 8, step=step), learn=False)
    assert subjects_of(collection.threads("date", 3)) == ["0", "1", "2"]


@pytest.mark.parametrize("texts", [["alone"], [""] * 3, ["12 34", "56 78", "the"]])
def test_collections_with_no_story(collection, texts):
    collection.index(
        {"id": number, "text": text, "date": (START + timedelta(number)).isoformat()}
        for number, text in enumerate(texts)
    )
    assert collection.threads("date", length=2) == []


def test_three_documents_and_a_text_for_a_title(collection):
    texts = ["Etna  erupts\nat dawn", "Lava from Etna reaches a village", "Shares fall"]
    collection.index({"id": n, "text": text, "year": 2001 + n} for n, text in enumerate(texts))
    (thread,) = collection.threads("year", length=2)
    assert thread.titles == ["Etna erupts at dawn", texts[1]]
    assert thread.dates == ["2001", "2002"]
    assert thread.label.startswith("etna")


def test_the_seed_matters_and_the_stores_layout_does_not(collection, monkeypatch):
    documents = stories(40, 40, 40, step=timedelta(0)) + strays(1_100)
    collection.index(documents)
    monkeypatch.setenv("PHIL_THREADS", "1")
    expected = collection.threads("date", 3, seed=1)
    monkeypatch.setenv("PHIL_THREADS", "3")
    collection.delete([each["id"] for each in documents[:700]])
    for part in (documents[699:50:-1], story(7, 9), documents[50::-1]):
        collection.index(part, learn=False)
    collection.delete([each["id"] for each in story(7, 9)])
    assert collection.threads("date", 3, seed=1) == expected
    assert collection.threads("date", 3, seed=2) != expected


@pytest.mark.parametrize(
    "options", [{"k": -1}, {"length": 1}, {"seed": 0.5}, {"date_order": "ydm"}]
)
def test_bad_options(collection, options):
    collection.index(stories(3), learn=False)
    with pytest.raises(InputError, match="must be"):
        collection.threads("date", **options)
