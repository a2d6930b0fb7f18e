"""The network's parameters.

Nodes are numbered with the terminals first and the concepts after them. An active concept has an
activation level A, and its link of weight W fires with probability 1 - exp(-A W). A node fires if
any link to it does. The universal node is always active, at the text's scale.
"""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Rows

# A concept is off, or active at one of these multiples of the text's scale. Each level is three
# times the last, so inference gets all of a link's probabilities from one exponential.
LEVELS = np.array([0, 1 / 3, 1, 3])
MIN_SCALE = 3.0  # keeps the lowest level at 1 or more


class Network(NamedTuple):
    """Build one with `network_of`, which works out the last three fields."""

    links: Rows  # a row for each child node, with its parent concepts and their weights
    universal: Floats  # the weight of the universal node's link to each terminal
    prior: Floats  # for each concept, the probability of each of LEVELS
    log_prior: Floats
    total: Floats  # the sum of each concept's outgoing weights
    evidence: Floats  # for each link, the log odds that its child gives its parent

    @property
    def terminals(self) -> int:
        return len(self.universal)

    @property
    def concepts(self) -> int:
        return len(self.prior)


class Vocabulary(NamedTuple):
    """What each terminal stands for."""

    stems: list[str]
    words: list[str]  # the commonest spelling of each
    shares: Floats  # of the texts that have it


def network_of(links: Rows, universal: Floats, prior: Floats) -> Network:
    total = np.bincount(links.columns, links.values, len(prior)).astype(np.float64)
    evidence = np.log1p(links.values / universal[links.row_of_each()]).astype(np.float32)
    return Network(links, universal, prior, np.log(prior), total, evidence)


def prior_of(active: Floats) -> Floats:
    """Return priors from each concept's probabilities of the three active levels."""
    low, middle, high = active.T
    return np.column_stack([1 - low - middle - high, low, middle, high])


def scales_of(lengths: Ints) -> Floats:
    """Return the scale of texts that have these numbers of distinct terminals."""
    return np.maximum(lengths, MIN_SCALE)
