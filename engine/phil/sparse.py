"""Sums and cosines of sparse rows."""

import numpy as np

from phil.arrays import Floats, Ints, Rows, rows_from
from phil.kernels import float32, guarded, guarded_helper, helper, kernel, uint64

_SPARE_AXES, _ITERATIONS = 10, 6


def unit_rows(rows: Rows) -> Rows:
    norms = np.sqrt(row_sums(rows._replace(values=rows.values**2)) + 1e-30).astype(np.float32)
    return rows._replace(values=rows.values / np.repeat(norms, np.diff(rows.starts)))


def row_sums(rows: Rows) -> Floats:
    sums = np.add.reduceat(np.append(rows.values, 0.0), rows.starts[:-1])
    return np.where(np.diff(rows.starts), sums, 0)  # NumPy gives an empty row the next one's first


def summed(rows: Ints, columns: Ints, values: Floats, height: int, width: int) -> Rows:
    """Make rows from entries in any order, adding up those of one row and column."""
    return Rows(*_summed(*rows_from(rows, columns, values, height), width))


def product(rows: Rows, matrix: Floats) -> Floats:
    return _product(*rows, np.ascontiguousarray(matrix, np.float32))


@guarded
def _product(starts: Ints, columns: Ints, values: Floats, matrix: Floats) -> Floats:
    result = np.zeros((len(starts) - 1, matrix.shape[1]), np.float32)
    _add_products(starts, columns, values, matrix, result)
    return result


@guarded_helper
def _add_products(
    starts: Ints, columns: Ints, values: Floats, matrix: Floats, result: Floats
) -> None:
    for row in range(len(result)):
        stop = starts[row + 1]
        for entry in range(starts[row], stop, 4):  # four at once, so that their reads overlap
            b, c, d = min(entry + 1, stop - 1), min(entry + 2, stop - 1), min(entry + 3, stop - 1)
            _add_four(
                result[row],
                values[entry], matrix[columns[entry]],
                values[b] * float32(entry + 1 < stop), matrix[columns[b]],
                values[c] * float32(entry + 2 < stop), matrix[columns[c]],
                values[d] * float32(entry + 3 < stop), matrix[columns[d]],
            )  # fmt: skip


@helper
def _add_four(
    sums: Floats, a: float, ra: Floats, b: float, rb: Floats,
    c: float, rc: Floats, d: float, rd: Floats,
) -> None:  # fmt: skip
    for axis in range(len(sums)):
        sums[axis] += (a * ra[axis] + b * rb[axis]) + (c * rc[axis] + d * rd[axis])


def main_axes(vectors: Rows, width: int, count: int, rng: np.random.Generator) -> Floats:
    """Return the leading right singular vectors, by subspace iteration."""
    columns = vectors.transposed(width)
    axes = rng.standard_normal((width, count + _SPARE_AXES), np.float32)
    for _ in range(_ITERATIONS):
        axes = np.linalg.svd(product(columns, product(vectors, axes)), full_matrices=False)[0]
    return np.ascontiguousarray(axes[:, :count])


def strongest(rows: Rows, most: int) -> Rows:
    """Return the largest positive entries of each row, largest first."""
    return Rows(*_strongest(*rows, most))


@guarded
def _strongest(starts: Ints, columns: Ints, values: Floats, most: int) -> tuple[Ints, Ints, Floats]:
    kept = np.zeros(len(starts), np.int64)
    best_columns, best = np.empty(len(columns), np.uint32), np.empty(len(values), np.float32)
    for row in range(len(starts) - 1):
        first = stop = kept[row]
        for entry in range(starts[row], starts[row + 1]):
            if values[entry] > (best[stop - 1] if stop - first == most else 0):
                stop = min(stop + 1, first + most)
                at = stop - 1
                while at > first and best[at - 1] < values[entry]:
                    best_columns[at], best[at] = best_columns[at - 1], best[at - 1]
                    at -= 1
                best_columns[at], best[at] = columns[entry], values[entry]
        kept[row + 1] = stop
    return kept, best_columns[: kept[-1]], best[: kept[-1]]


@kernel
def _summed(starts: Ints, columns: Ints, values: Floats, width: int) -> tuple[Ints, Ints, Floats]:
    kept, latest = np.zeros(len(starts), np.int64), np.full(width, -1)
    size = 0
    for row in range(len(starts) - 1):
        for entry in range(starts[row], starts[row + 1]):
            column = columns[entry]
            if latest[column] >= kept[row]:
                values[latest[column]] += values[entry]
            else:
                columns[size], values[size], latest[column] = column, values[entry], size
                size += 1
        kept[row + 1] = size
    return kept, columns[:size], values[:size]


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
