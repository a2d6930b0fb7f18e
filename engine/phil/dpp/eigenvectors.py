"""The eigenvectors of L, accurate however far apart the qualities are.

With B the scaled features, an eigenvector w of the dual B'B gives the eigenvector B w / √λ of L,
which need not be stored. Rounding hides the eigenvalues that are far below the largest, so they are
found in tiers: each takes the eigenvalues that are clear, sets aside the items that lie in their
span, and starts again in the directions that are left, on the scale of what is left.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.dpp.gram import Kernel
from phil.dpp.similarity import Features, Similarity, blocks

_CLEAR = 1e-5  # of a tier's largest eigenvalue, so that eleven digits of each are right
_EVEN = np.log(100.0)  # a kernel whose qualities are within this factor needs no tiers
_WIDE, _MOST_STORED = 128, 1 << 23  # features that make entries slow to work out, and 64 MB of them


class Eigenvectors(NamedTuple):
    """Entry (i, j) is scales[tiers[j], i] × rows[i] · directions[j], or with none, rows[i, j]."""

    rows: Floats
    scales: Floats
    tiers: Ints
    directions: Floats

    @classmethod
    def stored(cls, vectors: Floats) -> "Eigenvectors":
        nothing = np.zeros((0, 0))
        return cls(np.ascontiguousarray(vectors), nothing, np.zeros(0, np.int64), nothing)

    def of(self, items: Ints | slice) -> Floats:
        """Return some items' entries in each eigenvector."""
        if not len(self.directions):
            return self.rows[items].copy()
        entries = self.rows[items] @ self.directions.T
        ends = self.tiers.searchsorted(np.arange(len(self.scales) + 1))
        for scales, start, stop in zip(self.scales, ends, ends[1:], strict=False):
            entries[:, start:stop] *= scales[items, None]
        return entries

    def squares(self, multiple: int = 1) -> Iterator[Floats]:
        """Yield the squared entries, for a multiple of so many items at a time."""
        for block in blocks(self.rows, multiple):
            entries = self.of(block)
            yield np.square(entries, out=entries)


def decompose(
    similarity: Similarity, log_quality: Floats, included: Ints
) -> tuple[Floats, Eigenvectors]:
    """Return the log eigenvalues and the eigenvectors of L, given that some items are included."""
    log_quality = np.where(similarity.scales > 0, log_quality, -np.inf)
    if isinstance(similarity, Kernel) and not len(included):
        top = log_quality.max(initial=-np.inf)
        if top > -np.inf and top - log_quality[log_quality > -np.inf].min() <= _EVEN:
            values, vectors = similarity.eigenpairs(similarity.scales * np.exp(log_quality - top))
            return np.log(values) + 2 * top, Eigenvectors.stored(vectors)
    log_quality[included] = -np.inf
    features = similarity.narrow
    tiers = list(_tiers(features, log_quality, included))
    if not tiers:
        return np.zeros(0), Eigenvectors.stored(np.zeros((len(log_quality), 0)))
    logs, scales, directions = zip(*tiers, strict=True)
    tier_of = np.repeat(np.arange(len(tiers)), list(map(len, logs)))
    found = Eigenvectors(features.matrix, np.stack(scales), tier_of, np.concatenate(directions))
    size, width = features.matrix.shape
    if features is not similarity or (width >= _WIDE and size * len(tier_of) <= _MOST_STORED):
        found = Eigenvectors.stored(found.of(slice(None)))
    return np.concatenate(logs), found


def _tiers(
    features: Features, log_quality: Floats, included: Ints
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Yield each tier's log eigenvalues, its scale for each item, and its directions."""

    def parts(scales: Floats) -> Iterator[Floats]:
        for block in blocks(features.matrix):
            part = features.scaled(block, scales)
            yield part if len(left) == width else part @ left.T

    width = features.matrix.shape[1]
    spanned = features.scaled(included, features.scales)
    left = np.linalg.qr(spanned.T, mode="complete").Q.T[len(included) :]
    while len(left):
        reach = log_quality
        if len(left) < width:
            residuals = np.concatenate([np.vecdot(part, part) for part in parts(features.scales)])
            log_quality = np.where(residuals > features.noise, log_quality, -np.inf)
            reach = log_quality + np.log(np.maximum(residuals, features.noise)) / 2
        if (top := reach.max(initial=-np.inf)) == -np.inf:
            return
        scales = features.scales * np.exp(log_quality - top)
        values, vectors = np.linalg.eigh(sum(part.T @ part for part in parts(scales)))
        vectors = vectors.T if len(left) == width else vectors.T @ left
        clear = values > _CLEAR * values[-1]
        directions = np.ascontiguousarray(vectors[clear] / np.sqrt(values[clear, None]))
        yield np.log(values[clear]) + 2 * top, scales, directions
        left = vectors[~clear]
