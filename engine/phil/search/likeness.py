"""How alike two candidates are, apart from both having the query's words."""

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


def term_profiles(pool: Pool) -> Rows:
    return Rows(*_profiles(pool.terms, pool.starts, pool.idf, pool.asked))


def likeness(pool: Pool, profiles: Rows) -> Floats:
    """Return a positive semi-definite matrix with ones on the diagonal."""
    similarity = np.eye(profiles.height, dtype=np.float32)
    share = _NETWORK_SHARE if pool.concept_count else 0.0
    add_cosines(*profiles, len(pool.idf), len(pool.idf), 1 - 2 * share, similarity)
    if share:
        add_cosines(*pool.beliefs, pool.concept_count, pool.concept_count, share, similarity)
        add_cosines(*pool.concepts, pool.concept_count, _STRONGEST, share, similarity)
    return similarity


@kernel
def _profiles(terms: Ints, starts: Ints, idf: Floats, asked: int) -> tuple[Ints, Ints, Floats]:
    """Weigh each candidate's other terms. Titles count no extra: they often hold a site's name."""
    row_starts = np.zeros(len(starts) // 2 + 1, np.int64)
    columns, values = np.empty(len(terms) + 1, np.uint32), np.empty(len(terms), np.float32)
    counts = np.zeros(len(idf), np.float32)
    size = 0
    for row in range(len(row_starts) - 1):
        for field in range(2 * row, 2 * row + 2):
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
