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
# A document finds others by its strongest terms. A small collection can afford all of them.
_FEWEST_PROBES, _ALL_PROBES = 10, 200_000
_WINDOW = 100  # the next documents with a term that are looked at; keeps the time linear
# Twice as many made no better threads of eight, but a long thread needs more to stay in its story.
_FEWEST_LINKS, _MOST_LINKS = 10, 40
_SIDE_ROAD = 0.35  # with none, one planted story in eight was lost beside a larger one
_WEAKEST = 0.025  # likeness; below it, documents mostly share a word by chance


def links_of(terms: Rows, is_usable: Flags, clock: Floats, compare: Comparer, length: int) -> Rows:
    """Return each document's links, with their worth."""
    is_shared = np.bincount(terms.columns)[terms.columns] > 1
    usable = terms.keep(is_shared & is_usable[terms.row_of_each()])
    probes = strongest(usable, max(_FEWEST_PROBES, _ALL_PROBES // len(clock)))
    holders = probes.transposed(width_of(terms))
    count = min(max(length, _FEWEST_LINKS), _MOST_LINKS)

    def paced(pairs: Rows, first: int, likeness: Floats) -> Rows:
        gaps = clock[pairs.columns] - clock[first:][pairs.row_of_each()]
        return pairs._replace(values=(likeness * pace(gaps)).astype(np.float32))

    def link(first: int) -> Rows:
        pairs = Rows(
            *_later_holders(*probes.cut(first, first + _SHARD), *holders, first, len(clock))
        )
        pairs = strongest(paced(pairs, first, pairs.values), 2 * count)
        likeness = compare(pairs.row_of_each() + first, pairs.columns).likeness
        return strongest(paced(pairs, first, likeness * (likeness >= _WEAKEST)), count)

    return stack(list(in_parallel(link, range(0, len(clock), _SHARD))))


def without_side_roads(links: Rows, clock: Floats) -> Rows:
    """Drop links far weaker than the best at both their ends, which lead into another story."""
    best, sources = np.zeros(links.height, np.float32), links.row_of_each()
    likeness = (links.values / pace(clock[links.columns] - clock[sources])).astype(np.float32)
    for ends in (sources, links.columns):
        np.maximum.at(best, ends, likeness)
    return links.keep(likeness >= _SIDE_ROAD * np.minimum(best[sources], best[links.columns]))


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
