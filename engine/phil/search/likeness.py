"""How alike two candidates are, apart from both having the query's words."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.kernels import kernel
from phil.search.pool import Pool
from phil.search.sparse import add_cosines

# Chosen on the ambiguous web queries, and on words of different newsgroups merged into one.
_COUNT_POWER = 0.7
_BESIDE_QUERY = 1.4  # a word next to one of the query's says more about its meaning
_NETWORK_SHARE = 0.08  # for the beliefs, and again for the strongest concepts
_STRONGEST = 8


class Likeness(NamedTuple):
    profiles: Rows  # of terms
    beliefs: Rows | None
    similarity: Floats  # positive semi-definite, with ones on the diagonal


def compare(pool: Pool, members: Ints) -> Likeness:
    profiles = Rows(*_profiles(pool.terms, pool.starts, members, pool.idf, pool.asked))
    similarity = np.zeros((len(members), len(members)), np.float32)
    similarity.flat[:: len(members) + 1] = 1
    if not pool.concept_count:
        add_cosines(*profiles, len(pool.idf), 1.0, similarity)
        return Likeness(profiles, None, similarity)
    positions = pool.positions[members]
    beliefs, concepts = (
        pool.snapshot.beliefs(positions),
        pool.snapshot.concepts(positions, _STRONGEST),
    )
    add_cosines(*profiles, len(pool.idf), 1 - 2 * _NETWORK_SHARE, similarity)
    add_cosines(*beliefs, pool.concept_count, _NETWORK_SHARE, similarity)
    add_cosines(*concepts, pool.concept_count, _NETWORK_SHARE, similarity)
    return Likeness(profiles, beliefs, similarity)


@kernel
def _profiles(
    terms: Ints, starts: Ints, members: Ints, idf: Floats, asked: int
) -> tuple[Ints, Ints, Floats]:
    """Weigh each candidate's other terms. Titles count no extra: they often hold a site's name."""
    row_starts = np.zeros(len(members) + 1, np.int64)
    columns, values = np.empty(len(terms) + 1, np.uint32), np.empty(len(terms), np.float32)
    counts = np.zeros(len(idf), np.float32)
    size = 0
    for row, member in enumerate(members):
        for field in range(2 * member, 2 * member + 2):
            tokens = terms[starts[field] : starts[field + 1]]
            for at, term in enumerate(tokens):
                if term >= asked:
                    beside = min(tokens[max(at - 1, 0)], tokens[min(at + 1, len(tokens) - 1)])
                    columns[size] = term
                    size += counts[term] == 0
                    counts[term] += _BESIDE_QUERY if beside < asked else 1
        for entry in range(row_starts[row], size):
            count, counts[columns[entry]] = counts[columns[entry]], 0
            damped = count if count == 1 else count ** np.float32(_COUNT_POWER)
            values[entry] = damped * np.sqrt(idf[columns[entry]])
        row_starts[row + 1] = size
    return row_starts, columns[:size], values[:size]
