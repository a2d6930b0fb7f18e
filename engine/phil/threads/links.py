"""The graph that threads run through: each document links to later ones that could follow it.

Concepts alone do not tell one takeover from the next, so candidates come from shared terms.
"""

import numpy as np

from phil.arrays import Flags, Floats, Ints, Rows, stack
from phil.kernels import guarded, in_parallel, uint64
from phil.sparse import strongest
from phil.threads.pairs import Comparer, pace
from phil.threads.profiles import width_of

_SHARD = 1_024
_PROBES = 10  # a document's strongest terms, by which others are found
_WINDOW = 100  # the next documents with a term that are looked at; keeps the time linear
_COMPARED, _LINKS = 20, 10  # for each document; twice as many made no better threads
_WEAKEST = 0.04  # likeness; below it, documents mostly share a word by chance


def links_of(terms: Rows, is_usable: Flags, clock: Floats, compare: Comparer) -> Rows:
    """Return each document's links, with their worth."""
    probes = strongest(
        terms._replace(values=terms.values * is_usable[terms.row_of_each()]), _PROBES
    )
    holders = probes.transposed(width_of(terms))

    def paced(pairs: Rows, first: int, likeness: Floats) -> Rows:
        gaps = clock[pairs.columns] - clock[first:][pairs.row_of_each()]
        return pairs._replace(values=(likeness * pace(gaps)).astype(np.float32))

    def link(first: int) -> Rows:
        pairs = Rows(
            *_later_holders(*probes.cut(first, first + _SHARD), *holders, first, len(clock))
        )
        pairs = strongest(paced(pairs, first, pairs.values), _COMPARED)
        likeness = compare(pairs.row_of_each() + first, pairs.columns).likeness
        return strongest(paced(pairs, first, likeness * (likeness >= _WEAKEST)), _LINKS)

    return stack(list(in_parallel(link, range(0, len(clock), _SHARD))))


@guarded
def _later_holders(
    starts: Ints, terms: Ints, weights: Floats,
    holder_starts: Ints, holders: Ints, held: Floats, first: int, documents: int,
) -> tuple[Ints, Ints, Floats]:  # fmt: skip
    """Return the documents soon after each that share its terms, and their part of the cosine."""
    room = len(terms) * _WINDOW + 1
    found, products = np.empty(room, np.uint32), np.empty(room, np.float32)
    found_starts, sums = np.zeros(len(starts), np.int64), np.zeros(documents, np.float32)
    size = 0
    for row in range(len(starts) - 1):
        for entry in range(starts[row], starts[row + 1]):
            start, stop = holder_starts[terms[entry]], holder_starts[terms[entry] + 1]
            start += np.searchsorted(holders[start:stop], first + row) + 1
            for at in range(uint64(start), uint64(min(stop, start + _WINDOW))):
                found[size] = holders[at]
                size += sums[holders[at]] == 0
                sums[holders[at]] += weights[entry] * held[at]
        for at in range(found_starts[row], size):
            products[at], sums[found[at]] = sums[found[at]], 0
        found_starts[row + 1] = size
    return found_starts, found[:size], products[:size]
