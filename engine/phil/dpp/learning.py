"""Learns how quality depends on items' attributes, from sets that were chosen.

With log quality = attributes · weights, the log likelihood is concave in the weights, and its
gradient is twice the chosen items' attributes less their mean under the DPP (Kulesza and Taskar,
2011).
"""

from collections import Counter
from collections.abc import Callable, Iterable
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from phil.arrays import Floats
from phil.dpp.checks import as_items, as_matrix, check_finite
from phil.dpp.finite import DPP
from phil.errors import InputError

_SETTLED = 1e-12  # nats a set that a further step promises
_MOST_STEPS, _MOST_HALVINGS = 1_000, 50

Example = tuple[DPP, ArrayLike, Iterable[Iterable[int]]]


class _Lesson(NamedTuple):
    dpp: DPP
    attributes: Floats
    uses: Floats  # how many of the sets have each item
    sizes: Counter[int | None]  # how many of the sets have each k


def learn_quality(
    examples: Iterable[Example], *, fixed_size: bool = False, penalty: float = 0.0
) -> Floats:
    """Return the weights under which the chosen sets are likeliest.

    An example is a DPP, a row of attributes for each of its items, and the sets chosen from it.
    Apply the result by `dpp.reweighted(log_quality=attributes @ weights)`. With `fixed_size`, each
    set was drawn from the k-DPP of its size. `penalty` × |weights|² / 2 is taken off the total.
    """
    if not (isinstance(penalty, Real) and 0 <= penalty < np.inf):
        raise InputError(f"penalty must be a number from 0 up, not {penalty!r}")
    lessons = [_lesson(number, each, fixed_size) for number, each in enumerate(examples)]
    if not (sets := sum(lesson.sizes.total() for lesson in lessons)):
        raise InputError("give at least one example with a chosen set")
    if len(widths := {lesson.attributes.shape[1] for lesson in lessons}) > 1:
        raise InputError(f"the examples have different numbers of attributes: {sorted(widths)}")

    def likelihood(weights: Floats) -> tuple[float, Floats]:
        value, gradient = -penalty * float(weights @ weights) / 2, -penalty * weights
        for dpp, attributes, uses, sizes in lessons:
            logs = attributes @ weights
            weighted, surplus = dpp.reweighted(log_quality=logs), uses
            value += 2 * uses @ logs
            for k, count in sizes.items():
                value -= count * weighted.log_normalizer(k)
                surplus = surplus - count * weighted.marginals(k)
            gradient = gradient + 2 * surplus @ attributes
        return value / sets, gradient / sets

    return _maximise(likelihood, _first_guess(lessons, penalty) * sets)


def _lesson(number: int, example: Example, fixed_size: bool) -> _Lesson:
    if not (isinstance(example, tuple | list) and len(example) == 3 and type(example[0]) is DPP):
        raise InputError(f"example {number} must be (a DPP, its attributes, the chosen sets)")
    dpp, name = example[0], f"example {number}'s attributes"
    attributes = as_matrix(name, example[1]).astype(np.float64, copy=False)
    check_finite(name, attributes)
    if len(attributes) != len(dpp):
        raise InputError(f"{name} have {len(attributes):,} rows, for {len(dpp):,} items")
    lesson = _Lesson(dpp, attributes, np.zeros(len(dpp)), Counter())
    for chosen in example[2]:
        items = as_items(f"each set of example {number}", chosen, len(dpp))
        if dpp.log_probability(items) == -np.inf:
            raise InputError(
                f"example {number}'s set {items.tolist()!r:.80} is impossible under any weights: "
                "an item has no quality, or is a duplicate or a combination of the others"
            )
        lesson.uses[items] += 1
        lesson.sizes[len(items) if fixed_size else None] += 1
    return lesson


def _first_guess(lessons: list[_Lesson], penalty: float) -> Floats:
    """Return the inverse curvature if items were independent. It undoes the attributes' units."""
    curvature = sum(
        4 * each.uses.mean() * each.attributes.T @ each.attributes for each in lessons if each.dpp
    ) + penalty * np.eye(lessons[0].attributes.shape[1])
    units = np.sqrt(curvature.diagonal()) + (curvature.diagonal() == 0)
    scale = np.outer(units, units)
    return np.asarray(np.linalg.pinv(curvature / scale, 1e-12, hermitian=True) / scale)


def _maximise(function: Callable[[Floats], tuple[float, Floats]], inverse: Floats) -> Floats:
    """Climb a concave function from 0 by BFGS, given a guess at its inverse curvature."""
    point: Floats = np.zeros(len(inverse))
    value, gradient = function(point)
    for _ in range(_MOST_STEPS):
        step = inverse @ gradient
        if step @ gradient < _SETTLED:
            break
        for _ in range(_MOST_HALVINGS):
            higher, new_gradient = function(point + step)
            if higher > value + 1e-4 * step @ gradient:
                break
            step /= 2
        else:
            break  # what is left to gain is below rounding
        change = gradient - new_gradient
        if (bend := step @ change) > 0:
            turn = np.eye(len(point)) - np.outer(step, change) / bend
            inverse = turn @ inverse @ turn.T + np.outer(step, step) / bend
        point, value, gradient = point + step, higher, new_gradient
    return point
