"""The network's parameters.

Nodes are numbered with the terminals first and the concepts after them, each concept before its
children. An active concept has an activation level A, and its link of weight W fires with
probability 1 - exp(-A W). A node fires if any link to it does. The universal node is always active.
"""

from typing import Any, NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Rows

# A concept is off, or active at one of these multiples of a scale. Each level is three times the
# last, so inference gets all of a link's probabilities from one exponential.
LEVELS = np.array([0, 1 / 3, 1, 3])
# Links to terminals fire at the text's scale, which is at least this, so that no level is below 1.
# Links to concepts always fire at this scale: a longer text has more words, not more subjects.
MIN_SCALE = 3.0


class Network(NamedTuple):
    """Build one with `network_of`, which works out the fields after `lengths`."""

    links: Rows  # a row for each child node, with its parent concepts and their weights
    universal: Floats  # the weight of the universal node's link to each terminal
    prior: Floats  # for each concept, the probability of each of LEVELS when no parent is active
    lengths: Floats  # the mean and the standard deviation of the logarithm of a text's scale
    chance: Floats  # that each concept is active
    log_chance: Floats
    # Rows of each concept's summed weights to terminals, and to concepts, and of how many terminals
    # a usual child of it fires for each unit of scale.
    totals: Floats
    evidence: Floats  # for each link to a terminal, the log odds that it gives the parent

    @property
    def terminals(self) -> int:
        return len(self.universal)

    @property
    def concepts(self) -> int:
        return len(self.prior)

    @property
    def to_terminals(self) -> Rows:
        return self.links.cut(0, self.terminals)

    @property
    def to_concepts(self) -> Rows:
        return self.links.cut(self.terminals, self.links.height)

    @property
    def level_shares(self) -> Floats:
        """For each concept, the probability of each active level, given that it is active."""
        shares: Floats = self.prior[:, 1:] / self.prior[:, 1:].sum(axis=1, keepdims=True)
        return shares

    @property
    def mean_levels(self) -> Floats:
        levels: Floats = self.level_shares @ LEVELS[1:]
        return levels

    def usual_firings(self) -> Rows:
        """Return the links to terminals, with the rate at which each fires in a usual text."""
        links, levels = self.to_terminals, self.chance * self.mean_levels
        return links._replace(values=levels[links.columns] * links.values)

    def rates(self) -> tuple[Floats, Floats]:
        """Return the usual rate of each terminal, and the share of it that is due to concepts."""
        links = self.usual_firings()
        caused = np.bincount(links.row_of_each(), links.values, self.terminals)
        return self.universal + caused, caused / (self.universal + caused)

    def fire_chances(self) -> Floats:
        """Return the probability that each link to a concept fires, if its parent is active."""
        _, parents, weights = self.to_concepts
        fires = -np.expm1(-MIN_SCALE * np.outer(weights, LEVELS[1:]))
        chances: Floats = (fires * self.level_shares[parents]).sum(axis=1)
        return chances


def network_of(links: Rows, universal: Floats, prior: Floats, lengths: Floats) -> Network:
    unused = np.zeros(0)
    network = Network(links, universal, prior, lengths, unused, unused, unused, unused)
    words, concepts = network.to_terminals, network.to_concepts
    totals: list[Any] = [
        np.bincount(rows.columns, rows.values, len(prior)) for rows in (words, concepts)
    ]
    loudness = (totals[0] * network.mean_levels)[concepts.row_of_each()]
    totals.append(
        np.bincount(concepts.columns, concepts.values * loudness, len(prior)) / (totals[1] + 1e-30)
    )
    rates = np.repeat(universal.astype(np.float32), np.diff(words.starts))
    chance = _chances(network)
    return network._replace(
        chance=chance,
        log_chance=np.log(chance).astype(np.float32),
        totals=np.array(totals, np.float32),
        evidence=np.log1p(words.values / rates),
    )


def prior_of(active: Floats) -> Floats:
    """Return priors from each concept's probabilities of the three active levels."""
    low, middle, high = active.T
    return np.column_stack([1 - low - middle - high, low, middle, high])


def scales_of(lengths: Ints) -> Floats:
    """Return the scale of texts that have these numbers of distinct terminals."""
    return np.maximum(lengths, MIN_SCALE)


def _chances(network: Network) -> Floats:
    """Pass probabilities down a tier at a time. It is exact unless a node's parents are related."""
    links, fires, off = network.to_concepts, network.fire_chances(), network.prior[:, 0]
    children, chance = links.row_of_each(), 1 - off
    while True:
        silence = np.bincount(children, np.log1p(-chance[links.columns] * fires), len(off))
        before, chance = chance, 1 - off * np.exp(silence)
        if np.array_equal(before, chance, equal_nan=True):
            return np.asarray(chance)
