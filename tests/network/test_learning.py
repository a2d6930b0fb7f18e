"""Learning recovers a network that generated the texts."""

from functools import cache

import numpy as np
import pytest

from flat import without_hierarchy
from likelihood import log_likelihoods
from networks import Planted, dense, rows_of
from phil.network.inference import infer
from phil.network.learning import learn

CONCEPTS, TERMINALS = 8, 200
KINDS = ["own words", "wordless", "one path"]


def learned(present, concepts, seed=0):
    return learn(rows_of(present), np.ones(present.shape[1], bool), concepts, seed)


@pytest.fixture(scope="module")
def flat():
    """Return weights in which neighbouring concepts share terminals, and texts drawn from them."""
    rng, weights = np.random.default_rng(0), np.zeros((CONCEPTS, TERMINALS))
    for concept in range(CONCEPTS):
        weights[concept, 18 * concept : 18 * concept + 20] = rng.uniform(0.01, 0.06, 20)
    levels = rng.choice([0, 10 / 3, 10, 30], (6000, CONCEPTS), p=[0.88, 0.04, 0.06, 0.02])
    return weights, rng.random((len(levels), TERMINALS)) > np.exp(-levels @ weights - 0.01)


@cache
def three_levels(kind):
    planted = Planted(kind)
    return planted, learned(planted.present, concepts=600)


def test_the_planted_links_and_weights_are_recovered(flat):
    truth, present = flat
    network = learned(present, concepts=32)
    weights = dense(network.to_terminals, network.concepts).T
    norms = np.outer(np.linalg.norm(truth, axis=1), np.linalg.norm(weights, axis=1) + 1e-9)
    cosines = truth @ weights.T / norms
    assert cosines.max(axis=1).min() > 0.95
    assert (cosines > 0.5).sum(axis=1).tolist() == [1] * CONCEPTS  # no twin is left
    for true, found in zip(truth, weights[cosines.argmax(axis=1)], strict=True):
        assert np.mean(found[true > 0] > 0) >= 0.9
        assert found[true == 0].sum() < 0.1 * found.sum()


@pytest.mark.parametrize("kind", KINDS)
def test_three_planted_levels_are_recovered_and_their_size_is_found(kind):
    planted, network = three_levels(kind)
    beliefs = dense(infer(network, rows_of(planted.present)), network.concepts)
    norms = np.outer(np.linalg.norm(planted.active, axis=0), np.linalg.norm(beliefs, axis=0) + 1e-9)
    cosines = planted.active.T @ beliefs / norms
    found, links = cosines.argmax(axis=1), dense(network.to_concepts, network.concepts)
    assert 35 <= network.concepts <= 46
    assert len(set(found)) >= 35  # of 39
    assert cosines.max(axis=1).mean() > 0.85
    assert np.count_nonzero(links[found[3:], found[planted.parents[3:]]]) >= 30  # of 36
    assert np.count_nonzero(links) <= 42


@pytest.mark.parametrize("kind", KINDS)
def test_every_link_leads_to_a_later_concept_so_there_is_no_cycle(kind):
    links = three_levels(kind)[1].to_concepts
    assert len(links.columns)
    assert (links.columns < links.row_of_each()).all()


@pytest.mark.parametrize("kind", KINDS[:2])
def test_the_hierarchy_makes_held_out_texts_likelier(kind):
    present = Planted(kind, texts=4400).present
    train, held_out = present[400:], rows_of(present[:400])
    with without_hierarchy():
        network = learned(train, concepts=600)
    assert not len(network.to_concepts.columns)
    gains = log_likelihoods(learned(train, 600), held_out) - log_likelihoods(network, held_out)
    assert gains.mean() > 2 * gains.std() / np.sqrt(len(gains))


def test_a_small_subject_is_found_in_the_texts_that_the_large_ones_leave_unexplained():
    rng = np.random.default_rng(0)
    subjects = rng.choice(4, 3000, p=[0.33, 0.33, 0.32, 0.02])
    present = (np.arange(40) // 10 == subjects[:, None]) & (rng.random((3000, 40)) < 0.7)
    network = learned(present, concepts=4)
    beliefs = infer(network, rows_of(np.arange(40) // 10 == np.arange(4)[:, None]))
    assert sorted(beliefs.keep(beliefs.values > 0.9).columns) == [0, 1, 2, 3]


def test_noise_earns_few_concepts():
    assert learned(np.random.default_rng(1).random((6000, TERMINALS)) < 0.04, 1000).concepts <= 8


@pytest.mark.parametrize("shape", [(1, 0), (5, 0), (1, 3), (30, 1), (30, 5)])
def test_the_smallest_inputs_give_a_finite_network(shape):
    network = learned(np.ones(shape, bool), concepts=32)
    assert all(np.isfinite(array).all() for array in [*network.links, *network[1:]])


def test_the_seed_decides_the_network_and_threads_do_not(flat, monkeypatch):
    def weights(threads, seed):
        monkeypatch.setenv("PHIL_THREADS", str(threads))
        return learned(flat[1], 16, seed).links.values.tolist()

    assert weights(1, seed=3) == weights(5, seed=3) != weights(1, seed=4)
