"""Expectation-maximisation for the mixture within one class."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy.special import logsumexp
from sklearn.cluster import kmeans_plusplus

from phil.arrays import Floats
from phil.classify.base import Matrix

Units = TypeVar("Units")

EMPTY = 1e-10  # added to a count, so that a unit with no samples has a weight and a mean
_KMEANS_STEPS = 5


def first_shares(points: Matrix, units: int, rng: np.random.RandomState) -> Floats:
    """Give each point wholly to one unit, by a short run of k-means."""
    used = min(units, points.shape[0])
    centres = kmeans_plusplus(points, used, random_state=rng)[0]
    for _ in range(_KMEANS_STEPS):
        nearness = 2 * (points @ centres.T) - (centres**2).sum(axis=1)
        shares = np.eye(used)[nearness.argmax(axis=1)]
        centres = (points.T @ shares / (shares.sum(axis=0) + EMPTY)).T
    return np.pad(shares, [(0, 0), (0, units - used)])


def fit_mixture(
    shares: Floats,
    maximise: Callable[[Floats], Units],
    log_densities: Callable[[Units], Floats],
    max_iter: int,
    tol: float,
    counts: Floats | None = None,
) -> tuple[Units, Floats, int]:
    """Return the units, their log weights, and the number of steps taken.

    `shares` has a row for each observation: the probability that each unit made it. `counts`
    says how often each was made, and `maximise` is given the shares times those.
    """
    before, steps = np.inf, 0
    while True:
        shares = shares if counts is None else shares * counts[:, None]
        sizes, steps = shares.sum(axis=0) + EMPTY, steps + 1
        units, log_weights = maximise(shares), np.log(sizes / sizes.sum())
        joint = log_densities(units) + log_weights
        totals = logsumexp(joint, axis=1, keepdims=True)
        likelihood = np.average(totals[:, 0], weights=counts)
        if steps == max_iter or abs(likelihood - before) < tol:
            return units, log_weights, steps
        shares, before = np.exp(joint - totals), likelihood
