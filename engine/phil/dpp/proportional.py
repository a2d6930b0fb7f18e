"""Greedy selection under a likelihood-weighted mixture of DPPs.

Items belong to groups, and the set Y is chosen to maximise the sum over groups g of

    p(g) log det(I + L_g[Y]),   L_g = gain × r r',   r² = relevance.

L_g has rank one, so the determinant is 1 + gain × the relevance chosen from g. The objective is
monotone and submodular, and deals out places much as a highest-averages election does. Which item
fills a group's place is settled by a second DPP, on the items' similarity, by incremental Cholesky
steps. That keeps near-duplicates down and leaves the shares as they are.
"""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.kernels import helper, kernel

_EXHAUSTED = 1e-3  # a residual this small means that the kernel has run out of rank


class Items(NamedTuple):
    groups: Ints
    relevance: Floats  # what an item adds to its group's determinant
    quality: Floats  # its claim to its group's next place
    similarity: Floats  # positive semi-definite, with ones on the diagonal


class _Progress(NamedTuple):
    factors: Floats  # rows of the Cholesky factor
    residuals: Floats  # squared distance from the span of the group's chosen items; -1 if chosen
    covered: Floats  # the similarity to the nearest chosen item
    reach: Floats  # how much of its group's uncovered relevance an item is like


def choose_in_proportion(
    items: Items, likelihoods: Floats, first: int, k: int,
    gain: float, novelty: float, typicality: float,
) -> Ints:  # fmt: skip
    """Return `k` items in order, starting with `first`. A larger `k` only adds to the end.

    A group's place goes to the item with the most quality × residual^novelty × reach^typicality.
    """
    k = min(k, len(items.groups))
    return _choose(*items, likelihoods, first, k, gain, novelty, typicality)


@kernel
def _choose(
    groups: Ints, relevance: Floats, quality: Floats, similarity: Floats,
    likelihoods: Floats, first: int, k: int, gain: float, novelty: float, typicality: float,
) -> Ints:  # fmt: skip
    items, size = Items(groups, relevance, quality, similarity), len(groups)
    work = np.zeros((2, size), np.float32)
    progress = _Progress(np.zeros((k, size)), np.ones(size), work[0], work[1])
    order, determinants = np.full(k, first), np.ones(len(likelihoods))
    nominees = np.full(len(likelihoods), -1)
    for group, likelihood in enumerate(likelihoods):
        if likelihood:
            nominees[group] = _nominate(items, progress, group, novelty, typicality)
    for step in range(k):
        best = -1.0
        for group, item in enumerate(nominees):
            if step and item >= 0:
                value = likelihoods[group] * np.log1p(gain * relevance[item] / determinants[group])
                if value > best:
                    order[step], best = item, value
        group = groups[order[step]]
        determinants[group] += gain * relevance[order[step]]
        _take(items, progress, order[step], step)
        nominees[group] = _nominate(items, progress, group, novelty, typicality)
    return order


@helper
def _take(items: Items, progress: _Progress, chosen: int, step: int) -> None:
    factors, residuals, covered, _ = progress
    pivot, residuals[chosen] = residuals[chosen], -1
    for item in range(len(residuals)):
        if items.groups[item] == items.groups[chosen]:
            shared = items.similarity[chosen, item]
            covered[item] = max(covered[item], shared)
            if pivot > _EXHAUSTED and residuals[item] > 0:
                for earlier in range(step):
                    shared -= factors[earlier, chosen] * factors[earlier, item]
                factors[step, item] = shared / np.sqrt(pivot)
                residuals[item] = max(residuals[item] - factors[step, item] ** 2, _EXHAUSTED)


@helper
def _nominate(
    items: Items, progress: _Progress, group: int, novelty: float, typicality: float
) -> int:
    """Return the item that would fill the group's next place, or -1 if none is left."""
    _, residuals, covered, reach = progress
    for item in range(len(reach)):
        reach[item] = _EXHAUSTED
    for member in range(len(reach) if typicality else 0):
        if items.groups[member] == group:
            weight, row = np.float32(items.relevance[member]), items.similarity[member]
            floor = covered[member]
            for item in range(len(reach)):
                reach[item] += weight * max(row[item] - floor, np.float32(0))
    nominee, best = -1, -1.0
    for item in range(len(reach)):
        if items.groups[item] == group and residuals[item] > 0:
            worth = items.quality[item] * reach[item] ** np.float32(typicality)
            if worth > best and (worth := worth * residuals[item] ** novelty) > best:
                nominee, best = item, worth
    return nominee
