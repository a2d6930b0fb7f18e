"""Structured DPPs, whose items are all the paths of a graph or a chain (Kulesza and Taskar, 2010).

A path's quality q is the product of its nodes' and edges', and its features φ are the sum of its
nodes'. The kernel L[y, z] = q(y) φ(y)·φ(z) q(z) is never formed: it has the same eigenvalues as
the dual kernel, the sum of q² φφᵀ over the paths, which message passing gives.
"""

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from phil.arrays import Floats, Ints
from phil.dpp.blas import threads_for
from phil.dpp.checks import Seed, as_random
from phil.dpp.path_messages import draw_by_square, second_moment, visits_by_square, walk_of
from phil.dpp.path_trellis import Trellis, of_chain, of_graph
from phil.dpp.spectrum import Spectrum
from phil.errors import InputError, check_whole

_ROUNDING = 1e-13  # of the dual kernel's terms; a few hundred times what one addition loses
_NEGLIGIBLE = np.log(1e-6)  # an eigenvalue so small is next to never chosen, if k is free


class PathDPP:
    """A distribution over sets of paths, which favours good paths with unlike features.

    Make one with `from_graph` or `from_chain`. A path is a row of nodes, or of states. With a `k`,
    a method speaks of the sets of just `k` paths, and with None of sets of any size.
    """

    def __init__(self, trellis: Trellis, by_position: bool) -> None:
        features, self._by_position = trellis.features, by_position
        largest = max(features.max(initial=0), -features.min(initial=0)) or 1.0
        features /= largest  # the trellis has its own copy
        self._trellis, self._log_unit = trellis, 2 * float(np.log(largest))
        self._walk, log_total = walk_of(trellis)
        self._log_scale = log_total + self._log_unit
        with threads_for(features[0]):
            self._moment = second_moment(self._walk, features)
            values, vectors = np.linalg.eigh(self._moment)
        # Features may cancel along every path, and then the largest eigenvalue is rounding too.
        terms = (self._walk.visits * np.einsum("lnf,lnf->ln", features, features)).sum()
        noise = _ROUNDING * max(values.max(initial=0), terms, np.finfo(float).tiny)
        kept, self._log_noise = values > noise, np.log(noise) + self._log_scale
        self._spectrum = Spectrum(np.log(values[kept]) + self._log_scale)
        self._axes = vectors[:, kept] / np.sqrt(values[kept])  # φ has a mean square of 1 on each

    @classmethod
    def from_graph(
        cls,
        features: ArrayLike,
        edges: ArrayLike,
        length: int,
        *,
        quality: ArrayLike | None = None,
        edge_quality: ArrayLike | None = None,
    ) -> Self:
        """Take the paths of `length` nodes along directed `edges`, which are rows (from, to).

        `features` has a row for each node. Qualities are 1 unless given. Where the graph has
        cycles, a path may come to a node again.
        """
        return cls(of_graph(features, edges, length, quality, edge_quality), by_position=False)

    @classmethod
    def from_chain(
        cls,
        features: ArrayLike,
        *,
        quality: ArrayLike | None = None,
        transitions: ArrayLike | None = None,
    ) -> Self:
        """Take the ways to choose a state at each position.

        `features` is positions × states × features, and `quality` positions × states.
        `transitions[a, b]` is the quality of b after a; it may have such a matrix for each step.
        """
        return cls(of_chain(features, quality, transitions), by_position=True)

    @property
    def rank(self) -> int:
        """The most paths that a set can have."""
        return self._spectrum.rank

    def dual_kernel(self, normalized: bool = False) -> Floats:
        """Return the sum of q² φφᵀ over all paths, or that divided by its trace."""
        if not self.rank:
            return np.zeros_like(self._moment)
        trace = np.trace(self._moment)
        log_trace = 0 if normalized else np.log(trace) + self._log_scale
        if log_trace > np.log(np.finfo(float).max):
            raise InputError("the dual kernel is too large for floats; ask for it normalized")
        return np.asarray(self._moment / trace * np.exp(log_trace))

    def log_normalizer(self, k: int | None = None) -> float:
        """Return the logarithm of the sum of det(L_Y) over the sets Y."""
        if k is not None:
            check_whole("k", k)
        elif self._has_lost_eigenvalues:
            raise InputError(
                "the paths' qualities are too large and too far apart to tell a set's size; "
                "give k, or smaller or less unequal qualities"
            )
        return self._spectrum.log_normalizer(k)

    def log_probability(self, paths: ArrayLike, k: int | None = None) -> float:
        """Return that of drawing just these paths. It is -inf if one takes a step with no edge."""
        self._check_size(k)
        rows = self._trellis.checked(paths)
        if k not in (None, len(rows)) or len(rows) > self.rank:
            return -np.inf
        sides = np.linalg.svd(self._trellis.features_of(rows), compute_uv=False)
        if (sides <= _ROUNDING * sides.max(initial=1)).any():
            return -np.inf
        log_volume = 2 * np.log(sides).sum() + len(rows) * self._log_unit
        log_weight = sum(map(self._trellis.log_weight, rows))
        return min(float(log_volume + log_weight - self.log_normalizer(k)), 0.0)

    def probability(self, paths: ArrayLike, k: int | None = None) -> float:
        return float(np.exp(self.log_probability(paths, k)))

    def marginals(self, k: int | None = None) -> Floats:
        """Return the expected number of visits to each node, or to each position and state."""
        self._check_size(k)
        visits = np.zeros_like(self._walk.visits)
        if k != 0:
            for share, axis in zip(self._spectrum.shares(k), self._axes.T, strict=True):
                visits += share * visits_by_square(self._walk, self._trellis.features @ axis)
        return visits if self._by_position else np.asarray(visits.sum(axis=0))

    def sample(self, k: int | None = None, *, seed: Seed = None) -> Ints:
        """Draw a set exactly, as a row for each path. With no seed, each call draws anew."""
        self._check_size(k)
        random, trellis = as_random(seed), self._trellis
        axes = self._axes[:, self._spectrum.choose(k, random)]
        paths = np.empty((axes.shape[1], trellis.length), np.int64)
        for path in paths:
            # A path's chance is the mean of its chances under each axis that is left. So draw an
            # axis first, and the messages are single numbers.
            values = trellis.features @ axes[:, random.integers(axes.shape[1])]
            path[:] = draw_by_square(self._walk, values, random.random(trellis.length))
            turn = np.linalg.qr((trellis.features_of(path) @ axes)[:, None], mode="complete").Q
            axes = axes @ turn[:, 1:]
        return paths[np.lexsort(paths.T[::-1])]

    @cached_property
    def _has_lost_eigenvalues(self) -> bool:
        """Whether rounding hid some that matter. With equal qualities, the rank shows them."""
        if self._log_noise < _NEGLIGIBLE or self.rank == len(self._moment):
            return False
        trellis = self._trellis
        nodes, edges = (np.where(np.isinf(logs), logs, 0) for logs in trellis[2:4])
        level = trellis._replace(log_nodes=nodes, log_edges=edges)
        return PathDPP(level, self._by_position).rank > self.rank

    def _check_size(self, k: int | None) -> None:
        if self.log_normalizer(k) > -np.inf:
            return
        if self._log_scale == -np.inf:
            raise InputError(f"no path of {self._trellis.length} nodes has a quality above zero")
        raise InputError(
            f"k may be at most the kernel's rank, {self.rank}; "
            "a larger set needs more paths, more features or less unequal qualities"
        )
