"""Classifiers for real numbers. A hidden unit has a mean and a variance for each feature."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse
from scipy.special import logsumexp
from sklearn.preprocessing import StandardScaler

from phil.arrays import Floats, Ints
from phil.classify.base import HiddenLayerClassifier, Matrix, Seed, check_between
from phil.classify.mixtures import EMPTY, first_shares, fit_mixture


class _Units(NamedTuple):
    means: Floats  # a row for each feature, and a column for each unit
    variances: Floats

    def log_densities(self, features: Ints, values: Floats) -> Floats:
        gaps = (values[:, None] - self.means[features]) ** 2 / self.variances[features]
        return np.asarray(-0.5 * (gaps + np.log(2 * np.pi * self.variances)[features]))

    def at_zero(self) -> Floats:
        return self.log_densities(np.arange(len(self.means)), np.zeros(len(self.means)))


class _Gaussian(HiddenLayerClassifier):
    """Works on standardised features, so their units of measure do not matter."""

    def __init__(
        self,
        n_hidden: int = 3,
        *,
        smoothing: float = 0.01,
        max_iter: int = 100,
        tol: float = 1e-3,
        random_state: Seed = 0,
    ) -> None:
        self.n_hidden, self.smoothing = n_hidden, smoothing
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def _fit(self, X: Matrix, classes: Ints, rng: np.random.RandomState) -> None:
        check_between("smoothing", self.smoothing, 0, np.inf)
        scaler = StandardScaler(with_mean=not issparse(X)).set_output(transform="default")
        self._scaler = scaler.fit(X.astype(np.float64))
        X, scale = self._standardised(X), scaler.scale_
        fitted = [self._mix(X[classes == c], rng) for c in range(len(self.classes_))]
        self._units, log_weights, steps = zip(*fitted, strict=True)
        self.hidden_log_prob_, self.n_iter_ = np.array(log_weights), max(steps)
        means, variances = np.array(self._units).transpose(1, 0, 3, 2)
        self.means_ = means * scale + scaler.mean_ * scaler.with_mean
        self.variances_ = variances * scale**2

    def _log_likelihoods(self, X: Matrix) -> Floats:
        X, pairs = self._standardised(X), zip(self._units, self.hidden_log_prob_, strict=True)
        columns = [self._log_likelihood(X, units, log_weights) for units, log_weights in pairs]
        return np.asarray(np.column_stack(columns) - np.log(self._scaler.scale_).sum())

    def _standardised(self, X: Matrix) -> Matrix:
        X = X.toarray() if issparse(X) and self._scaler.with_mean else X
        X = self._scaler.transform(X.astype(np.float64), copy=False)
        return csr_array(X) if issparse(X) else X

    def _units_of(self, sizes: Floats, sums: Floats, squares: Floats) -> _Units:
        means = sums / (sizes + EMPTY)
        return _Units(means, np.maximum(squares / (sizes + EMPTY) - means**2, 0) + self.smoothing)

    @abstractmethod
    def _mix(self, X: Matrix, rng: np.random.RandomState) -> tuple[_Units, Floats, int]: ...

    @abstractmethod
    def _log_likelihood(self, X: Matrix, units: _Units, log_weights: Floats) -> Floats: ...


class GaussianSumOfProducts(_Gaussian):
    """P(c) Σ_h P(h|c) Π_f N(x_f | h), in which each sample picks one of its class's units.

    `smoothing` times a feature's whole variance is added to its variance in each unit.
    """

    def _mix(self, X: Matrix, rng: np.random.RandomState) -> tuple[_Units, Floats, int]:
        squares = X**2
        return fit_mixture(
            first_shares(X, self.n_hidden, rng),
            lambda shares: self._units_of(shares.sum(axis=0), X.T @ shares, squares.T @ shares),
            lambda units: _log_products(X, squares, units),
            self.max_iter,
            self.tol,
        )

    def _log_likelihood(self, X: Matrix, units: _Units, log_weights: Floats) -> Floats:
        return np.asarray(logsumexp(_log_products(X, X**2, units) + log_weights, axis=1))


class GaussianProductOfSums(_Gaussian):
    """P(c) Π_f Σ_h P(h|c) N(x_f | h): naive Bayes in which each feature is a mixture.

    `smoothing` times a feature's whole variance is added to its variance in each unit.
    """

    def _mix(self, X: Matrix, rng: np.random.RandomState) -> tuple[_Units, Floats, int]:
        # An observation is an entry, or all of a feature's zeros together.
        entries, (height, width) = csr_array(X).tocoo(), X.shape
        features = np.append(entries.col, np.arange(width))
        values = np.append(entries.data, np.zeros(width))
        zeros = height - np.bincount(entries.col, minlength=width)
        by_feature = csr_array((np.ones(len(values)), (features, np.arange(len(values)))))
        of_samples = first_shares(X, self.n_hidden, rng)
        of_entries = of_samples[entries.row]
        left = of_samples.sum(axis=0) - by_feature[:, : entries.nnz] @ of_entries
        return fit_mixture(
            np.vstack([of_entries, left / np.maximum(zeros, 1)[:, None]]),
            lambda shares: self._units_of(
                *(by_feature @ (shares * values[:, None] ** power) for power in range(3))
            ),
            lambda units: units.log_densities(features, values),
            self.max_iter,
            self.tol,
            np.append(np.ones(entries.nnz), zeros),
        )

    def _log_likelihood(self, X: Matrix, units: _Units, log_weights: Floats) -> Floats:
        entries = csr_array(X).tocoo()
        at_zero = logsumexp(units.at_zero() + log_weights, axis=1)
        given = logsumexp(units.log_densities(entries.col, entries.data) + log_weights, axis=1)
        changes = np.bincount(entries.row, given - at_zero[entries.col], X.shape[0])
        return np.asarray(changes + at_zero.sum())


def _log_products(X: Matrix, squares: Matrix, units: _Units) -> Floats:
    """Return log Π_f N(x_f | h), with the square expanded so that zeros cost nothing."""
    slopes, curves = units.means / units.variances, -0.5 / units.variances
    return np.asarray(units.at_zero().sum(axis=0) + X @ slopes + squares @ curves)
