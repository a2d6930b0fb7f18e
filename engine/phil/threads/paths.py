"""Measures whole paths, which are rows of documents.

A path's quality in the DPP sees one link at a time, so it misses a thread that drifts off its story
or comes back to a copy. Here every two documents of a path are compared.
"""

import numpy as np

from phil.arrays import Flags, Floats, Ints, Rows
from phil.sparse import summed
from phil.threads.pairs import Comparer, Comparison
from phil.threads.profiles import width_of

# A path is two stories if its seam is less than this, or than this share of its usual likeness.
# Any looser, and 300 wire stories gave jumbles.
_LOOSEST, _SEAM = 0.02, 0.3


def within(paths: Ints, compare: Comparer) -> Comparison:
    """Compare every two documents of each path. The result has a row for each path."""
    earlier, later = np.triu_indices(paths.shape[1], 1)
    pairs = compare(paths[:, earlier].ravel(), paths[:, later].ravel())
    return Comparison._make(each.reshape(len(paths), len(later)) for each in pairs)


def seams(likeness: Floats, length: int) -> Floats:
    """Return the least likeness of a path's start to its rest, or of one document to the rest."""
    earlier, later = np.triu_indices(length, 1)
    cuts = [(earlier < place) & (later >= place) for place in range(1, length)]
    cuts += [(earlier == place) | (later == place) for place in range(length)]
    return np.asarray(np.min([likeness[:, across].mean(axis=1) for across in cuts], axis=0))


def rifts(likeness: Floats, length: int) -> Floats:
    """Return the likeness of the two sides that form round each path's least alike documents.

    It shows two stories that take turns, which no seam does.
    """
    earlier, later = np.triu_indices(length, 1)
    square = np.full((len(likeness), length, length), np.inf, np.float32)
    square[:, earlier, later] = square[:, later, earlier] = likeness
    rows, least = np.arange(len(likeness)), likeness.argmin(axis=1)
    side = square[rows, earlier[least]] > square[rows, later[least]]
    across = side[:, earlier] != side[:, later]
    return np.asarray((likeness * across).sum(axis=1) / across.sum(axis=1))


def is_whole(weakest: Floats, usual: Floats) -> Flags:
    return np.asarray(weakest >= np.maximum(_LOOSEST, _SEAM * usual))


def pooled(rows: Rows, paths: Ints) -> Rows:
    """Return the sum of each path's rows."""
    members = rows.take(paths.ravel())
    owners = members.row_of_each() // paths.shape[1]
    return summed(owners, members.columns, members.values, len(paths), width_of(members))


def shared_terms(terms: Rows, paths: Ints) -> Rows:
    """Return each path's terms, by their weight and by how many of its documents have them."""
    members, places = terms.take(paths.ravel()), np.arange(paths.size).reshape(paths.shape)
    weights = pooled(members, places)
    holders = pooled(members._replace(values=np.ones_like(members.values)), places)
    return weights._replace(values=weights.values * holders.values)
