"""Greedy selection by incremental Cholesky steps (Chen, Zhang and Zhou, 2018).

Adding an item multiplies a set's determinant by the item's quality² × its residual: its squared
distance from the span of the set. `most_probable` follows one DPP, and `choose_in_proportion`
the ranker's mixture of them.
"""

from typing import Any, NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.kernels import helper, kernel, vector_helper

_EXHAUSTED = 1e-3  # to the ranker, a residual this small means that the rank has run out


@vector_helper
def _cholesky_step(
    factors: Floats, item: int, chosen: int, step: int, similarity: float, pivot: float
) -> float:
    """Extend an item's row of the factor by a chosen item. Return the fall in its residual."""
    for earlier in range(step):
        similarity -= factors[chosen, earlier] * factors[item, earlier]
    factor: float = similarity / np.sqrt(pivot)
    factors[item, step] = factor
    return factor * factor


@vector_helper
def _dot(one: Floats, other: Floats) -> float:
    total: Any = one.dtype.type(0)  # float32 fills twice the lanes
    for at in range(len(one)):
        total += one[at] * other[at]
    return float(total)


@helper
def _extend(basis: Floats, step: int, row: Floats, scale: float) -> float:
    """Write the direction that an item would add to the basis, and return its residual.

    In the dual, the factor's next column is each item's part along the chosen one's direction.
    """
    new, residual = basis[step], 1.0
    for at in range(len(row)):
        new[at] = row[at] * scale
    for _ in range(2):  # once leaves rounding errors that grow as the residual shrinks
        for earlier in range(step):
            old = basis[earlier]
            shared = _dot(new, old)
            for at in range(len(new)):
                new[at] -= shared * old[at]
        squares = _dot(new, new)
        residual, stretch = residual * squares, 1 / np.sqrt(squares) if squares else 0.0
        for at in range(len(new)):
            new[at] *= stretch
    return residual


@helper
def _worth(log_quality: float, residual: float, price: float) -> float:
    """Rank by the gain in log determinant for a price of 1 or more; losses come after gains."""
    gain: float = 2 * log_quality + np.log(residual)
    if price == 1:
        return gain
    return gain / price if gain > 0 else gain - float(np.log(price))


@kernel
def most_probable(
    matrix: Floats, scales: Floats, is_dual: bool, floor: float, log_quality: Floats,
    included: Ints, k: int, costs: Floats, budget: float, prices: Floats, fill: bool,
) -> tuple[Ints, float]:  # fmt: skip
    """Return up to `k` items, and their log determinant.

    Residuals only fall, so an item is brought up to date only when its old worth could still win
    (Hemmi and others, 2022). One below `floor` is in the span. `costs` and `prices` may be empty.
    """
    size, width = matrix.shape
    k = min(k, width)
    basis = np.empty((k * is_dual, width), matrix.dtype)
    factors = np.empty((size * (not is_dual), k))
    order, pivots = np.empty(k, np.int64), np.empty(k)
    residuals, worths, known = np.ones(size), np.full(size, -np.inf), np.zeros(size, np.int32)
    measured, drift = np.ones(size), np.sqrt(np.finfo(matrix.dtype).eps)
    for item in range(size):
        if scales[item]:
            worths[item] = _worth(log_quality[item], 1.0, prices[item] if len(prices) else 1.0)
    spent, gained = 0.0, 0.0
    for step in range(k):
        chosen, best, is_forced = -1, -np.inf, step < len(included)
        for item in range(included[step], included[step] + 1) if is_forced else range(size):
            if worths[item] <= best:
                continue
            residual, scale = residuals[item], scales[item]
            for at in range(known[item], step):
                if is_dual:
                    residual -= (_dot(matrix[item], basis[at]) * scale) ** 2
                else:
                    similarity = matrix[item, order[at]] * scale * scales[order[at]]
                    residual -= _cholesky_step(factors, item, order[at], at, similarity, pivots[at])
            if is_dual and residual < drift * measured[item]:  # subtraction has lost the digits
                residual = measured[item] = _extend(basis, step, matrix[item], scale)
            residuals[item], known[item], worths[item] = residual, step, -np.inf
            if is_forced:
                chosen = item
            elif residual > floor and not (len(costs) and spent + costs[item] > budget):
                price = prices[item] if len(prices) else 1.0
                worths[item] = _worth(log_quality[item], residual, price)
                if worths[item] > best:
                    chosen, best = item, worths[item]
        if chosen < 0 or not (fill or is_forced or best > 0):
            return order[:step], gained
        order[step], pivots[step], worths[chosen] = chosen, max(residuals[chosen], floor), -np.inf
        spent += costs[chosen] if len(costs) else 0.0
        gained += _worth(log_quality[chosen], pivots[step], 1.0)
        if is_dual:
            _extend(basis, step, matrix[chosen], scales[chosen])
    return order, gained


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

    Items belong to groups, and the set Y is chosen to maximise the sum over groups g of

        p(g) log det(I + L_g[Y]),   L_g = gain × r r',   r² = relevance.

    L_g has rank one, so the determinant is 1 + gain × the relevance chosen from g. The objective
    is monotone and submodular, and deals out places much as a highest-averages election does.
    A group's place goes to the item with the most quality × residual^novelty × reach^typicality,
    which keeps near-duplicates down and leaves the shares as they are.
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
    progress = _Progress(np.zeros((size, k)), np.ones(size), work[0], work[1])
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
                fall = _cholesky_step(factors, item, chosen, step, np.float64(shared), pivot)
                residuals[item] = max(residuals[item] - fall, _EXHAUSTED)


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
