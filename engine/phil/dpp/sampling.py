"""Draws one item for each of some eigenvectors, in a time that hardly grows with the items.

Each item is drawn in proportion to its squared distance from the span of those before it. That
is at most its squared length, so it is drawn by rejection (Barthelmé, Tremblay and Amblard, 2023):
about k log k proposals in all. A proposal picks an eigenvector, and then an item by its square.
"""

import numpy as np

from phil.arrays import Floats, Ints
from phil.dpp.eigenvectors import Eigenvectors
from phil.errors import InputError
from phil.kernels import helper, kernel, vector_helper

_RUN = 32  # items to an entry of the tables, which a proposal goes through one by one
_PATIENCE = 200  # times the proposals expected; chance alone gets that far once in e^200


class Sampler:
    def __init__(self, vectors: Eigenvectors, rank: int) -> None:
        self._vectors = vectors
        self._tables = np.empty((rank, -(-len(vectors.rows) // _RUN)))
        sums, start = np.zeros(rank), 0
        for squares in vectors.squares(_RUN):
            start = _add_up(squares, sums, self._tables, start)

    def draw(self, chosen: Ints, random: np.random.Generator) -> Ints:
        with random.bit_generator.lock:  # the kernel uses the generator without the GIL
            items = _draw(*self._vectors, self._tables, chosen, random)
        if len(items) < len(chosen):
            raise InputError("the features were changed after the DPP was made; give it a copy")
        return items


@kernel
def _add_up(squares: Floats, sums: Floats, tables: Floats, entry: int) -> int:
    """Write each eigenvector's running sum at the end of each run of items."""
    for start in range(0, len(squares), _RUN):
        for item in range(start, min(start + _RUN, len(squares))):
            row = squares[item]
            for vector in range(len(sums)):
                sums[vector] += row[vector]
        for vector in range(len(sums)):
            tables[vector, entry] = sums[vector]
        entry += 1
    return entry


@vector_helper
def _dot(one: Floats, other: Floats) -> float:
    total = 0.0
    for at in range(len(one)):
        total += one[at] * other[at]
    return total


@helper
def _entry(vectors: Eigenvectors, item: int, vector: int) -> float:
    rows, scales, tiers, directions = vectors
    if not len(directions):
        return float(rows[item, vector])
    return float(scales[tiers[vector], item]) * _dot(rows[item], directions[vector])


@helper
def _propose(vectors: Eigenvectors, vector: int, table: Floats, uniform: float) -> int:
    """Return an item in proportion to its square in an eigenvector, or -1 by rounding."""
    target = uniform * table[-1]
    run = np.searchsorted(table, target, side="right")
    reached = table[run - 1] if run else 0.0
    for item in range(run * _RUN, min((run + 1) * _RUN, len(vectors.rows))):
        reached += _entry(vectors, item, vector) ** 2
        if reached > target:
            return item
    return -1


@helper
def _reflect(basis: Floats, parts: Floats, mirror: Floats) -> None:
    """Turn the rows that a point has parts along, so that it lies along the last (Householder)."""
    length = np.sqrt(_dot(parts, parts))
    parts[-1] += length if parts[-1] > 0 else -length
    scale = 2 / _dot(parts, parts)
    for axis in range(len(mirror)):
        mirror[axis] = 0
    for at in range(len(parts)):
        row, part = basis[at], scale * parts[at]
        for axis in range(len(mirror)):
            mirror[axis] += part * row[axis]
    for at in range(len(parts)):
        row, part = basis[at], parts[at]
        for axis in range(len(mirror)):
            row[axis] -= part * mirror[axis]


@kernel
def _draw(
    rows: Floats, scales: Floats, tiers: Ints, directions: Floats,
    tables: Floats, chosen: Ints, random: np.random.Generator,
) -> Ints:  # fmt: skip
    vectors, k = Eigenvectors(rows, scales, tiers, directions), len(chosen)
    items, basis, point, parts = np.full(k, -1), np.eye(k), np.empty(k), np.empty(k)
    for step in range(k):
        left = k - step  # so many rows of the basis are at right angles to the items so far
        for _ in range(_PATIENCE * k // left):
            vector = chosen[int(random.random() * k)]
            item = _propose(vectors, vector, tables[vector], random.random())
            if item < 0 or item in items[:step]:
                continue
            for axis in range(k):
                point[axis] = _entry(vectors, item, chosen[axis])
            for at in range(left):
                parts[at] = _dot(basis[at], point)
            if random.random() * _dot(point, point) < _dot(parts[:left], parts[:left]):
                items[step] = item
                break
        if items[step] < 0:
            return items[:step]
        _reflect(basis, parts[:left], point)
    return items
