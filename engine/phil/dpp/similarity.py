"""How alike the items are, apart from their qualities: the S of L = diag(q) S diag(q).

S has ones on its diagonal. Keeping q apart, as logarithms, is what lets it be tiny or huge.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from phil.arrays import Floats, Ints
from phil.dpp.blas import threads_for
from phil.dpp.checks import check_each, check_finite
from phil.errors import InputError
from phil.kernels import kernel, vector_helper

# By the bytes of a float, the squared distance from a span that is only rounding error.
_NOISE_OF_PRODUCTS = {4: 1e-5, 8: 1e-13}  # when it is 1 less the squares of some cosines
_NOISE_OF_ROWS = {4: 1e-11, 8: 1e-18}  # when it is measured on the rows themselves
_ROUNDING = 1e-6  # allowed in an entry of S, so that a kernel worked out in float32 passes
_LONGEST, _SHORTEST = 1e140, 1e-140  # beyond these, a row's squares are no longer safe
_BLOCK_VALUES = 1 << 17  # a megabyte


class Similarity(ABC):
    """The caller's matrix, and the scale that makes each item a unit vector, or 0 if none can."""

    def __init__(self, matrix: Floats, scales: Floats) -> None:
        self.matrix, self.scales = matrix, scales
        self.floor = _NOISE_OF_PRODUCTS[matrix.itemsize]

    def log_lengths(self) -> Floats:
        return -np.log(np.where(self.scales > 0, self.scales, np.inf))

    @property
    @abstractmethod
    def narrow(self) -> "Features":
        """Features that give this similarity, no more of them than there are items."""

    @abstractmethod
    def log_volume(self, items: Ints) -> float:
        """Return log det S[items]."""


class Features(Similarity):
    def __init__(self, rows: Floats, noise: float | None = None) -> None:
        scales, is_finite = _inverse_lengths(rows)
        if not is_finite:
            check_finite("features", rows)
        super().__init__(rows, scales)
        self.noise = noise or _NOISE_OF_ROWS[rows.itemsize]

    @property
    def narrow(self) -> "Features":
        return self if self.matrix.shape[1] <= len(self.matrix) else self._rotated

    def log_volume(self, items: Ints) -> float:
        squares = np.linalg.svd(self.scaled(items, self.scales), compute_uv=False) ** 2
        return _log_product(squares, len(items), self.noise)

    def scaled(self, items: Ints | slice, scales: Floats) -> Floats:
        return self.matrix[items] * scales[items, None]

    @cached_property
    def _rotated(self) -> "Features":
        triangle = np.asarray(np.linalg.qr(self.scaled(slice(None), self.scales).T, mode="r"))
        return Features(np.ascontiguousarray(triangle.T), self.noise)


class Kernel(Similarity):
    def __init__(self, matrix: Floats) -> None:
        if matrix.shape[0] != matrix.shape[1]:
            raise InputError(
                f"a kernel must be square, not of the shape {matrix.shape}; "
                "for rows of features, use DPP.from_features"
            )
        check_finite("kernel", matrix)
        diagonal = matrix.diagonal().astype(np.float64)
        scales = np.where(diagonal > 0, diagonal, np.inf) ** -0.5
        super().__init__(matrix, scales)
        with threads_for(matrix):
            self._check_semi_definite()

    @cached_property
    def narrow(self) -> Features:
        values, vectors = self.eigenpairs(self.scales)
        return Features(np.ascontiguousarray(vectors * np.sqrt(values)), _NOISE_OF_PRODUCTS[8])

    def log_volume(self, items: Ints) -> float:
        scales = self.scales[items]
        part = self.matrix[np.ix_(items, items)] * scales * scales[:, None]
        values = np.linalg.eigvalsh(part)
        return _log_product(values, len(items), _noise_of(values))

    def eigenpairs(self, scales: Floats) -> tuple[Floats, Floats]:
        """Return those that are more than noise, of the kernel scaled to a diagonal up to 1."""
        values, vectors = np.linalg.eigh(self._scaled(scales))
        noise = max(_noise_of(values), 2 * np.finfo(self.matrix.dtype).eps * np.sqrt(len(values)))
        vectors[scales == 0] = 0
        return values[values > noise], vectors[:, values > noise]

    def _scaled(self, scales: Floats) -> Floats:
        scaled = self.matrix * scales
        scaled *= scales[:, None]
        return scaled

    def _check_semi_definite(self) -> None:
        matrix, fault = self.matrix, "the kernel is not positive semi-definite"
        if (empty := self.scales == 0).any():
            is_noise = np.abs(matrix) <= self.floor * matrix.diagonal().max(initial=0)
            rule = f"{fault}: a row that is not all 0 needs more than 0 on the diagonal"
            check_each("kernel", matrix, is_noise | ~(empty | empty[:, None]), rule)
        with np.errstate(over="ignore"):
            similarity = self._scaled(self.scales)
        rule = f"{fault}: no entry may exceed the geometric mean of its two on the diagonal"
        check_each("kernel", matrix, np.abs(similarity) <= 1 + 10 * _ROUNDING, rule)
        rule = "the kernel must be symmetric, and the entry across the diagonal differs"
        check_each("kernel", matrix, np.abs(similarity - similarity.T) <= 10 * _ROUNDING, rule)
        similarity.flat[:: len(matrix) + 1] += _ROUNDING * np.sqrt(len(matrix))
        try:
            np.linalg.cholesky(similarity)
        except np.linalg.LinAlgError:
            lowest = np.linalg.eigvalsh(self._scaled(self.scales))[0]
            raise InputError(
                f"{fault}: scaled to ones on its diagonal, it has the eigenvalue {lowest:.3g}; "
                "make it from inner products, or use DPP.from_features"
            ) from None


def blocks(rows: Floats, multiple: int = 1) -> Iterator[slice]:
    """Yield runs of rows, so that working in float64 needs no copy of them all."""
    height = max(_BLOCK_VALUES // max(rows.shape[1], 1), rows.shape[1])
    height += -height % multiple
    return (slice(start, start + height) for start in range(0, len(rows), height))


def _noise_of(eigenvalues: Floats) -> float:
    """No true one is negative, so the lowest also shows how far rounding has moved them."""
    of_solver = np.finfo(np.float64).eps * (len(eigenvalues) + 4) * eigenvalues.max(initial=0)
    return float(max(of_solver, -2 * eigenvalues.min(initial=0)))


def _log_product(values: Floats, count: int, noise: float) -> float:
    return float(np.log(values).sum()) if np.count_nonzero(values > noise) == count else -np.inf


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
