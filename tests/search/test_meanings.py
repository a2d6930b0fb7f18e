from collections import Counter

import pytest

from samples import on_subjects, sample_documents, subject_of, texts

AMBIGUOUS = {
    "jaguar": {"cars", "cats", "football"},
    "mercury": {"space", "chemistry", "myth"},
    "crane": {"birds", "building"},
    "bank": {"money", "rivers"},
    "python": {"programming", "snakes"},
    "java": {"programming", "coffee", "indonesia"},
    "bat": {"ballgames", "caves"},
}


def shown(answer):
    return Counter(map(subject_of, answer.ids))


@pytest.mark.parametrize(("word", "subjects"), AMBIGUOUS.items())
def test_each_meaning_is_found_named_and_shown_in_proportion(sample, word, subjects):
    answer = sample.search(word)
    pairs = {(subject_of(hit.id), hit.meaning) for hit in answer.hits}
    assert {subject for subject, _ in pairs} == subjects
    assert len(pairs) == len(answer.meanings) == len(subjects)
    assert sum(meaning.likelihood for meaning in answer.meanings) == pytest.approx(1)
    for subject, number in pairs:
        meaning = answer.meanings[number]
        assert abs(shown(answer)[subject] - 10 * meaning.likelihood) <= 1
        about = " ".join(
            str(each) for each in sample_documents() if subject_of(each["id"]) == subject
        )
        assert all(part in about.lower() and part != word for part in meaning.label.split(", "))


@pytest.mark.parametrize(
    "query", ["espresso", "quarterback", "jaguar engine", "mercury orbit planet"]
)
def test_a_clear_query_has_one_meaning(sample, query):
    assert len(sample.search(query).meanings) == 1


@pytest.mark.parametrize("learn", [True, False])
@pytest.mark.parametrize("sizes", [(30, 15, 5), (60, 30, 10), (600, 300, 100)])
def test_shares_of_60_30_10_get_6_3_1(collection, sizes, learn):
    collection.index(on_subjects(sizes, prefix="jaguar "), learn=learn)
    counts = shown(collection.search("jaguar"))
    assert [counts[subject] for subject in "012"] == pytest.approx([6, 3, 1], abs=1)
    assert counts["2"]


def test_a_meaning_with_longer_texts_keeps_its_share(collection):
    documents = on_subjects((300, 150, 50), prefix="jaguar ")
    for document in documents[:300]:
        document["text"] += document["text"].removeprefix("jaguar")
    collection.index(documents)
    assert not shown(collection.search("jaguar", 100, mode="keyword"))["0"]
    counts = shown(collection.search("jaguar"))
    assert [counts[subject] for subject in "012"] == pytest.approx([6, 3, 1], abs=1)


def test_boilerplate_does_not_join_meanings(collection):
    banner = "Welcome to our site: sign in, read news, contact staff, accept cookies. Jaguar "
    collection.index([*on_subjects((60, 30, 10), prefix=banner), *on_subjects([0] * 3 + [50] * 6)])
    likelihoods = [each.likelihood for each in collection.search("jaguar").meanings]
    assert likelihoods == pytest.approx([0.6, 0.3, 0.1], abs=0.05)


def test_the_likeliest_meaning_leads_unless_another_has_the_exact_title_or_id(collection):
    documents = on_subjects((60, 30, 10), prefix="jaguar ")
    collection.index(documents)
    assert collection.search("jaguar").hits[0].meaning == 0
    collection.index([{**documents[-1], "title": "Jaguar"}])
    assert collection.search("jaguar").ids[0] == documents[-1]["id"]
    collection.index([{"id": "jaguar", "text": "unrelated"}])
    answer = collection.search("jaguar")
    assert answer.ids[0] == "jaguar"
    assert {"0", "1", "2"} <= shown(answer).keys()


def test_the_knob_runs_from_score_order_to_even_shares(collection):
    collection.index(on_subjects((80, 10, 10), prefix="jaguar "))
    by_score, slight = (collection.search("jaguar", diversity=each) for each in (0, 0.001))
    scores = [hit.score for hit in by_score.hits]
    assert scores == sorted(scores, reverse=True)
    assert (by_score.meanings, by_score.hits[0].meaning) == ([], None)
    assert [hit.score for hit in slight.hits] == pytest.approx(scores, abs=0.01)
    assert shown(collection.search("jaguar"))["0"] in (7, 8)
    assert shown(collection.search("jaguar", diversity=1))["0"] <= 5


def test_copies_give_way_within_a_meaning(collection):
    documents = on_subjects([20], prefix="jaguar ")
    copies = [{"id": f"copy-{n}", "text": "jaguar " + documents[0]["text"]} for n in range(8)]
    collection.index(documents + copies)
    assert shown(collection.search("jaguar", 5, diversity=0))["copy"] == 5
    assert shown(collection.search("jaguar", 5))["copy"] == 1


def test_a_label_is_made_of_words_that_were_written(collection):
    collection.index(texts(a="pump six-cylinder 1999", b="pump six-cylinder 1999"))
    assert set(collection.search("pump").meanings[0].label.split(", ")) == {"six", "cylinder"}


def test_a_concept_that_the_query_word_raises_does_not_join_its_meanings(collection):
    """The two small subjects are too rare for concepts, so "jaguar" alone decides their vectors."""
    rare = [
        {"id": f"{name}-{number}", "text": f"jaguar {words[number % 3]} {words[(number + 1) % 3]}"}
        for name, words in {"cat": ["prey", "fur", "cub"], "team": ["coach", "fans", "win"]}.items()
        for number in range(3)
    ]
    collection.index([*on_subjects([14], prefix="jaguar "), *on_subjects([0] + [30] * 20), *rare])
    hits = collection.search("jaguar", 20).hits
    assert (
        len({hit.meaning for hit in hits})
        == len({(subject_of(h.id), h.meaning) for h in hits})
        == 3
    )


def test_labels_of_texts_that_have_little_but_the_query(collection):
    collection.index(texts(a="pump 11", b="pump 22", c="valve", d="Valves!"))
    assert sorted(each.label for each in collection.search("pump").meanings) == ["11", "22"]
    assert [each.label for each in collection.search("valve").meanings] == ["valve"]
