"""How alike the items are, apart from their qualities: the S of L = diag(q) S diag(q).

S has ones on its diagonal. Keeping q apart, as logarithms, is what lets it be tiny or huge.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from phil.arrays import Floats, Ints
from phil.dpp.checks import check_finite
from phil.kernels import kernel, vector_helper

# The squared distance from a span that is only rounding error, by the bytes of a float.
_NOISE_OF_ROWS = {4: 1e-11, 8: 1e-18}
_LONGEST, _SHORTEST = 1e140, 1e-140  # beyond these, a row's squares are no longer safe
_BLOCK_VALUES = 1 << 17  # a megabyte


class Similarity(ABC):
    """The caller's matrix, and the scale that makes each item a unit vector, or 0 if none can."""

    def __init__(self, matrix: Floats, scales: Floats, noise: float) -> None:
        self.matrix, self.scales, self.noise = matrix, scales, noise

    @property
    @abstractmethod
    def narrow(self) -> "Features":
        """Features that give this similarity, no more of them than there are items."""

    @abstractmethod
    def log_volume(self, items: Ints) -> float:
        """Return log det S[items]."""

    def log_lengths(self) -> Floats:
        return -np.log(np.where(self.scales > 0, self.scales, np.inf))


class Features(Similarity):
    def __init__(self, rows: Floats, noise: float | None = None) -> None:
        scales, is_finite = _inverse_lengths(rows)
        if not is_finite:
            check_finite("features", rows)
        super().__init__(rows, scales, noise or _NOISE_OF_ROWS[rows.itemsize])

    @property
    def narrow(self) -> "Features":
        return self if self.matrix.shape[1] <= len(self.matrix) else self._rotated

    def log_volume(self, items: Ints) -> float:
        squares = np.linalg.svd(self.scaled(items, self.scales), compute_uv=False) ** 2
        is_solid = np.count_nonzero(squares > self.noise) == len(items)
        return float(np.log(squares).sum()) if is_solid else -np.inf

    def scaled(self, items: Ints | slice, scales: Floats) -> Floats:
        return self.matrix[items] * scales[items, None]

    @cached_property
    def _rotated(self) -> "Features":
        triangle = np.asarray(np.linalg.qr(self.scaled(slice(None), self.scales).T, mode="r"))
        return Features(np.ascontiguousarray(triangle.T), self.noise)


def blocks(rows: Floats, multiple: int = 1) -> Iterator[slice]:
    """Yield runs of rows, so that working in float64 needs no copy of them all."""
    height = max(_BLOCK_VALUES // max(rows.shape[1], 1), rows.shape[1])
    height += -height % multiple
    return (slice(start, start + height) for start in range(0, len(rows), height))


@vector_helper
def _length(row: Floats, scale: float) -> float:
    squares = 0.0
    for at in range(len(row)):
        squares += (row[at] * scale) ** 2
    return float(np.sqrt(squares))


@kernel
def _inverse_lengths(rows: Floats) -> tuple[Floats, bool]:
    inverses = np.zeros(len(rows))
    for item in range(len(rows)):
        row = rows[item]
        length = _length(row, 1.0)
        if not _SHORTEST < length < _LONGEST:
            largest = 0.0
            for value in row:
                if not np.isfinite(value):
                    return inverses, False
                largest = max(largest, abs(value))
            length = _length(row, 1 / largest) * largest if largest > _SHORTEST**2 else np.inf
        inverses[item] = 1 / length
    return inverses, True
