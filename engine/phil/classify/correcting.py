"""A discriminative correction to a generative classifier: a weight for each class and feature."""

import numpy as np
from sklearn.utils.extmath import row_norms

from phil.arrays import Floats, Ints
from phil.classify.base import Matrix
from phil.kernels import kernel

# These were chosen on the labelled sets, with tf-idf. They apply to samples of unit length.
_PASSES, _STEP = 4, 0.5
_MARGIN = 4.5  # nats; a model is surer of the samples that it was fitted to than of new ones


def correction_for(X: Matrix, classes: Ints, scores: Floats, rng: np.random.RandomState) -> Floats:
    """Raise the likelihood of the samples' classes by stochastic gradients, from their `scores`.

    A correction that adds errors is dropped. That happens where features are few, since a linear
    term then cannot bring every sample to the margin.
    """
    lengths, sizes = row_norms(X), np.bincount(classes)
    lengths[lengths == 0] = 1
    values = X.data / np.repeat(lengths, np.diff(X.indptr))
    handicapped = scores / lengths[:, None]
    handicapped[np.arange(len(classes)), classes] -= _MARGIN
    order = np.concatenate([rng.permutation(len(classes)) for _ in range(_PASSES)])
    steps = _STEP * np.linspace(1, 0, len(order)) * np.sqrt(sizes.mean() / sizes)[classes[order]]
    weights = np.zeros((X.shape[1], len(sizes)))
    rows = X.indptr.astype(np.int64), X.indices.astype(np.uint32), values.astype(np.float32)
    _ascend(*rows, classes.astype(np.int64), handicapped, order, steps, weights)
    before, after = (np.sum(s.argmax(axis=1) == classes) for s in (scores, scores + X @ weights))
    return weights.T * bool(after >= before)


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
