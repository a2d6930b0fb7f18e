"""Draws unlike paths through the links by a structured DPP (Gillenwater and others, 2012)."""

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.dpp.blas import threads_for
from phil.dpp.paths import PathDPP
from phil.dpp.projection import directions
from phil.kernels import kernel
from phil.sparse import product
from phil.threads.pairs import pace
from phil.threads.profiles import Profiles, width_of

_DIMENSIONS = 64  # twice the paths of a sample
_SAMPLES, _PATHS, _REDRAWN = 4, 32, 6
_SHARPNESS = 3  # weak paths far outnumber good ones, so qualities are raised to this power
# A large story has so many paths that it fills a sample. So each path drawn leaves this share of
# the interest in documents just like it, and more as a power of their cosine falls. Chosen to
# find planted stories of 8 documents beside some of 200.
_FATIGUE, _FOCUS = 0.9, 2
_TERMS_SHARE = 0.5  # beside concepts; a story in words too rare for a concept needs features too
_TERM_DIRECTIONS = 4_096  # shared by hash
_FEWEST_KEPT, _SHARE_KEPT = 4_000, 0.05  # of the documents; keeping all made no better threads


class Sampler:
    """Each draw moves on from the stories that the earlier ones brought."""

    def __init__(
        self, profiles: Profiles, links: Rows, interest: Floats, length: int, seed: int
    ) -> None:
        self._profiles, self._links, self.length = profiles, links, length
        self._interest, self._random = interest.copy(), np.random.default_rng(seed)
        self._of_concepts = directions(width_of(profiles.concepts), _DIMENSIONS, self._random)
        self._of_terms = directions(_TERM_DIRECTIONS, _DIMENSIONS, self._random) * _TERMS_SHARE

    def draw(self) -> Ints:
        """Return some paths, or none if there are none left."""
        self._interest /= self._interest.max() or 1
        nodes = self._promising()
        links, features = self._links.take(nodes), self._features(nodes)
        links = links.keep(np.isin(links.columns, nodes))
        edges = np.column_stack([links.row_of_each(), nodes.searchsorted(links.columns)])
        with threads_for(features):
            samples = [self._sample(nodes, features, edges, links.values) for _ in range(_SAMPLES)]
        return np.concatenate(samples)

    def redraw(self, nodes: Ints, fit: Floats, clock: Floats) -> Ints:
        """Return paths through a few documents, ascending, of which any may follow any other."""
        edges, features = np.column_stack(np.triu_indices(len(nodes), 1)), self._features(nodes)
        quality = (fit + 1e-6) ** _SHARPNESS  # above zero, so that there is always a path
        worth = pace(np.diff(clock[nodes[edges]]).ravel())
        with threads_for(features):
            dpp = PathDPP.from_graph(
                features, edges, self.length, quality=quality, edge_quality=worth
            )
            samples = [
                dpp.sample(min(_REDRAWN, dpp.rank), seed=self._random) for _ in range(_SAMPLES)
            ]
        return np.asarray(nodes[np.concatenate(samples)])

    def withdraw(self, documents: Ints) -> None:
        self._interest[documents] = 0

    def _sample(self, nodes: Ints, features: Floats, edges: Ints, worth: Floats) -> Ints:
        quality, edge_quality = self._interest[nodes] ** _SHARPNESS, worth**_SHARPNESS
        dpp = PathDPP.from_graph(
            features, edges, self.length, quality=quality, edge_quality=edge_quality
        )
        paths = dpp.sample(min(_PATHS, dpp.rank), seed=self._random)
        cosines = _unit(features[paths].sum(axis=1)) @ features.T
        self._interest[nodes] *= _FATIGUE ** (cosines.clip(0) ** _FOCUS).sum(axis=0)
        return np.asarray(nodes[paths])

    def _features(self, nodes: Ints) -> Floats:
        terms, concepts = self._profiles.terms.take(nodes), self._profiles.concepts.take(nodes)
        hashed = (self._profiles.keys[terms.columns] % _TERM_DIRECTIONS).astype(np.uint32)
        points = product(concepts, self._of_concepts)
        points += product(terms._replace(columns=hashed), self._of_terms)
        return _unit(points.astype(np.float64))

    def _promising(self) -> Ints:
        """Return the documents that the best paths pass through, ascending."""
        with np.errstate(divide="ignore"):
            logs = np.log(self._interest), np.log(self._links.values)
        best = _best_through(*self._links[:2], *logs, self.length)
        count = min(max(_FEWEST_KEPT, int(_SHARE_KEPT * len(best))), np.isfinite(best).sum())
        return np.sort(np.argsort(-best, kind="stable")[:count])


def _unit(points: Floats) -> Floats:
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))


@kernel
def _best_through(starts: Ints, targets: Ints, nodes: Floats, edges: Floats, length: int) -> Floats:
    """Return the highest sum of any path through each node. Every edge leads to a later node."""
    before = np.full((len(nodes), length), -np.inf, np.float32)  # by the number of steps
    after, best = before.copy(), np.full(len(nodes), -np.inf)
    for node in range(len(nodes)):
        before[node, 0] = after[node, 0] = 0
        for edge in range(starts[node], starts[node + 1]):
            gain, target = nodes[node] + edges[edge], targets[edge]
            for steps in range(1, length):
                before[target, steps] = max(before[target, steps], before[node, steps - 1] + gain)
    for node in range(len(nodes) - 1, -1, -1):
        for edge in range(starts[node], starts[node + 1]):
            gain, target = nodes[targets[edge]] + edges[edge], targets[edge]
            for steps in range(1, length):
                after[node, steps] = max(after[node, steps], after[target, steps - 1] + gain)
        for steps in range(length):
            through = before[node, steps] + nodes[node] + after[node, length - 1 - steps]
            best[node] = max(best[node], through)
    return best
