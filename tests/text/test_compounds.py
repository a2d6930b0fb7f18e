"""The lexicon of compounds, and the choice between rival splits."""

import random
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phil
from phil.text.compounds import choose
from samples import subject_text

PRESS, CITY, GEOMETRY = range(3)
PHRASES = {
    PRESS: ["new york times", "editor", "headline", "column"],
    CITY: ["new york", "times square", "broadway", "taxi", "statue of liberty"],
    GEOMETRY: ["square", "triangle", "polygon"],
}


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    rng, documents = random.Random(0), []
    for number in range(800):
        subject = number % 8
        units = subject_text(rng, subject, length=14, vocabulary=60).split()
        units += [phrase for phrase in PHRASES.get(subject, []) if rng.random() < 0.6]
        rng.shuffle(units)
        documents.append({"id": f"{subject}-{number}", "text": " ".join(units)})
    with phil.open(tmp_path_factory.mktemp("city") / "phil.db") as collection:
        collection.index(documents)
        yield collection


def test_the_lexicon_has_the_phrases_and_no_pieces_of_them(city):
    expected = ["new york", "new york times", "statue of liberty", "times square"]
    assert sorted(city.compounds()[:4]) == expected
    assert city.info()["compounds"] <= 5  # of 30,000 pairs of words, one may stick by chance


def test_the_concepts_of_a_text_choose_between_rival_splits(city):
    def split(context):
        return city.compounds(f"New York Times Square {context}")

    assert split("broadway taxi") == ["new york", "times square"]
    assert split("editor headline triangle polygon") == ["new york times"]


def test_a_compound_is_a_terminal_that_raises_its_concept(city):
    best = city.concepts("the Statues of Liberty")[0]
    assert best.words == ["statues of liberty"]
    assert {"statue of liberty", "broadway"} <= set(best.terms)


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "concept"])
def test_a_search_for_one_word_of_a_compound_finds_it(city, mode):
    ids = city.search("liberty", mode=mode).ids
    assert len(ids) == 10
    assert {key.partition("-")[0] for key in ids} == {str(CITY)}


def test_a_compound_does_not_run_from_the_title_into_the_text(city):
    assert city.compounds({"title": "new", "text": "york"}) == []


spans = st.tuples(st.integers(2, 12), st.integers(2, 4), st.integers(-3, 9))


@given(st.lists(spans, max_size=8))
def test_the_split_is_the_best_of_all_that_do_not_overlap(drawn):
    matches = [(stop - length, stop, gain) for stop, length, gain in sorted(drawn)]

    def worth(some):
        return sum(m[2] for m in some) if all(a[1] <= b[0] for a, b in pairwise(some)) else -1

    firsts, stops, gains = np.array(matches, np.int64).reshape(-1, 3).T.copy()
    chosen = [matches[at] for at in np.flatnonzero(choose(firsts, stops, gains.astype(float)))]
    subsets = (some for size in range(len(matches) + 1) for some in combinations(matches, size))
    assert worth(chosen) == max(map(worth, subsets))
