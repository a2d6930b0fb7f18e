"""A DPP by its definition: every set's determinant, in exact fractions."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from phil.dpp import DPP

FORMS = ["features", "wide features", "kernel"]


def dpp_of(form, rows, quality):
    """Return the DPP whose L is diag(quality) rows rows' diag(quality), made in one of 3 ways."""
    if form == "kernel":
        return DPP.from_kernel(rows @ rows.T, quality)
    padding = len(rows) if form == "wide features" else 0
    return DPP.from_features(np.pad(rows, [(0, 0), (0, padding)]), quality, normalize=False)


def determinant(matrix):
    rows, product = [list(row) for row in matrix], Fraction(1)
    for at, row in enumerate(rows):  # a zero pivot of a semi-definite matrix makes it singular
        if not (product := product * row[at]):
            break
        for below in rows[at + 1 :]:
            ratio = below[at] / row[at]
            below[at:] = [
                value - ratio * own for value, own in zip(below[at:], row[at:], strict=True)
            ]
    return product


def weights(rows, quality):
    """Return det L[Y] for every set Y."""
    exact = np.vectorize(Fraction, otypes=[object])
    scaled = exact(np.asarray(rows, float)) * exact(np.asarray(quality, float))[:, None]
    kernel, items = scaled @ scaled.T, range(len(rows))
    sets = (each for size in range(len(rows) + 1) for each in combinations(items, size))
    return {each: determinant(kernel[np.ix_(each, each)]) for each in sets}


def distribution(weights, k=None, include=(), exclude=()):
    allowed = {
        items: weight
        for items, weight in weights.items()
        if k in (None, len(items)) and set(include) <= set(items) and not set(exclude) & set(items)
    }
    total = sum(allowed.values())
    return {items: float(allowed.get(items, 0) / total) for items in weights}


def inclusion(probabilities, items):
    return sum(chance for each, chance in probabilities.items() if set(items) <= set(each))
