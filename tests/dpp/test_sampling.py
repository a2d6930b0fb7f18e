"""The sampler, against the exact distribution."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import phil
from chi_square import assert_follows
from determinants import FORMS, distribution, dpp_of, weights
from phil.dpp import DPP


def drawn(dpp, k, count=5_000):
    rng = np.random.default_rng(0)
    return Counter(tuple(dpp.sample(k, seed=rng).tolist()) for _ in range(count))


def problem():
    rng = np.random.default_rng(1)
    rows = rng.integers(-3, 4, (7, 4)).astype(float)
    rows[-1] = rows[0]
    return rows, rng.uniform(0.1, 0.5, 7)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("k", [None, 1, 2, 4])
def test_samples_follow_the_determinants(form, k):
    rows, quality = problem()
    assert_follows(drawn(dpp_of(form, rows, quality), k), distribution(weights(rows, quality), k))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("k", [None, 3])
def test_conditioned_samples_do_too(form, k):
    rows, quality = problem()
    dpp = dpp_of(form, rows, quality).condition([0], [3])
    assert_follows(drawn(dpp, k), distribution(weights(rows, quality), k, [0], [3]))


@pytest.mark.parametrize("form", FORMS)
def test_items_of_huge_quality_do_not_hide_the_odds_of_the_rest(form):
    rows, quality = problem()
    quality *= [1e150, 1e-150, 1e-150, 1e20, 1e-150, 1e-150, 1e150]
    assert_follows(drawn(dpp_of(form, rows, quality), 3), distribution(weights(rows, quality), 3))


def test_the_check_tells_a_dpp_from_choosing_by_quality_alone():
    rows, quality = problem()
    unrelated = DPP.from_features(np.eye(7), quality * np.linalg.norm(rows, axis=1))
    with pytest.raises(AssertionError):
        assert_follows(
            drawn(unrelated.condition(exclude=[6]), 2),
            distribution(weights(rows, quality), 2, exclude=[6]),
        )


def test_among_many_items_each_is_drawn_at_its_marginal_rate():
    rng = np.random.default_rng(0)
    rows, quality = rng.standard_normal((5_003, 60)), rng.random(5_003)
    scaled = rows * quality[:, None]
    # The sets as large as the rank have the leverages for marginals.
    leverages = (np.linalg.qr(scaled).Q ** 2).sum(axis=1)
    samples = drawn(DPP.from_features(scaled, normalize=False), 60, count=600)
    counts = Counter(item for items in samples.elements() for item in items)
    assert_follows(counts, dict(enumerate(leverages / 60)))


def test_a_large_k_overflows_nothing():
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((300, 300))
    dpp = DPP.from_features(np.vstack([rows, rows]), np.full(600, 1e6))
    assert len(set(dpp.sample(280, seed=0) % 300)) == 280
    assert dpp.marginals(280).sum() == pytest.approx(280)


def test_beyond_the_rank_the_rest_are_drawn_by_quality():
    dpp = DPP.from_features([[1, 0], [0, 1], [0, 1], [0, 1], [0, 1]], [1, 1e9, 1, 2, 0])
    assert_follows(drawn(dpp, 3, 1_000), {(0, 1, 2): 0.2, (0, 1, 3): 0.8})
    assert dpp.sample(5).tolist() == [0, 1, 2, 3, 4]
    assert dpp.condition(exclude=[1]).sample(4).tolist() == [0, 2, 3, 4]


def test_a_seed_repeats_a_sample_and_no_seed_does_not():
    dpp = DPP.from_features(np.random.default_rng(0).standard_normal((1_000, 20)))
    assert dpp.sample(10, seed=3).tolist() == dpp.sample(10, seed=3).tolist()
    assert dpp.sample(10, seed=3).tolist() != dpp.sample(10, seed=4).tolist()
    assert dpp.sample(10).tolist() != dpp.sample(10).tolist()


def test_threads_get_their_seeds_samples_and_leave_blas_as_it_was():
    rows, before = np.random.default_rng(0).standard_normal((1_000, 50)), threadpool_info()
    shared = DPP.from_features(rows)

    def draw(seed):
        return (shared if seed % 2 else DPP.from_features(rows)).sample(10, seed=seed).tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, range(60))) == list(map(draw, range(60)))
    assert all(library in threadpool_info() for library in before)


def test_features_wiped_afterwards_give_an_error_and_no_endless_loop():
    rows = np.random.default_rng(0).standard_normal((100, 5))
    dpp = DPP.from_features(rows)
    dpp.sample(3)
    rows[:] = 0
    with pytest.raises(phil.InputError, match="changed"):
        dpp.sample(3)
