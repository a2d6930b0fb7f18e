"""Belief propagation against enumeration of every state."""

from itertools import product

import numpy as np
import pytest

from phil.arrays import Rows, rows_from
from phil.network.inference import infer, no_counts
from phil.network.model import LEVELS, MIN_SCALE, network_of, prior_of


def network_from(weights, universal=0.002, active=0.03):
    concepts, terminals = weights.shape
    parents, children = weights.nonzero()
    links = rows_from(children, parents, weights[parents, children], terminals + concepts)
    return network_of(
        links, np.full(terminals, universal), prior_of(np.full((concepts, 3), active))
    )


def text_of(terminals):
    return Rows(
        np.array([0, len(terminals)]),
        np.array(terminals, np.uint32),
        np.ones(len(terminals), np.float32),
    )


def enumerated(network, weights, present):
    """Return each concept's probability of being active, and each link's expected firings."""
    scale, has = max(len(present), MIN_SCALE), np.isin(np.arange(network.terminals), present)
    active, fired, mass = np.zeros(len(weights)), np.zeros(weights.shape), 0.0
    for states in product(range(4), repeat=len(weights)):
        rates = scale * LEVELS[list(states), None] * weights
        silent = np.exp(-rates.sum(axis=0) - scale * network.universal)
        chance = np.where(has, 1 - silent, silent).prod()
        chance *= network.prior[np.arange(len(weights)), states].prod()
        active += chance * (np.array(states) > 0)
        fired += chance * has * rates / (1 - silent)
        mass += chance
    return active / mass, fired / mass


def inferred(network, present, *counts):
    beliefs, dense = infer(network, text_of(present), *counts), np.zeros(network.concepts)
    dense[beliefs.columns] = beliefs.values
    return dense


@pytest.mark.parametrize("seed", range(10))
def test_beliefs_and_firings_are_exact_on_a_chain(seed):
    rng, weights = np.random.default_rng(seed), np.zeros((4, 13))
    for concept in range(4):  # neighbours share one terminal, so there is no loop
        weights[concept, 3 * concept : 3 * concept + 4] = rng.uniform(0.03, 0.2, 4)
    network = network_from(weights)
    present = sorted({1, 4, 7, 10, *rng.choice(13, 3).tolist()})
    active, fired = enumerated(network, weights, present)
    counts = no_counts(network)
    assert inferred(network, present, counts) == pytest.approx(active, abs=2e-3)
    links = network.links
    assert counts.fired == pytest.approx(fired[links.columns, links.row_of_each()], abs=5e-3)


def test_beliefs_are_close_on_graphs_with_loops():
    errors = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        weights = rng.uniform(0.02, 0.15, (5, 20)) * (rng.random((5, 20)) < 0.3)
        network, present = network_from(weights), sorted(rng.choice(20, 5, replace=False))
        heard = weights[:, present].any(axis=1)  # the others are never candidates
        error = inferred(network, present) - enumerated(network, weights, present)[0]
        errors += abs(error[heard]).tolist()
    assert np.mean(errors) < 0.02
    assert np.quantile(errors, 0.95) < 0.1


def test_context_explains_an_ambiguous_word_away():
    jaguar, engine, wheel = 0, 1, 2
    network = network_from(np.array([[0.1, 0.1, 0.1, 0, 0], [0.1, 0, 0, 0.1, 0.1]]))
    car, cat = inferred(network, [jaguar])
    assert car == pytest.approx(cat, abs=0.01)
    car_in_context, cat_in_context = inferred(network, [jaguar, engine, wheel])
    assert car_in_context > 0.99
    assert cat_in_context < cat / 3


def test_a_very_long_text_does_not_underflow():
    network = network_from(np.full((1, 5000), 1e-4), universal=1e-7)
    assert inferred(network, range(5000)) == pytest.approx([1])
