"""Generated texts against the exact probabilities."""

from itertools import product

import numpy as np
import pytest

from networks import dense, network_from
from phil.network.generation import Sampler
from phil.network.model import LEVELS, MIN_SCALE

SCALE, DRAWS = 7, 8000


@pytest.fixture(scope="module")
def network():
    rng, between = np.random.default_rng(0), np.zeros((4, 4))
    between[[0, 0, 1, 2], [1, 2, 3, 3]] = 0.15  # a diamond
    weights = rng.uniform(0.02, 0.1, (4, 8)) * (rng.random((4, 8)) < 0.5)
    return network_from(weights, between, universal=0.01, active=0.05)


def exact_pairs(network):
    """Return the probability that each two nodes both fire. The diagonal has each one's own."""
    weights, pairs = dense(network.links, network.concepts).T, 0
    for states in map(np.array, product(range(4), repeat=network.concepts)):
        rates = LEVELS[states] @ weights
        off = network.prior[:, 0] * np.exp(-MIN_SCALE * rates[network.terminals :])
        chance = np.where(
            states, (1 - off) * network.level_shares[range(4), states - 1], off
        ).prod()
        fires = -np.expm1(-SCALE * (rates[: network.terminals] + network.universal))
        fires = np.append(fires, states > 0)
        pairs += chance * (np.outer(fires, fires) + np.diag(fires - fires**2))
    return pairs


def test_nodes_and_pairs_of_nodes_fire_as_often_as_the_model_says(network):
    sampler, fired = Sampler(network, np.random.default_rng(1)), np.zeros((DRAWS, 12))
    for row in fired:
        terminals, concepts = sampler.text(SCALE)
        row[[*terminals, *(network.terminals + each for each in concepts)]] = 1
    exact = exact_pairs(network)
    deviations = (fired.T @ fired / DRAWS - exact) / np.sqrt(exact * (1 - exact) / DRAWS)
    assert abs(deviations).max() < 4
    assert network.chance[:3] == pytest.approx(exact.diagonal()[8:11])  # the last has two parents


def test_scales_follow_the_learned_lengths(network):
    sampler = Sampler(network, np.random.default_rng(2))
    logs = np.log([sampler.scale() for _ in range(DRAWS)])
    assert [logs.mean(), logs.std()] == pytest.approx(network.lengths, abs=0.02)


def test_from_a_concept_only_what_is_below_it_fires(network):
    sampler, weights = Sampler(network, np.random.default_rng(3)), dense(network.links, 4)
    texts, concepts = zip(*(sampler.text(SCALE, start=1) for _ in range(500)), strict=True)
    assert set(map(tuple, concepts)) == {(1,), (1, 3)}
    assert set(np.concatenate(texts)) == set(np.flatnonzero(weights[:8, [1, 3]].any(axis=1)))
