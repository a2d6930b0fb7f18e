"""A similarity given as a kernel: checking it, and factoring it into features."""

from functools import cached_property

import numpy as np

from phil.arrays import Floats, Ints
from phil.dpp.blas import threads_for
from phil.dpp.checks import check_each, check_finite
from phil.dpp.similarity import Features, Similarity
from phil.errors import InputError

# The squared distance from a span that is only rounding error.
_NOISE_OF_KERNELS = {4: 1e-6, 8: 1e-13}  # by the bytes of a float
_NOISE_OF_FACTORS = 1e-15  # in the features that a kernel is factored into
_ROUNDING = 1e-6  # allowed in an entry of S, so that a kernel worked out in float32 passes
_CANCELLING = 1e-10  # of a kernel's largest entry: what is left of a zero in a Schur complement
_REPAIR = "if rounding is the cause, give repair=True, or make the DPP from the features"


class Kernel(Similarity):
    def __init__(self, matrix: Floats) -> None:
        diagonal = matrix.diagonal().astype(np.float64)
        scales = np.where(diagonal > 0, diagonal, np.inf) ** -0.5
        super().__init__(matrix, scales, _NOISE_OF_KERNELS[matrix.itemsize])

    @cached_property
    def narrow(self) -> Features:
        with threads_for(self.matrix):
            values, vectors = self.eigenpairs(self.scales)
        return _factors(values, vectors)

    def log_volume(self, items: Ints) -> float:
        return self.narrow.log_volume(items)  # which leave out the noise, as the normaliser does

    def eigenpairs(self, scales: Floats) -> tuple[Floats, Floats]:
        """Return those that are more than noise, of the kernel scaled to a diagonal up to 1."""
        values, vectors = np.linalg.eigh(self._scaled(scales))
        # No true eigenvalue is negative, so the lowest shows how far rounding has moved them.
        stored = 2 * np.finfo(self.matrix.dtype).eps * np.sqrt(len(values))
        kept = values > max(_noise_of_solver(values), -2 * values.min(initial=0), stored)
        vectors[scales == 0] = 0
        return values[kept], vectors[:, kept]

    def is_sound(self) -> bool:
        """Say whether S is symmetric and positive semi-definite, but for rounding."""
        empty = self.scales == 0
        with np.errstate(over="ignore"):
            similarity = self._scaled(self.scales)
        if self.matrix[empty].any() or self.matrix[:, empty].any() or (abs(similarity) > 2).any():
            return False
        if (abs(similarity - similarity.T) > 10 * _ROUNDING).any():
            return False
        similarity.flat[:: len(empty) + 1] += _ROUNDING * np.sqrt(len(empty))
        try:
            np.linalg.cholesky(similarity)
        except np.linalg.LinAlgError:
            return False
        return True

    def _scaled(self, scales: Floats) -> Floats:
        scaled = self.matrix * scales
        scaled *= scales[:, None]
        return scaled


def of_kernel(matrix: Floats, repair: bool) -> Similarity:
    """Check a kernel. Take the nearest right one if only rounding is wrong, or if `repair`."""
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"a kernel must be square, not of the shape {matrix.shape}; "
            "for rows of features, use DPP.from_features"
        )
    check_finite("kernel", matrix)
    with threads_for(matrix):
        if (given := Kernel(matrix)).is_sound():
            return given
        largest = np.float64(abs(matrix).max())
        unit, allowed = matrix / largest, _CANCELLING * np.sqrt(len(matrix))
        if not repair:
            rule = "the kernel must be symmetric, and the entry across the diagonal differs"
            check_each("kernel", matrix, abs(unit - unit.T) <= allowed, f"{rule}; {_REPAIR}")
        values, vectors = np.linalg.eigh((unit + unit.T) / 2)
    if values[0] < -allowed and not repair:
        raise InputError(
            "the kernel is not positive semi-definite: its eigenvalues run from "
            f"{values[0] * largest:.3g} to {values[-1] * largest:.3g}; {_REPAIR}"
        )
    kept = values > max(_noise_of_solver(values), min(-2 * values[0], allowed))
    return _factors(values[kept] * largest, vectors[:, kept])


def _noise_of_solver(eigenvalues: Floats) -> float:
    return float(np.finfo(np.float64).eps * (len(eigenvalues) + 4) * eigenvalues.max(initial=0))


def _factors(eigenvalues: Floats, eigenvectors: Floats) -> Features:
    return Features(np.ascontiguousarray(eigenvectors * np.sqrt(eigenvalues)), _NOISE_OF_FACTORS)
