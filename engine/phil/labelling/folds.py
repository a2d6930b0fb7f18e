"""Which examples are held out together."""

import numpy as np

from phil.arrays import Ints

FOLDS, NEVER = 5, -1
_MOST_SCORES = 4_000_000  # of held-out examples for classes; bounds the memory of blending


def folds_of(classes: Ints, firsts: Ints, rng: np.random.Generator) -> Ints:
    """Deal each class's examples round the folds. `firsts` has the first with each one's text.

    Copies share a fold, or they would vouch for each other. A class that would be in just one
    fold is never held out, since nothing would be left to learn it from.
    """
    distinct = rng.permutation(np.unique(firsts))[: _MOST_SCORES // (classes.max() + 1)]
    dealt = distinct[np.argsort(classes[distinct], kind="stable")]
    folds = np.full(len(classes), NEVER)
    folds[dealt] = np.arange(len(dealt)) % FOLDS
    folds = folds[firsts]
    one_of_each = folds[np.unique(classes, return_index=True)[1]]
    is_spread = np.bincount(classes, folds != one_of_each[classes]) > 0
    return np.where(is_spread[classes], folds, NEVER)
