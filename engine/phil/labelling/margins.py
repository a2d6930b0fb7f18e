"""Linear support vector machines, each class against the rest, with the squared hinge loss.

This is dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan, 2008), for all the
classes in one pass over an example. scikit-learn's shares a random generator between threads, so
folds that ran at once would not repeat.
"""

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.kernels import kernel, uint64

_BIAS = 0.3  # the value of a feature that every example has
_TOLERANCE, _MOST_PASSES = 0.01, 30  # the first is of the mean slope of the duals that moved


def fit_margins(
    rows: Rows, width: int, classes: Ints, cost: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return a weight for each feature and class, and each class's bias."""
    count = classes.max() + 1
    weights, biases = np.zeros((width, count), np.float32), np.zeros(count, np.float32)
    duals = np.zeros((rows.height, count), np.float32)
    for _ in range(_MOST_PASSES):
        order = rng.permutation(rows.height)
        if _descend(*rows, classes, order, 0.5 / cost, duals, weights, biases) < _TOLERANCE:
            break
    return weights, biases


@kernel
def _descend(
    starts: Ints, columns: Ints, values: Floats, classes: Ints, order: Ints, ridge: float,
    duals: Floats, weights: Floats, biases: Floats,
) -> float:  # fmt: skip
    width = len(biases)
    scores, steps = np.empty(width, np.float32), np.empty(width, np.float32)
    slopes, moved = 0.0, 1e-9
    for row in order:
        entries, curve = range(uint64(starts[row]), uint64(starts[row + 1])), ridge + _BIAS**2
        for c in range(width):
            scores[c] = biases[c]
        for entry in entries:
            value, factors = values[entry], weights[columns[entry]]
            curve += value * value
            for c in range(width):
                scores[c] += value * factors[c]
        before = moved
        for c in range(width):
            sign = 1.0 if c == classes[row] else -1.0
            step = max((1 - sign * scores[c] - ridge * duals[row, c]) / curve, -duals[row, c])
            duals[row, c] += step
            steps[c] = sign * step
            biases[c] += _BIAS**2 * steps[c]
            slopes, moved = slopes + abs(step) * curve, moved + (step != 0)
        if moved > before:
            for entry in entries:
                value, factors = values[entry], weights[columns[entry]]
                for c in range(width):
                    factors[c] += value * steps[c]
    return slopes / moved
