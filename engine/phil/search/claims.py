"""Turns scores into probabilities of relevance, according to how open the query is.

For a specific query a slightly lower score means far less relevance, and variety must cost little.
For a bare name, the many documents that have all of it are about as relevant as each other.
"""

from math import exp
from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.kernels import kernel
from phil.search.pool import Pool

# Relevance is exp(steepness × (score / best score - 1)).
_STEEPNESS = 20.0  # keeps the loss of nDCG on the retrieval sets under 1%
_OPEN_STEEPNESS = 1.0  # so that a meaning's share is close to its share of the documents
_QUALITY_STEEPNESS = 6.0  # within a meaning, a match in the title still comes first
_SEVERAL_WORDS = 5.0  # steepens both, since scattered words are often no match at all
NEAR_BEST = 0.15  # within this of the best score, the likeliest meaning of an open query is first
FAR_BEHIND = exp(-_STEEPNESS * NEAR_BEST)  # the same, as a share of its strict relevance
_UNCOUNTED_VOTE = 0.1  # of a candidate that a census, which is fair to long texts, left out
_COMPLETE = 0.999  # of the query's idf
_OPEN_AT = 10  # candidates that have the whole query
_RANK_DECAY, _RANK_QUALITY_DECAY = 0.2, 0.005  # chosen on the ambiguous web queries


class Claims(NamedTuple):
    """The candidates' claims to a place."""

    strict: Floats  # the probability of relevance if the query has one clear meaning
    relevance: Floats  # the same, allowing for how open the query is
    votes: Floats  # towards the likelihood of its meaning
    quality: Floats  # orders the candidates of one meaning
    openness: float  # 1 for a bare name, which many candidates match equally well
    least_to_lead: float  # the share of the best's strict relevance that may still come first


def claims_of_search(pool: Pool, match: Floats, final: Floats, census: Ints | None) -> Claims:
    (strict, relevance, quality), openness = _claims(pool.coverage, pool.asked, match, final)
    votes = relevance
    if census is not None:
        votes = relevance * np.where(np.isin(pool.positions, census), 1, _UNCOUNTED_VOTE)
    return Claims(strict, relevance, votes, quality, openness, FAR_BEHIND**openness)


def claims_of_ranking(pool: Pool, standing: Floats) -> Claims:
    """Return the claims of another engine's results, whose standing falls from 1 to about 0.5."""
    complete = float(np.mean(pool.coverage > _COMPLETE))
    openness = min(max((complete - 0.3) / 0.4, 0.0), 1.0)  # snippets may leave the query out
    strict, ranks = np.exp(_STEEPNESS * (standing - 1)), 1 + np.arange(len(standing)) / 3
    lifted = strict ** (1 - openness)
    relevance = lifted * ranks ** (-_RANK_DECAY * openness)
    return Claims(strict, relevance, relevance, lifted * ranks**-_RANK_QUALITY_DECAY, openness, 1.0)


@kernel
def _claims(coverage: Floats, asked: int, match: Floats, final: Floats) -> tuple[Floats, float]:
    best, rivals = final.argmax(), -1
    for held in coverage:
        rivals += held > _COMPLETE
    openness = min(max(rivals, 0) / _OPEN_AT, 1.0) / max(asked - 1, 1)
    claims = np.empty((3, len(final)))
    for candidate, held in enumerate(coverage):
        strict = _STEEPNESS * (final[candidate] / (final[best] or 1.0) - 1)
        lift = openness * (held > _COMPLETE)
        unlifted, shortfall = (1 - lift) * strict, lift * (match[candidate] - 1)
        unlifted += _SEVERAL_WORDS * (asked > 1) * shortfall
        claims[0, candidate] = np.exp(strict)
        claims[1, candidate] = np.exp(unlifted + _OPEN_STEEPNESS * shortfall)
        claims[2, candidate] = np.exp(unlifted + _QUALITY_STEEPNESS * shortfall)
    return claims, openness
