"""Draws a path again among the documents around it, where any may follow any other.

A draft may have a stranger where its story has a weak link, or a copy where an original would do.
"""

import numpy as np

from phil.arrays import Flags, Floats, Ints, Rows
from phil.threads.pairs import Comparer
from phil.threads.paths import within
from phil.threads.picking import Rater
from phil.threads.profiles import Profiles
from phil.threads.sampling import Sampler

_CHOICES = 2  # documents for each place in a path
_KEPT = 2
_OWN_STORY = 0.4  # a document's mean kinship to a draft


class Reviser:
    def __init__(
        self, profiles: Profiles, kin: Profiles, links: Rows, is_original: Flags,
        clock: Floats, sampler: Sampler, rate: Rater,
    ) -> None:  # fmt: skip
        self._compare, self._compare_kin = Comparer(profiles), Comparer(kin)
        self._links = links, links.transposed(len(clock))
        self._is_original, self._clock = is_original, clock
        self._sampler, self._rate = sampler, rate

    def __call__(self, draft: Ints) -> Ints:
        """Return the paths that compete in a draft's place."""
        near = self._around(self._around(draft))
        if within(draft[None], self._compare).is_copy.any():
            is_own = _fit(near, draft, self._compare_kin) >= _OWN_STORY
            if len(fresh := self._redrawn(near[is_own & self._is_original[near]], draft)):
                return fresh
        return np.vstack([draft, self._redrawn(near, draft)])

    def _around(self, documents: Ints) -> Ints:
        linked = (each.take(documents).columns for each in self._links)
        return np.unique(np.concatenate([documents, *linked]))

    def _redrawn(self, near: Ints, draft: Ints) -> Ints:
        if len(near) < len(draft):
            return draft[None][:0]
        fit = _fit(near, draft, self._compare)
        best = np.sort(np.argsort(-fit, kind="stable")[: _CHOICES * len(draft)])
        paths = np.unique(self._sampler.redraw(near[best], fit[best], self._clock), axis=0)
        worth = self._rate(paths)
        return paths[np.argsort(-worth, kind="stable")[: min(_KEPT, np.count_nonzero(worth))]]


def _fit(documents: Ints, path: Ints, compare: Comparer) -> Floats:
    """Return each document's mean likeness to those of a path, apart from itself and its copies."""
    sources, targets = np.repeat(documents, len(path)), np.tile(path, len(documents))
    _, plain, is_copy = compare(sources, targets)
    plain, counts = (
        plain.reshape(-1, len(path)),
        (~is_copy & (sources != targets)).reshape(-1, len(path)),
    )
    others = counts.sum(axis=1)
    means = (plain * counts).sum(axis=1) / others.clip(1)
    return np.asarray(np.where(others, means, plain.mean(axis=1)))
