from collections import Counter

import pytest

import phil
from samples import on_subjects, sample_documents, subject_of

JAGUARS = [each for each in sample_documents() if "jaguar" in str(each).lower()]


def test_a_list_sorted_by_meaning_is_dealt_out():
    assert {subject_of(each["id"]) for each in JAGUARS[:10]} == {"cars"}
    answer = phil.rerank("jaguar", JAGUARS)
    assert answer.ids[0] == JAGUARS[0]["id"]
    assert {subject_of(key) for key in answer.ids[:5]} == {"cars", "cats", "football"}


def test_a_specific_query_keeps_its_best_results():
    answer = phil.rerank("how fast was the jaguar e-type sports car", JAGUARS, 5)
    assert {subject_of(key) for key in answer.ids} == {"cars"}


@pytest.mark.parametrize("scale", [1, -1, 1e-6])
def test_scores_on_any_scale_are_used_and_returned(scale):
    scored = [{**each, "score": scale * (100 - rank / 100)} for rank, each in enumerate(JAGUARS)]
    scored[-1]["score"] = 0  # beside this, all the others are about as good
    hits = phil.rerank("how fast was the jaguar e-type sports car", scored, 5).hits
    assert len({subject_of(hit.id) for hit in hits}) == 3
    assert (hits[0].score, hits[0].fields) == (scale * 100, {})


@pytest.mark.parametrize("count", [0, 1, 2, 1200])
def test_every_candidate_comes_back_once(count):
    candidates = on_subjects([count])
    ids = [each["id"] for each in candidates]
    assert Counter(phil.rerank("x", candidates * 2, 5000).ids) == Counter(ids)
    assert phil.rerank("x", candidates, 5000, diversity=0).ids == ids


def test_a_collection_fills_in_bare_ids(sample):
    answer = sample.rerank("jaguar", [{"id": each["id"]} for each in JAGUARS])
    assert len(answer.meanings) == 3
    assert answer.hits[0].title == JAGUARS[0]["title"]


def test_a_bad_candidate_is_named():
    with pytest.raises(phil.InputError, match='candidate 2: it has no "id"'):
        phil.rerank("x", [{"id": "a"}, {"text": "b"}])
