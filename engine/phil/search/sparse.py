"""Cosines between sparse rows."""

import numpy as np

from phil.arrays import Floats, Ints
from phil.kernels import guarded, uint64


@guarded
def cosines_to_centroid(
    starts: Ints, columns: Ints, values: Floats, width: int, weights: Floats
) -> Floats:
    """Return each unit row's cosine to the weighted sum of the rows."""
    centroid, cosines = np.zeros(width, np.float32), np.zeros(len(weights))
    for row, weight in enumerate(weights):
        if weight:
            for entry in range(uint64(starts[row]), uint64(starts[row + 1])):
                centroid[columns[entry]] += weight * values[entry]
    squares = 1e-30
    for row, weight in enumerate(weights):
        product = np.float32(0)
        for entry in range(uint64(starts[row]), uint64(starts[row + 1])):
            product += values[entry] * centroid[columns[entry]]
        cosines[row] = product
        squares += weight * product
    for row in range(len(cosines)):
        cosines[row] /= np.sqrt(squares)
    return cosines


@guarded
def add_cosines(
    starts: Ints, columns: Ints, values: Floats, width: int,
    weight: float, similarity: Floats,
) -> None:  # fmt: skip
    """Add a multiple of the cosines of the rows to a matrix, off its diagonal."""
    ends = np.zeros(width + 1, np.uint32)
    for column in columns:
        ends[column + 1] += 1
    for column in range(width):
        ends[column + 1] += ends[column]
    firsts = ends.copy()
    holders, held = np.empty(ends[-1], np.uint32), np.empty(ends[-1], np.float32)
    sums = np.zeros(len(similarity), np.float32)
    for row in range(len(similarity)):
        weights, squares = values[starts[row] : starts[row + 1]], np.float32(1e-30)
        for value in weights:
            squares += value * value
        scale = 1 / np.sqrt(squares)
        for at, column in enumerate(columns[starts[row] : starts[row + 1]]):
            value, end = np.float32(weights[at] * scale), ends[column]
            for earlier in range(firsts[column], end):
                sums[holders[earlier]] += value * held[earlier]
            holders[end], held[end], ends[column] = row, value, end + 1
        for other in range(row):
            similarity[row, other] += weight * sums[other]
            similarity[other, row], sums[other] = similarity[row, other], 0
