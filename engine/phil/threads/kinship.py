"""A looser view of the documents, in which each takes on the words of those most like it.

Two reports of one story may share next to no words, while both share many with a third.
"""

from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Rows, no_rows, stack
from phil.kernels import in_parallel
from phil.sparse import strongest, summed, unit_rows
from phil.threads.links import links_of
from phil.threads.pairs import Comparer
from phil.threads.profiles import Profiles, width_of

_SHARD = 1_024
_CANDIDATES, _NEIGHBOURS, _ROUNDS, _KEPT = 20, 5, 3, 60
_BORROWED = 0.5  # the most that a neighbour weighs, beside 1 for the document


class Kinship(NamedTuple):
    profiles: Profiles  # with terms alone, so no document is a copy
    nearest: Floats  # each document's plain likeness to the one most like it


def kinship_of(profiles: Profiles, is_original: Flags, length: int) -> Kinship:
    size = profiles.terms.height
    plain = profiles._replace(phrases=no_rows(size))
    compare, terms = Comparer(plain), profiles.terms
    links = links_of(terms, np.ones(size, np.bool_), np.zeros(size), compare, _CANDIDATES)
    ends = links.row_of_each(), links.columns
    pairs = Comparer(profiles)(*ends)
    likeness, is_copy = np.tile(pairs.plain, 2), np.tile(pairs.is_copy, 2)
    sources, targets = np.concatenate(ends), np.concatenate(ends[::-1])
    # Copies that are too few to be a story would only hide a document's real neighbours.
    is_series = np.bincount(sources, is_copy, size) >= min(length, _NEIGHBOURS) - 1
    kept = (~is_copy & is_original[targets]) | is_series[sources] | is_series[targets]
    sources, targets, likeness = sources[kept], targets[kept], likeness[kept]
    nearest = np.zeros(size, np.float32)
    np.maximum.at(nearest, sources, likeness)
    # A stray's nearest document has far closer ones, so the stray takes little from it.
    shares = _BORROWED * likeness / np.maximum(nearest[sources], nearest[targets])
    weights = strongest(summed(sources, targets, shares, size, size), _NEIGHBOURS)
    for _ in range(_ROUNDS):
        terms = _blended(terms, weights)
    return Kinship(plain._replace(terms=terms, concepts=no_rows(size)), nearest)


def _blended(rows: Rows, weights: Rows) -> Rows:
    width = width_of(rows)

    def blend(first: int) -> Rows:
        own, near = rows.cut(first, first + _SHARD), weights.cut(first, first + _SHARD)
        lent = rows.take(near.columns)
        lenders = lent.row_of_each()
        owners = np.concatenate([own.row_of_each(), near.row_of_each()[lenders]])
        values = np.concatenate([own.values, lent.values * near.values[lenders]])
        columns = np.concatenate([own.columns, lent.columns])
        return unit_rows(strongest(summed(owners, columns, values, own.height, width), _KEPT))

    return stack(list(in_parallel(blend, range(0, rows.height, _SHARD))))
