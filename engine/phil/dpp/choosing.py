"""The rules round the greedy choice: budgets, and filling up once the rank has run out."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from phil.arrays import Floats, Ints
from phil.dpp.checks import as_floats, as_vector, check_each
from phil.dpp.greedy import most_probable
from phil.dpp.similarity import Features, Similarity
from phil.errors import InputError

_FREE = np.zeros(0)
_SUMMING = 1e-13  # of a budget, so that three costs of 0.1 fit in 0.3


def as_costs(costs: ArrayLike | None, budget: float | None, size: int) -> tuple[Floats, float]:
    if costs is None and budget is None:
        return _FREE, np.inf
    if costs is None or budget is None:
        raise InputError("give both `costs` and a `budget`, or neither")
    if not (isinstance(budget, Real) and budget >= 0):
        raise InputError(f"budget must be a number from 0 up, not {budget!r}")
    vector = as_vector("costs", costs, size)
    check_each("costs", vector, (vector > 0) & (vector < np.inf), "each must be finite and above 0")
    if (vector == vector.round()).all():
        return vector, float(budget)
    rounding = 4 * np.finfo(as_floats("costs", costs).dtype).eps + _SUMMING
    return vector, float(budget) * (1 + float(rounding))


def choose_greedily(
    similarity: Similarity, log_quality: Floats, included: Ints,
    k: int, costs: Floats, budget: float, fill: bool,
) -> Ints:  # fmt: skip
    """Under a budget, keep the more probable of choosing by gain for cost and by gain alone.

    Either can be far from the best, but not both (Leskovec and others, 2007).
    """
    matrix = similarity.matrix, similarity.scales, type(similarity) is Features, similarity.noise
    problem = *matrix, log_quality, included, k, costs, budget
    if not len(costs):
        return most_probable(*problem, _FREE, fill)[0]
    if (cost := costs[included].sum()) > budget:
        raise InputError(f"the included items cost {cost:g}, which is over the budget")
    passes = (most_probable(*problem, prices, fill) for prices in (costs / costs.min(), _FREE))
    return max(passes, key=lambda found: found[1])[0]


def filled(chosen: Ints, others: Ints, k: int, costs: Floats = _FREE, budget: float = 0) -> Ints:
    """Add other items in turn, up to `k` in all, passing over those that do not fit."""
    others = others[~np.isin(others, chosen)]
    if not len(costs):
        return np.append(chosen, others[: k - len(chosen)])
    items, spent, cheapest = chosen.tolist(), costs[chosen].sum(), costs.min()
    for item in others[spent + costs[others] <= budget].tolist():
        if len(items) == k or spent + cheapest > budget:
            break
        if spent + costs[item] <= budget:
            items.append(item)
            spent += costs[item]
    return np.array(items, np.int64)
