"""Cosines of documents' concept vectors to a query's, as a whole and word by word."""

import numpy as np

from phil.arrays import Flags, Floats, Ints
from phil.kernels import guarded, guarded_helper, uint64


@guarded
def products(starts: Ints, columns: Ints, values: Floats, rows: Ints, dense: Floats) -> Floats:
    """Return the product of each chosen row with a dense vector."""
    result = np.zeros(len(rows))
    for place, row in enumerate(rows):
        result[place] = _product(starts, columns, values, row, dense)
    return result


@guarded
def fill_signals(
    loading_starts: Ints, pointed: Ints, loadings: Floats,
    query: Floats, terminals: Ints, weights: Floats, holds: Flags,
    starts: Ints, concepts: Ints, values: Floats, trust: float, cosines: Floats, implied: Floats,
) -> None:  # fmt: skip
    """Fill in each row's cosine to the query, and the share of the query's weight that it implies.

    A row implies a term that it does not hold by the cosine of their concepts.
    """
    dense, total = np.zeros(len(query), np.float32), 1e-30
    for row in range(len(cosines)):
        cosines[row] = trust * _product(starts, concepts, values, row, query)
    for weight in weights:
        total += weight
    for term, terminal in enumerate(terminals):
        if terminal < len(loading_starts) - 1:
            links, squares = range(loading_starts[terminal], loading_starts[terminal + 1]), 1e-30
            for link in links:
                dense[pointed[link]] = loadings[link]
                squares += loadings[link] ** 2
            scale = trust * weights[term] / total / np.sqrt(squares)
            for row in range(len(implied) if len(links) else 0):
                if not holds[term, row]:
                    implied[row] += scale * _product(starts, concepts, values, row, dense)
            for link in links:
                dense[pointed[link]] = 0


@guarded_helper
def _product(starts: Ints, concepts: Ints, values: Floats, row: int, dense: Floats) -> float:
    product = np.float32(0)
    for entry in range(uint64(starts[row]), uint64(starts[row + 1])):
        product += values[entry] * dense[concepts[entry]]
    return float(product)
