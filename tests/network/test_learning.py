"""Learning recovers a network that generated the texts."""

import numpy as np
import pytest

from phil.arrays import rows_from
from phil.network.learning import learn

CONCEPTS, TERMINALS = 8, 200


@pytest.fixture(scope="module")
def planted():
    """Return weights in which neighbouring concepts share terminals, and texts drawn from them."""
    rng, weights = np.random.default_rng(0), np.zeros((CONCEPTS, TERMINALS))
    for concept in range(CONCEPTS):
        weights[concept, 18 * concept : 18 * concept + 20] = rng.uniform(0.01, 0.06, 20)
    levels = rng.choice([0, 10 / 3, 10, 30], (6000, CONCEPTS), p=[0.88, 0.04, 0.06, 0.02])
    fired = rng.random((len(levels), TERMINALS)) > np.exp(-levels @ weights - 0.01)
    texts, terminals = fired.nonzero()
    return weights, rows_from(texts, terminals, np.ones(len(texts)), len(levels))


def weights_of(network):
    dense = np.zeros((network.concepts, TERMINALS))
    dense[network.links.columns, network.links.row_of_each()] = network.links.values
    return dense


def test_the_planted_links_and_weights_are_recovered(planted):
    truth, texts = planted
    network = learn(texts, TERMINALS, concepts=32)
    learned = weights_of(network)
    cosines = (truth / np.linalg.norm(truth, axis=1)[:, None]) @ (
        learned.T / np.linalg.norm(learned, axis=1)
    )
    assert cosines.max(axis=1).min() > 0.95
    for true, found in zip(truth, learned[cosines.argmax(axis=1)], strict=True):
        assert np.mean(found[true > 0] > 0) >= 0.9
        assert found[true == 0].sum() < 0.1 * found.sum()


def test_noise_earns_few_links():
    texts, terminals = (np.random.default_rng(1).random((6000, TERMINALS)) < 0.04).nonzero()
    noise = rows_from(texts, terminals, np.ones(len(texts)), 6000)
    network = learn(noise, TERMINALS, concepts=32)
    assert len(network.links.columns) < 0.04 * 32 * TERMINALS


def test_the_seed_decides_the_network_and_threads_do_not(planted, monkeypatch):
    def learned(threads, seed):
        monkeypatch.setenv("PHIL_THREADS", str(threads))
        return weights_of(learn(planted[1], TERMINALS, 16, seed)).tolist()

    assert learned(1, seed=3) == learned(5, seed=3) != learned(1, seed=4)
