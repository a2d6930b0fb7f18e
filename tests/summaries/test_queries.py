from itertools import groupby

import pytest

import phil
from samples import subject_of, texts


def test_each_meaning_has_a_sentence_and_its_sentences_are_together(sample):
    short = sample.summarize("jaguar", sentences=3)
    assert {subject_of(each.source) for each in short} == {"cars", "cats", "football"}
    assert all("jaguar" in each.text.lower() for each in short)
    subjects = [subject_of(each.source) for each in sample.summarize("jaguar", sentences=8)]
    assert len(subjects) == 8 and len(list(groupby(subjects))) == 3


def test_sentences_are_from_the_first_hits(sample):
    summary, ids = sample.summarize("jaguar", 2, words=1_000), sample.search("jaguar", 2).ids
    assert {each.source for each in summary} == set(ids)
    assert all(each.text in sample.get([each.source])[0]["text"] for each in summary)


def test_the_sentence_that_answers_is_favoured(collection):
    sentences = [
        "The museum opened in a former mill.",
        "Tickets are sold at the north gate.",
        "Parking is free behind the chapel.",
    ]
    collection.index(texts(guide=" ".join(sentences)))
    for query, sentence in zip(("mill", "ticket", "is there parking"), sentences, strict=True):
        assert collection.summarize(query, sentences=1).text == sentence


def test_a_misspelled_word_stands_for_its_correction(sample, caplog):
    assert sample.summarize("jagaur") == sample.summarize("jaguar")
    assert "summary for 'jaguar'" in caplog.text


@pytest.mark.parametrize(("query", "k"), [("zzzzqqqq", 10), ("", 10), ("jaguar", 0)])
def test_no_hits(sample, caplog, query, k):
    assert sample.summarize(query, k).sentences == []
    assert "no hits" in caplog.text


def test_a_wrong_budget_is_refused_even_with_no_hits(sample):
    with pytest.raises(phil.InputError, match="words must be"):
        sample.summarize("zzzzqqqq", words=0)


def test_a_fact_that_hits_retell_is_said_once(collection):
    collection.index(
        texts(
            a="Ecuador today suspended crude oil exports after an earthquake damaged pumps.",
            b="Ecuador was forced to suspend oil exports for months, as an earthquake did damage.",
            c="Nigeria will lend Ecuador oil until the earthquake is paid for.",
        )
    )
    sources = {each.source for each in collection.summarize("ecuador earthquake oil")}
    assert sources in ({"a", "c"}, {"b", "c"})


def test_a_weak_hit_gives_only_what_is_about_the_query(collection):
    digest = " ".join(f"Envoys met in room {number} about trade." for number in range(40))
    collection.index(
        texts(a="The Zeebrugge ferry sank off Zeebrugge.", b=f"A ferry was raised. {digest}")
    )
    assert "Envoys" not in collection.summarize("zeebrugge ferry").text
