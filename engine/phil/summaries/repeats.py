"""Finds the sentences that say again what a better one says."""

import numpy as np

from phil.arrays import Flags, Ints
from phil.sparse import add_cosines
from phil.summaries.terms import Terms

# Set by judgement. Stop words are not counted.
_ALIKE = 0.81  # the cosine of two sentences' words; four of five in common is not yet a repeat
_CONTAINED = 0.89, 5  # the share of one's words in the other, and their number
_RETOLD = 0.5, 6  # likewise among hits, which tell one fact in many wordings


def without_repeats(terms: Terms, ranked: Ints, are_hits: bool) -> Ints:
    """Return sentences, which are given best first, less those much like an earlier one."""
    rows = terms.rows.take(ranked)
    words = rows.keep(~terms.is_pair[rows.columns])
    cosines, ones = np.eye(len(ranked), dtype=np.float32), np.ones_like(words.values)
    add_cosines(words.starts, words.columns, ones, len(terms.keys), 1.0, cosines)
    sizes = np.diff(words.starts).astype(np.float32)
    shared = np.rint(cosines * np.sqrt(np.outer(sizes, sizes)))
    smaller, rules = np.minimum.outer(sizes, sizes), [_CONTAINED] + [_RETOLD] * are_hits
    is_contained = np.any([shared >= np.maximum(share * smaller, n) for share, n in rules], 0)
    repeats = np.tril((cosines > _ALIKE) | is_contained, -1)
    kept: Flags = np.ones(len(ranked), np.bool_)
    for at in np.flatnonzero(repeats.any(axis=1)):
        kept[at] = not (repeats[at] & kept).any()
    return ranked[kept]
