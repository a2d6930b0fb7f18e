"""Networks and texts whose truth is known."""

import numpy as np

from phil.arrays import rows_from
from phil.network.model import network_of, prior_of


def network_from(weights, between=None, universal=0.002, active=0.03):
    """Make a network from a row for each concept: its weights to terminals, and to concepts."""
    concepts, terminals = weights.shape
    weights = np.hstack([weights, np.zeros((concepts, concepts)) if between is None else between])
    parents, children = weights.nonzero()
    links = rows_from(children, parents, weights[parents, children], terminals + concepts)
    prior = prior_of(np.ones((concepts, 3)) * np.reshape(active, (-1, 1)))
    return network_of(links, np.full(terminals, universal), prior, np.array([2.3, 0.3]))


def rows_of(present):
    texts, terminals = np.asarray(present).nonzero()
    return rows_from(texts, terminals, np.ones(len(texts)), len(present))


def dense(rows, width):
    matrix = np.zeros((rows.height, width))
    matrix[rows.row_of_each(), rows.columns] = rows.values
    return matrix


class Planted:
    """Three subjects, with three fields each, with three topics each, and 300 words of noise.

    In the kind "wordless" only topics have words. In "one path" a text has just one topic.
    """

    WORDS = 12

    def __init__(self, kind, texts=4000, seed=0):
        rng = np.random.default_rng(seed)
        self.parents = np.append([-1] * 3, np.repeat(np.arange(12), 3))
        self.active = np.zeros((texts, 39), bool)
        if kind == "one path":
            concepts = rng.integers(12, 39, texts)
            for _ in range(3):
                self.active[np.arange(texts), concepts], concepts = True, self.parents[concepts]
        else:
            for concept, parent in enumerate(self.parents):
                chance = 0.25 if parent < 0 else 0.002 + 0.45 * self.active[:, parent]
                self.active[:, concept] = rng.random(texts) < chance
        weights = np.kron(np.eye(39), np.ones(self.WORDS)) * rng.uniform(0.15, 0.6, 39 * self.WORDS)
        weights[: 12 * (kind == "wordless")] = 0
        rates = (self.active * rng.choice([0.7, 1, 1.5], self.active.shape)) @ weights + 0.002
        rates = np.hstack([rates, np.full((texts, 300), 0.015)])
        self.present = rng.random(rates.shape) > np.exp(-rates)
