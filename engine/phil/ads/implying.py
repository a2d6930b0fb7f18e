"""How strongly a text implies a word that it lacks, going by the concepts of the two."""

import numpy as np

from phil.arrays import Floats, Ints, Keys, Rows
from phil.index.model import Model
from phil.kernels import guarded

# A network is heeded if its usual text had this many terminals. One of ad titles has about 3.
_LEAST_SCALE = 4.0
_FAINT, _CLEAR = 0.3, 0.7  # implication rises from 0 to 1 between these


def is_telling(model: Model) -> bool:
    """Say whether a network was learned from texts long enough to show what goes together."""
    return bool(np.exp(model.network.lengths[0]) >= _LEAST_SCALE)


def implication(model: Model, keys: Keys, vectors: Rows) -> Floats:
    """Return a row for each term, with how strongly each unit vector implies it, from 0 to 1."""
    return _implication(
        *model.loadings, model.network.universal, model.rates, model.network.concepts,
        model.terminals_of(keys), *vectors,
    )  # fmt: skip


@guarded
def _implication(
    link_starts: Ints, pointed: Ints, loadings: Floats, universal: Floats, rates: Floats,
    width: int, terminals: Ints, starts: Ints, concepts: Ints, values: Floats,
) -> Floats:  # fmt: skip
    implied = np.zeros((len(terminals), len(starts) - 1), np.float32)
    dense = np.zeros(width, np.float32)
    for term, terminal in enumerate(terminals):
        if terminal >= len(rates):
            continue
        links, squares = range(link_starts[terminal], link_starts[terminal + 1]), 1e-30
        for link in links:
            dense[pointed[link]] = loadings[link]
            squares += loadings[link] ** 2
        # A word that turns up on any subject, such as "free", is implied by none.
        scale = (1 - universal[terminal] / rates[terminal]) / np.sqrt(squares)
        for row in range(len(starts) - 1):
            product = 0.0
            for entry in range(starts[row], starts[row + 1]):
                product += values[entry] * dense[concepts[entry]]
            implied[term, row] = min(max((scale * product - _FAINT) / (_CLEAR - _FAINT), 0), 1)
        for link in links:
            dense[pointed[link]] = 0
    return implied
