"""Runs the network forward, from causes to terminals."""

from heapq import heappop, heappush

import numpy as np

from phil.arrays import Floats, Ints
from phil.network.model import LEVELS, MIN_SCALE, Network


class Sampler:
    """A link fires if a Poisson count of mean A W is not 0, so a node's are drawn at once."""

    def __init__(self, network: Network, rng: np.random.Generator) -> None:
        self._network, self._rng = network, rng
        self._terminals = network.to_terminals.transposed(network.concepts)
        self._children = network.to_concepts.transposed(network.concepts)
        self._universal = network.universal.cumsum()
        self._levels = network.level_shares.cumsum(axis=1)[:, :2]

    def scale(self) -> float:
        return max(float(round(self._rng.lognormal(*self._network.lengths))), MIN_SCALE)

    def text(self, scale: float, start: int | None = None) -> tuple[Ints, list[int]]:
        """Return the terminals and concepts that fire from the universal node, or `start`."""
        if start is None:
            unprompted = self._rng.random(self._network.concepts) > self._network.prior[:, 0]
            waiting, fired = (
                np.flatnonzero(unprompted).tolist(),
                [self._fire(self._universal, scale)],
            )
        else:
            waiting, fired = [start], []
        active: list[int] = []
        while waiting:  # in order, so that all of a concept's parents have had their turn
            concept = heappop(waiting)
            if concept in active[-1:]:
                continue
            active.append(concept)
            level = LEVELS[1 + self._levels[concept].searchsorted(self._rng.random())]
            _, terminals, weights = self._terminals.row(concept)
            fired.append(terminals[self._fire(weights.cumsum(), level * scale)])
            _, children, weights = self._children.row(concept)
            for child in children[self._fire(weights.cumsum(), level * MIN_SCALE)].tolist():
                heappush(waiting, child)
        return self._rng.permutation(np.unique(np.concatenate(fired))), active

    def _fire(self, sums: Floats, level: float) -> Ints:
        total = float(sums[-1]) if len(sums) else 0.0
        return sums.searchsorted(self._rng.uniform(0, total, self._rng.poisson(level * total)))
