"""Words, or pairs of words, as features: their counts and their weights."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Keys, Rows
from phil.kernels import float32, kernel, uint64
from phil.labelling.keys import Table
from phil.text.bags import count_terms


class Terms(NamedTuple):
    table: Table
    idf: Floats

    @classmethod
    def of(cls, keys: Keys) -> "Terms":
        return cls(Table.of(keys), np.ones(len(keys), np.float32))

    def counts(self, places: Ints, starts: Ints) -> Rows:
        return Rows(*count_terms(places, starts, len(self.idf)))

    def weigh(self, counts: Rows) -> Rows:
        """Return tf-idf rows of unit length."""
        return counts._replace(values=_weighed(*counts[:2], np.log(counts.values), self.idf))


@kernel
def _weighed(starts: Ints, columns: Ints, values: Floats, idf: Floats) -> Floats:
    for row in range(len(starts) - 1):
        entries, squares = range(uint64(starts[row]), uint64(starts[row + 1])), float32(1e-30)
        for entry in entries:
            values[entry] = (float32(1) + values[entry]) * idf[columns[entry]]
            squares += values[entry] * values[entry]
        scale = float32(1) / np.sqrt(squares)
        for entry in entries:
            values[entry] *= scale
    return values
