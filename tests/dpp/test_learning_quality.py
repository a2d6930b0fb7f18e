"""Learned weights, against the weights that made the sets and the likelihood by enumeration."""

import numpy as np
import pytest

import phil
from determinants import distribution, weights
from phil.dpp import DPP, learn_quality

TRUE = np.array([0.8, -0.5, -0.7])


def examples(count, sets, k=None, size=40):
    rng = np.random.default_rng(0)
    for _ in range(count):
        rows, attributes = rng.standard_normal((size, 12)), rng.standard_normal((size, 3))
        attributes[:, 2] = 1
        dpp = DPP.from_features(rows)
        true = dpp.reweighted(log_quality=attributes @ TRUE)
        yield dpp, attributes, [true.sample(k, seed=rng) for _ in range(sets)]


@pytest.mark.parametrize(("count", "sets"), [(1, 600), (60, 10)])
def test_the_weights_that_made_the_sets_are_found(count, sets):
    assert learn_quality(examples(count, sets)) == pytest.approx(TRUE, abs=0.06)


def test_sets_of_a_fixed_size_tell_all_but_the_constant():
    found = learn_quality(examples(10, 80, k=4), fixed_size=True)
    assert found[:2] == pytest.approx(TRUE[:2], abs=0.06)


def test_the_attributes_units_do_not_matter():
    given, units = list(examples(3, 20)), np.array([1e6, 1e-6, 1])
    scaled = [(dpp, attributes * units, sets) for dpp, attributes, sets in given]
    assert learn_quality(scaled) * units == pytest.approx(learn_quality(given), abs=1e-4)


@pytest.mark.parametrize("fixed_size", [False, True])
def test_an_offset_such_as_a_timestamps_does_not_matter(fixed_size, caplog):
    given = list(examples(3, 20))
    shifted = [(dpp, np.add(attributes, [1e8, 0, 0]), sets) for dpp, attributes, sets in given]
    plain, found = (learn_quality(each, fixed_size=fixed_size) for each in (given, shifted))
    assert found[:2] == pytest.approx(plain[:2], abs=1e-4)
    assert not caplog.text


@pytest.mark.parametrize("log_quality", [-500, -14, 20, 500])
def test_a_constant_makes_up_for_tiny_or_huge_qualities(log_quality):
    [(dpp, attributes, sets)] = examples(1, 30)
    scaled = dpp.reweighted(log_quality=np.full(len(dpp), log_quality))
    expected = learn_quality([(dpp, attributes, sets)]) - [0, 0, log_quality]
    assert learn_quality([(scaled, attributes, sets)]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("penalty", [0, 3])
def test_no_nearby_weights_are_likelier(penalty):
    rng = np.random.default_rng(0)
    rows, attributes = rng.standard_normal((5, 4)), rng.standard_normal((5, 2))
    sets = [(0, 1), (1,), (), (1, 2, 4), (3,)]

    def likelihood(point):
        chances = distribution(weights(rows, np.exp(attributes @ point)))
        return sum(np.log(chances[each]) for each in sets) - penalty * point @ point / 2

    dpp = DPP.from_features(rows, normalize=False)
    found = learn_quality([(dpp, attributes, sets)], penalty=penalty)
    for step in 1e-3 * np.vstack([np.eye(2), -np.eye(2)]):
        assert likelihood(found + step) < likelihood(found)


def test_sets_that_an_attribute_tells_perfectly_give_finite_weights_and_a_warning(caplog):
    dpp, attributes = DPP.from_features(np.eye(4)), np.array([[1.0], [1], [-1], [-1]])
    found = learn_quality([(dpp, attributes, [[0, 1]])])
    assert np.isfinite(found).all()
    assert dpp.reweighted(log_quality=attributes @ found).probability([0, 1]) > 0.999
    assert "penalty" in caplog.text


TWINS, ONES = DPP.from_features([[1, 0], [1, 0]]), np.ones((2, 1))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "at least one"),
        ([(TWINS, ONES)], "example 0 must be"),
        ([(TWINS, ONES, [[0]]), (TWINS, ONES, [[0, 1]])], r"example 1's set \[0, 1\]"),
        ([(TWINS, ONES, [0, 1])], "each set of example 0 must be a list"),
        ([(TWINS, ONES[:1], [[0]])], "1 rows, for 2 items"),
        ([(TWINS, ONES * np.nan, [[0]])], "is nan"),
        ([(TWINS, ONES, [[0]]), (TWINS, np.eye(2), [[0]])], "different numbers"),
    ],
)
def test_bad_examples_are_named(given, message):
    with pytest.raises(phil.InputError, match=message):
        learn_quality(given)
