"""A discriminative correction to a generative classifier: a weight for each class and feature."""

import numpy as np
from sklearn.utils.extmath import row_norms

from phil.arrays import Floats, Ints
from phil.classify.base import Matrix
from phil.kernels import kernel

# These were chosen on the labelled sets. The margin and the step are in multiples of the lead
# that a usual sample's class has, since a model is surer of its own samples than of new ones.
_PASSES, _MARGIN, _STEP = 4, 1.5, 0.1
_DAMPING = 0.3  # a power of a feature's sum of squares, so that common ones move more slowly
_MOST_LOST = 0.02  # of the samples


def correction_for(X: Matrix, classes: Ints, scores: Floats, rng: np.random.RandomState) -> Floats:
    """Raise the likelihood of the samples' classes by stochastic gradients, from their `scores`.

    A correction that adds errors is dropped. That happens where features are few, since a linear
    term then cannot bring every sample to the margin.
    """
    sizes, own = np.bincount(classes), (np.arange(len(classes)), classes)
    weights = np.zeros((X.shape[1], len(sizes)))
    if len(sizes) < 2 or not X.count_nonzero():
        return weights.T
    lengths = row_norms(X)
    lengths[lengths == 0] = 1
    values = X.data / np.repeat(lengths, np.diff(X.indptr))
    paces = (1 + np.bincount(X.indices, values**2, X.shape[1])) ** -_DAMPING
    paces /= np.sqrt(np.sum((values * paces[X.indices]) ** 2) / len(classes))
    rivals = scores / lengths[:, None]
    theirs, rivals[own] = rivals[own], -np.inf
    lead = max(np.median(theirs - rivals.max(axis=1)), 0)
    rivals[own] = theirs - _MARGIN * lead
    order = np.concatenate([rng.permutation(len(classes)) for _ in range(_PASSES)])
    steps = np.linspace(_STEP * lead, 0, len(order)) * np.sqrt(sizes.mean() / sizes)[classes[order]]
    rows = X.indptr.astype(np.int64), X.indices.astype(np.uint32), values * paces[X.indices]
    _ascend(*rows, classes.astype(np.int64), rivals, order, steps, weights)
    weights *= paces[:, None]
    before, after = (np.mean(s.argmax(axis=1) == classes) for s in (scores, scores + X @ weights))
    return weights.T * bool(after >= before - _MOST_LOST)


@kernel
def _ascend(
    starts: Ints, columns: Ints, values: Floats, classes: Ints, scores: Floats,
    order: Ints, steps: Floats, weights: Floats,
) -> None:  # fmt: skip
    width = weights.shape[1]
    slopes = np.empty(width)
    for turn, row in enumerate(order):
        for c in range(width):
            slopes[c] = scores[row, c]
        for entry in range(starts[row], starts[row + 1]):
            value, factors = values[entry], weights[columns[entry]]
            for c in range(width):
                slopes[c] += value * factors[c]
        best, total = slopes.max(), 0.0
        for c in range(width):
            slopes[c] = np.exp(slopes[c] - best)
            total += slopes[c]
        for c in range(width):
            slopes[c] = steps[turn] * ((c == classes[row]) - slopes[c] / total)
        for entry in range(starts[row], starts[row + 1]):
            value, factors = values[entry], weights[columns[entry]]
            for c in range(width):
                factors[c] += value * slopes[c]
