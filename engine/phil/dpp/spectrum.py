"""A DPP as a mixture over sets of its kernel's eigenvectors.

A set of eigenvectors weighs the product of its eigenvalues, so the sets of k weigh the k-th
elementary symmetric polynomial (Kulesza and Taskar, 2012, algorithms 7 and 8). Those overflow
for a modest k, so all of this is done on logarithms.
"""

import numpy as np

from phil.arrays import Floats, Ints
from phil.kernels import kernel


class Spectrum:
    """The positive eigenvalues, as logarithms. A `k` of None means sets of any size."""

    def __init__(self, logs: Floats) -> None:
        self.logs, self.rank = np.ascontiguousarray(logs, np.float64), len(logs)
        self._table: Floats = np.zeros((0, 0))

    def log_normalizer(self, k: int | None) -> float:
        if k is None:
            return float(np.logaddexp(0, self.logs).sum())
        return float(self._polynomials(k)[-1, k]) if k <= self.rank else -np.inf

    def shares(self, k: int | None) -> Floats:
        """Return the probability that each eigenvector is chosen."""
        if k is None:
            return np.exp(-np.logaddexp(0, -self.logs))
        before = self._polynomials(k)[:-1, :k]
        after = _polynomials(self.logs[::-1].copy(), int(k))[-2::-1, :k][:, ::-1]
        others = np.logaddexp.reduce(before + after, axis=1)
        return np.asarray(np.exp(self.logs + others - self.log_normalizer(k)))

    def choose(self, k: int | None, random: np.random.Generator) -> Ints:
        """Draw the places of some eigenvectors. `k` is at most the rank."""
        if k is None:
            return np.flatnonzero(random.random(self.rank) < self.shares(None))
        return _choose(self.logs, self._polynomials(k), int(k), random.random(self.rank))

    def _polynomials(self, k: int) -> Floats:
        table = self._table
        if table.shape[1] <= k:
            table = self._table = _polynomials(self.logs, int(k))
        return table


@kernel
def _polynomials(logs: Floats, k: int) -> Floats:
    """Return, at [n, j], the logarithm of the j-th polynomial of the first n eigenvalues."""
    table = np.full((len(logs) + 1, k + 1), -np.inf)
    table[0, 0] = 0
    for n, value in enumerate(logs):
        table[n + 1, 0] = 0
        for j in range(1, min(n + 1, k) + 1):
            table[n + 1, j] = np.logaddexp(table[n, j], value + table[n, j - 1])
    return table


@kernel
def _choose(logs: Floats, table: Floats, k: int, uniforms: Floats) -> Ints:
    chosen = np.empty(k, np.int64)
    for n in range(len(logs) - 1, -1, -1):
        if k and (k > n or uniforms[n] < np.exp(logs[n] + table[n, k - 1] - table[n + 1, k])):
            k -= 1
            chosen[k] = n
    return chosen
