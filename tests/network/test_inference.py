"""Belief propagation against enumeration of every state."""

from itertools import product

import numpy as np
import pytest

from likelihood import log_likelihoods
from networks import dense, network_from, rows_of
from phil.network.inference import expect, infer
from phil.network.model import LEVELS, MIN_SCALE


def text_of(network, present):
    return rows_of([np.isin(np.arange(network.terminals), present)])


def enumerated(network, present):
    """Return each concept's belief, each link's expected firings, and the text's probability."""
    weights = dense(network.links, network.concepts).T
    scale, terminals = max(len(present), MIN_SCALE), network.terminals
    scales = np.append(np.full(terminals, scale), np.full(network.concepts, MIN_SCALE))
    unprompted = np.append(scale * network.universal, -np.log(network.prior[:, 0]))
    active, fired, mass = np.zeros(len(weights)), np.zeros(weights.shape), 0.0
    for states in map(np.array, product(range(4), repeat=len(weights))):
        on = np.append(np.isin(np.arange(terminals), present), states > 0)
        rates = scales * LEVELS[states, None] * weights
        silent = np.exp(-rates.sum(axis=0) - unprompted)
        chance = np.where(on, 1 - silent, silent).prod()
        chance *= network.level_shares[states > 0, states[states > 0] - 1].prod()
        active += chance * (states > 0)
        fired += chance * on * rates / (1 - silent)
        mass += chance
    return active / mass, fired[network.links.columns, network.links.row_of_each()] / mass, mass


def inferred(network, present):
    return dense(infer(network, text_of(network, present)), network.concepts)[0]


def tree(rng):
    """Concept 0 is above 1 and 2, and 1 is above 3 and 4. Each has three terminals of its own."""
    weights, between = np.kron(np.eye(5), np.ones(3)) * rng.uniform(0.03, 0.2, 15), np.zeros((5, 5))
    between[[0, 0, 1, 1], [1, 2, 3, 4]] = rng.uniform(0.05, 0.3, 4)
    return network_from(weights, between, universal=0.01)


def assert_exact(network, present):
    active, fired, _ = enumerated(network, present)
    assert inferred(network, present) == pytest.approx(active, abs=0.01)
    assert expect(network, text_of(network, present))[2].fired == pytest.approx(fired, abs=0.02)


@pytest.mark.parametrize("seed", range(10))
def test_beliefs_and_firings_are_exact_on_a_chain(seed):
    rng, weights = np.random.default_rng(seed), np.zeros((4, 13))
    for concept in range(4):  # neighbours share one terminal, so there is no loop
        weights[concept, 3 * concept : 3 * concept + 4] = rng.uniform(0.03, 0.2, 4)
    assert_exact(network_from(weights), sorted({1, 4, 7, 10, *rng.choice(13, 3).tolist()}))


@pytest.mark.parametrize("seed", range(10))
def test_beliefs_and_firings_are_exact_on_a_tree_of_concepts(seed):
    rng = np.random.default_rng(seed)
    assert_exact(tree(rng), sorted({6, 9, 12, *rng.choice(15, 2).tolist()}))


def test_beliefs_are_close_on_graphs_with_loops():
    errors = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        weights = rng.uniform(0.02, 0.15, (5, 20)) * (rng.random((5, 20)) < 0.3)
        between = np.triu(rng.uniform(0.02, 0.15, (5, 5)) * (rng.random((5, 5)) < 0.3), 1)
        network, present = network_from(weights, between), sorted(rng.choice(20, 5, replace=False))
        heard = weights[:, present].any(axis=1)  # the others are taken to be off
        errors += abs(inferred(network, present) - enumerated(network, present)[0])[heard].tolist()
    assert np.mean(errors) < 0.03
    assert np.quantile(errors, 0.95) < 0.12


def test_context_explains_an_ambiguous_word_away():
    jaguar, engine, wheel = 0, 1, 2
    network = network_from(np.array([[0.1, 0.1, 0.1, 0, 0], [0.1, 0, 0, 0.1, 0.1]]))
    car, cat = inferred(network, [jaguar])
    assert car == pytest.approx(cat, abs=0.01)
    car_in_context, cat_in_context = inferred(network, [jaguar, engine, wheel])
    assert car_in_context > 0.99
    assert cat_in_context < cat / 3


def test_messages_go_up_to_a_parent_and_down_to_its_other_children():
    (sport, skiing, tennis, law), (slalom, racket, court) = range(4), range(3)
    weights, between = np.zeros((4, 3)), np.zeros((4, 4))
    weights[[skiing, tennis, tennis, law], [slalom, racket, court, court]] = 0.1
    between[sport, [skiing, tennis]] = 0.1
    network = network_from(weights, between, 0.0005, active=[0.01, 0.0002, 0.0002, 0.01])
    assert inferred(network, [slalom])[[skiing, sport]].min() > 0.4 > 10 * network.chance[sport]
    alone, beside_slalom = inferred(network, [court]), inferred(network, [slalom, court])
    assert alone[law] > alone[tennis]
    assert beside_slalom[tennis] > beside_slalom[law]


def test_a_very_long_text_does_not_underflow():
    network = network_from(np.full((1, 5000), 1e-4), universal=1e-7)
    assert inferred(network, range(5000)) == pytest.approx([1])


def test_a_text_with_no_terminals_raises_nothing():
    assert not inferred(tree(np.random.default_rng(0)), []).any()


def test_the_benchmarks_estimate_of_likelihood_is_right():
    network, present = tree(np.random.default_rng(0)), [0, 6, 7, 9, 12]
    (estimate,) = log_likelihoods(network, text_of(network, present))
    assert estimate == pytest.approx(np.log(enumerated(network, present)[2]), abs=0.1)
