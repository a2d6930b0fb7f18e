"""The greedy choice, against real determinants."""

import numpy as np
import pytest

from phil.dpp.greedy import Items, choose_in_proportion

GAIN = 25.0


def cosines(rng, size, dimensions):
    vectors = rng.random((size, dimensions)) ** 3
    vectors /= np.linalg.norm(vectors, axis=1)[:, None]
    return (vectors @ vectors.T).astype(np.float32)


def choose(items, likelihoods, k, novelty=0.0):
    return choose_in_proportion(items, likelihoods, 0, k, GAIN, novelty, 0.0).tolist()


def greedily(objective, size, k):
    chosen = [0]
    while len(chosen) < k:
        left = [item for item in range(size) if item not in chosen]
        chosen.append(max(left, key=lambda item: objective([*chosen, item])))
    return chosen


@pytest.mark.parametrize("seed", range(5))
def test_each_step_maximises_the_weighted_log_determinants(seed):
    rng = np.random.default_rng(seed)
    groups, relevance, likelihoods = (
        rng.integers(4, size=30),
        rng.random(30),
        rng.dirichlet([1] * 4),
    )

    def objective(chosen):
        total = 0.0
        for group, likelihood in enumerate(likelihoods):
            roots = np.sqrt([relevance[item] for item in chosen if groups[item] == group])
            total += (
                likelihood
                * np.linalg.slogdet(np.eye(len(roots)) + GAIN * np.outer(roots, roots))[1]
            )
        return total

    items = Items(groups, relevance, relevance, cosines(rng, 30, 40))
    assert choose(items, likelihoods, 12) == greedily(objective, 30, 12)


@pytest.mark.parametrize("seed", range(5))
def test_within_a_group_each_step_maximises_the_determinant(seed):
    rng = np.random.default_rng(seed)
    quality, similarity = rng.random(30), cosines(rng, 30, 40)
    kernel = np.sqrt(np.outer(quality, quality)) * similarity
    items = Items(np.zeros(30, np.int64), np.ones(30), quality, similarity)
    expected = greedily(lambda chosen: np.linalg.det(kernel[np.ix_(chosen, chosen)]), 30, 10)
    assert choose(items, np.ones(1), 10, novelty=1.0) == expected


def test_identical_items_keep_their_shares_and_fill_up_by_quality():
    groups = np.repeat([0, 1, 2], [60, 30, 10])
    similarity = (groups[:, None] == groups).astype(np.float32)
    items = Items(groups, np.ones(100), np.linspace(1, 0.5, 100), similarity)
    order = choose(items, np.array([0.6, 0.3, 0.1]), 1000, novelty=4.0)
    assert np.bincount(groups[order[:10]]).tolist() == [6, 3, 1]
    assert [item for item in order if item < 60] == list(range(60))
    assert sorted(order) == list(range(100))
