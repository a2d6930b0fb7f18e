"""How alike two candidates are, apart from both having the query's words."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.kernels import kernel
from phil.search.pool import Pool
from phil.sparse import add_cosines

# Chosen on the ambiguous web queries, and on words of different newsgroups merged into one.
_BESIDE_QUERY = 1.4  # a word next to one of the query's says more about its meaning
_NETWORK_SHARE = 0.12
# The network may only strengthen what shared terms suggest. Left free, it joins "apple pie" to
# "Apple phone" through the query's own word.
_NETWORK_REACH = 10.0
_STRONGEST = 8
_SECOND_HAND = 0.35  # the share of a similarity that comes from shared neighbours
_OWN_NEIGHBOUR = 0.4  # how much a candidate counts among its own neighbours


class Likeness(NamedTuple):
    profiles: Rows  # of terms
    beliefs: Rows | None
    by_terms: Floats  # positive semi-definite, with ones on the diagonal
    overall: Floats


def profiles_of(pool: Pool, members: Ints) -> Rows:
    return Rows(*_profiles(pool.terms, pool.starts, members, pool.idf, pool.asked))


def compare(pool: Pool, members: Ints) -> Likeness:
    profiles = profiles_of(pool, members)
    by_terms, overall = np.zeros((2, len(members), len(members)), np.float32)
    by_terms.flat[:: len(members) + 1] = 1
    add_cosines(*profiles, len(pool.idf), 1.0, by_terms)
    if not pool.concept_count:
        return Likeness(profiles, None, by_terms, by_terms)
    positions = pool.positions[members]
    beliefs = pool.snapshot.beliefs(positions)
    for rows in (beliefs, pool.snapshot.concepts(positions, _STRONGEST)):
        add_cosines(*rows, pool.concept_count, 0.5, overall)
    _blend(by_terms.ravel(), overall.ravel())
    return Likeness(profiles, beliefs, by_terms, overall)


@kernel
def _blend(by_terms: Floats, by_network: Floats) -> None:
    for pair, alike in enumerate(by_terms):
        supported = min(by_network[pair], _NETWORK_REACH * alike)
        by_network[pair] = alike + _NETWORK_SHARE * (supported - alike)


@kernel
def with_shared_neighbours(similarity: Floats) -> tuple[Floats, float]:
    """Blend in how alike two candidates' neighbours are, as short texts may share no word.

    Return the new similarities, and their mean between different candidates, which is unchanged.
    """
    size = len(similarity)
    profiles, blended = similarity.copy(), np.zeros((size, size), np.float32)
    for item in range(size):
        profiles[item, item] = _OWN_NEIGHBOUR
    for item in range(size):
        row = blended[item, : item + 1]
        for middle in range(size):
            weight, others = profiles[item, middle], profiles[middle]
            for other in range(len(row) if weight else 0):
                row[other] += weight * others[other]
    direct = indirect = 1e-30
    for item in range(size):
        for other in range(item):
            blended[item, other] /= np.sqrt(blended[item, item] * blended[other, other])
            direct += similarity[item, other]
            indirect += blended[item, other]
    for item in range(size):
        for other in range(item):
            second_hand = blended[item, other] * direct / indirect
            blended[item, other] = similarity[item, other] + _SECOND_HAND * (
                second_hand - similarity[item, other]
            )
            blended[other, item] = blended[item, other]
    for item in range(size):
        blended[item, item] = 1
    return blended, 2 * direct / max(size * (size - 1), 1)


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
            term = columns[entry]
            values[entry], counts[term] = counts[term] * np.sqrt(idf[term]), 0
        if size == row_starts[row] and starts[2 * member] < starts[2 * member + 2]:
            columns[size], values[size] = 0, 1  # texts that only repeat the query are all alike
            size += 1
        row_starts[row + 1] = size
    return row_starts, columns[:size], values[:size]
