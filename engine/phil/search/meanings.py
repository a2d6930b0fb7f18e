"""Groups candidates into the meanings of a query, and orders them in proportion."""

from functools import cached_property

import numpy as np

from phil.arrays import Floats, Ints
from phil.dpp.greedy import Items, choose_in_proportion
from phil.kernels import kernel
from phil.linkage import average_link
from phil.search.claims import Claims
from phil.search.likeness import compare, with_shared_neighbours
from phil.search.pool import Pool

# Chosen together on the ambiguous web queries and on merged words, and checked on ordinary queries.
_CUT, _CUT_OF_MEAN = 0.02, 0.45  # groups join while their similarity passes the two together
_LEAST_ALIKE, _CLEARANCE = 0.15, 0.35  # a share of the pairs, and of the way from them to the mean
_HIGHEST_CUT = 0.9  # of the mean, so that candidates that are all equally alike stay together
GAIN = 18.0  # the larger, the sooner a small meaning gets its first place
_NOVELTY = 4.0  # how hard a near-duplicate is pushed down, when the query is open
_COHERENT, _COHERENCE_POWER = 0.15, 0.35  # a looser group than this may be no meaning at all
_POSTERIOR_SHARE = 0.1  # more upsets the proportions of merged words
_NEGLIGIBLE, _FEWEST_MEMBERS = 1e-3, 30  # the first is a share of the highest relevance
_LEAST_SHOWN, _LEAST_ALONE = 0.02, 0.08  # likelihoods; the second is for a single candidate


class Meanings:
    """The groups of a pool's members: those candidates that have any chance of a place."""

    def __init__(self, pool: Pool, claims: Claims) -> None:
        self.pool, self.claims = pool, claims
        ranked = np.sort(claims.relevance)
        least = min(ranked[-1] * _NEGLIGIBLE, ranked[-min(_FEWEST_MEMBERS, len(ranked))])
        self.members: Ints = (claims.relevance >= least).nonzero()[0]
        self.relevance = claims.relevance[self.members]
        self.profiles, beliefs, self.similarity, overall = compare(pool, self.members)
        blended, mean = with_shared_neighbours(overall)
        self.groups = average_link(blended, _cut_for(blended, mean))
        self._likelihoods = _shares(self.groups, claims.votes[self.members], overall)
        if beliefs and (reading := pool.question.reading):
            self._likelihoods += _POSTERIOR_SHARE * _posterior(
                *reading.beliefs, *beliefs, self.groups, self.relevance, pool.concept_count
            )

    def order(self, k: int, diversity: float) -> Ints:
        """Return the first `k` candidates: by score near 0, in proportion at 0.5, evenly at 1."""
        rising, beyond, power = _strengths(diversity)
        members, (strict, _, _, _, openness, least_to_lead) = self.members, self.claims
        relevance, likelihoods = self.relevance, self._likelihoods
        first = _leader(strict[members], least_to_lead**rising, self.groups, likelihoods)
        if diversity != 0.5:
            relevance = self._tempered(relevance, diversity)
            likelihoods = (likelihoods > 0) * likelihoods**power
        chosen = choose_in_proportion(
            Items(self.groups, relevance, self.qualities(diversity), self.similarity),
            likelihoods,
            first=first,
            k=k,
            gain=GAIN * rising**3 * 100**beyond,
            novelty=rising * (1 + (_NOVELTY - 1) * openness),
            typicality=openness * rising,
        )
        if k <= len(members):
            return members[chosen]
        rest = np.flatnonzero(self.claims.relevance < self.relevance.min())
        return np.append(members[chosen], rest[np.argsort(-strict[rest], kind="stable")])[:k]

    def qualities(self, diversity: float) -> Floats:
        """Return each member's claim to its meaning's next place."""
        quality = self.claims.quality[self.members]
        return quality if diversity == 0.5 else self._tempered(quality, diversity)

    def _tempered(self, claims: Floats, diversity: float) -> Floats:
        rising, _, power = _strengths(diversity)
        return self.claims.strict[self.members] ** (1 - rising) * claims**power

    @cached_property
    def of_candidates(self) -> Ints:
        """The place in `named` of each candidate's group, or -1."""
        places, found = np.full(len(self.groups), -1), np.full(len(self.pool.positions), -1)
        places[list(self.named)] = range(len(self.named))
        found[self.members] = places[self.groups]
        return found

    @cached_property
    def named(self) -> dict[int, float]:
        """The groups that are likely enough to be called meanings, and their likelihoods."""
        shares = self._likelihoods / self._likelihoods.sum()
        least = np.where(
            np.bincount(self.groups, minlength=len(shares)) > 1, _LEAST_SHOWN, _LEAST_ALONE
        )
        groups = np.argsort(-shares, kind="stable")
        groups = groups[(shares >= least)[groups]]
        likelihoods = shares[groups] / (shares[groups].sum() or 1)
        return dict(zip(groups.tolist(), likelihoods.tolist(), strict=True))


def _strengths(diversity: float) -> tuple[float, float, float]:
    """Return how far it is up to 0.5 and on to 1, and the power that claims are raised to."""
    rising, beyond = min(2 * diversity, 1.0), max(2 * diversity - 1, 0.0)
    return rising, beyond, rising * (1 - 0.75 * beyond)


def _cut_for(similarity: Floats, mean: float) -> float:
    """Return the similarity down to which groups join.

    Boilerplate makes every pair alike, so the cut also stays clear of the least alike pairs.
    """
    cut = _CUT + _CUT_OF_MEAN * mean
    if mean < _CUT:
        return cut
    pairs, low = similarity.ravel(), int(_LEAST_ALIKE * (similarity.size - len(similarity)))
    floor = float(np.partition(pairs, low)[low])
    return max(cut, min(floor + _CLEARANCE * (mean - floor), _HIGHEST_CUT * mean))


@kernel
def _leader(strict: Floats, least: float, groups: Ints, likelihoods: Floats) -> int:
    """Return the best member of the likeliest group that has one near enough to the best of all."""
    leader = int(strict.argmax())
    least *= strict[leader]
    for member, group in enumerate(groups):
        rival = likelihoods[groups[leader]], strict[leader]
        if strict[member] > least and (likelihoods[group], strict[member]) > rival:
            leader = member
    return leader


@kernel
def _shares(groups: Ints, votes: Floats, similarity: Floats) -> Floats:
    """Return each group's share of the votes, less for a group that hardly holds together."""
    shares, within, pairs = np.zeros(len(groups)), np.zeros(len(groups)), np.zeros(len(groups))
    for item, group in enumerate(groups):
        shares[group] += votes[item]
        for other in range(item):
            if groups[other] == group:
                within[group] += similarity[item, other]
                pairs[group] += 1
    total = 0.0
    for group in range(len(groups)):
        if shares[group]:
            coherence = (within[group] + _CUT) / (pairs[group] + 0.5)
            shares[group] *= min(coherence / _COHERENT, 1.0) ** _COHERENCE_POWER
            total += shares[group]
    for group in range(len(groups)):
        shares[group] /= total
    return shares


@kernel
def _posterior(
    _: Ints, asked: Ints, belief: Floats, starts: Ints, concepts: Ints, beliefs: Floats,
    groups: Ints, relevance: Floats, width: int,
) -> Floats:  # fmt: skip
    """Hand the belief in each rival explanation of the query to the candidates that share it."""
    worth, support, shares = np.zeros(width), np.zeros(width), np.zeros(len(groups))
    for at, concept in enumerate(asked):
        worth[concept] = belief[at]
    for item in range(len(groups)):
        for entry in range(starts[item], starts[item + 1]):
            support[concepts[entry]] += relevance[item] * beliefs[entry]
    for item, group in enumerate(groups):
        for entry in range(starts[item], starts[item + 1]):
            part = relevance[item] * beliefs[entry] / (support[concepts[entry]] + 1)
            shares[group] += worth[concepts[entry]] * part
    return shares
