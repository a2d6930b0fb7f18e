"""The one form that every model takes once it is fitted."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.labelling.features import Blocks
from phil.sparse import product


class Scorer(NamedTuple):
    """Each class has hidden units, linear in the features, and scores their log-sum-exp."""

    weights: Floats  # a row for each feature, and a column for each unit, class by class
    biases: Floats  # a row for each class, and a column for each of its units

    def of_units(self, blocks: Blocks[Rows], starts: Ints) -> Floats:
        spans = zip(blocks, starts, starts[1:], strict=False)
        sums = sum(product(rows, self.weights[first:stop]) for rows, first, stop in spans)
        return np.asarray(np.reshape(sums, (-1, *self.biases.shape)) + self.biases)


def of_classes(units: Floats) -> Floats:
    return np.asarray(np.logaddexp.reduce(units, axis=2))


def probabilities_of(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=np.float64)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
