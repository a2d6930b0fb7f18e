from collections import Counter
from itertools import combinations

import pytest

import phil
from chi_square import assert_follows
from samples import on_subjects, subject_of


def test_a_seed_repeats_its_page_and_others_give_others(sample):
    pages = [sample.search("jaguar", 5, sample=True, seed=seed).ids for seed in range(20)]
    assert sample.search_many(["jaguar"], 5, sample=True, seed=7)[0].ids == pages[7]
    assert len({frozenset(page) for page in pages}) > 15


def test_each_meaning_keeps_its_places(collection):
    collection.index(on_subjects((60, 30, 10), prefix="jaguar "))
    greedy = [hit.meaning for hit in collection.search("jaguar").hits]
    seen = set()
    for seed in range(30):
        answer = collection.search("jaguar", sample=True, seed=seed)
        assert [hit.meaning for hit in answer.hits] == greedy
        assert Counter(map(subject_of, answer.ids)).keys() == set("012")
        seen.update(answer.ids)
    assert len(seen) > 70


@pytest.mark.parametrize("query", ["jaguar", "jaguar engine", "the river bank floods", "espresso"])
@pytest.mark.parametrize(("k", "diversity"), [(3, 0.5), (10, 0.1), (7, 1)])
def test_pages_neither_repeat_nor_skip(sample, query, k, diversity):
    every, paged = sample.search(query, 1000, diversity=diversity).ids, []
    for offset in range(0, len(every) + k, k):
        paged += sample.search(query, k, offset=offset, diversity=diversity, sample=True).ids
    assert sorted(paged) == sorted(every)


def test_documents_that_are_as_good_and_as_unlike_are_drawn_evenly(collection):
    colours = ["red", "green", "blue", "pink"]
    collection.index({"id": each, "text": f"wool scarf knit {each}"} for each in colours)
    pages = (collection.search("wool", 2, sample=True, seed=seed).ids for seed in range(300))
    pairs = dict.fromkeys(map(frozenset, combinations(colours, 2)), 1 / 6)
    assert_follows(Counter(map(frozenset, pages)), pairs)


def test_copies_do_not_meet_while_their_meaning_has_other_documents(collection):
    documents = on_subjects((20,), prefix="jaguar ")
    collection.index([*documents, *({**each, "id": each["id"] + "+"} for each in documents)])
    for seed in range(30):
        assert (
            len(
                {
                    key.rstrip("+")
                    for key in collection.search("jaguar", 5, sample=True, seed=seed).ids
                }
            )
            == 5
        )


def test_a_hit_far_ahead_of_the_rest_stays_first(collection):
    collection.index([*on_subjects((40,), prefix="sku7 "), {"id": "sku7", "text": "a kettle"}])
    for seed in range(20):
        assert collection.search("sku7", 2, sample=True, seed=seed).ids[0] == "sku7"


def test_no_hits_and_no_places_are_no_fault(sample):
    assert not sample.search("zzzzqqq xxxyyy", sample=True).ids
    assert not sample.search("jaguar", 0, sample=True).ids


@pytest.mark.parametrize("wrong", [{"diversity": 0}, {"seed": -1}])
def test_what_cannot_be_sampled_is_refused(sample, wrong):
    with pytest.raises(phil.InputError, match=next(iter(wrong))):
        sample.search("jaguar", sample=True, **wrong)
