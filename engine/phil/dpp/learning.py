"""Learns how quality depends on items' attributes, from sets that were chosen.

With log quality = attributes · weights, the log likelihood is concave in the weights, and its
gradient is twice the chosen items' attributes less their mean under the DPP (Kulesza and Taskar,
2011).
"""

import logging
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
_FAR = 10.0  # a step this long changes a typical quality many times over
_DEPENDENT = 1e-13  # of an attribute's size; if it differs from the others by less, it adds nothing

_log = logging.getLogger("phil")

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

    units = np.sqrt(sum(np.square(lesson.attributes).sum(axis=0) for lesson in lessons))
    if fixed_size:  # then adding to an attribute changes nothing, but it would cost digits
        lessons = [
            each._replace(attributes=each.attributes - each.attributes[:1]) for each in lessons
        ]
    axes = _axes(lessons, np.where(units, units, 1), penalty) * np.sqrt(sets)
    lessons = [each._replace(attributes=each.attributes @ axes) for each in lessons]

    def likelihood(point: Floats) -> tuple[float, Floats]:
        weights = axes @ point
        value, gradient = -penalty * float(weights @ weights) / 2, -penalty * weights @ axes
        for dpp, attributes, uses, sizes in lessons:
            logs = attributes @ point
            weighted, surplus = dpp.reweighted(log_quality=logs), uses
            value += 2 * uses @ logs
            for k, count in sizes.items():
                value -= count * weighted.log_normalizer(k)
                surplus = surplus - count * weighted.marginals(k)
            gradient = gradient + 2 * surplus @ attributes
        return value / sets, gradient / sets

    return axes @ _maximise(likelihood, axes.shape[1])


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
                "it breaks a condition, or an item has no quality or is a combination of others"
            )
        lesson.uses[items] += 1
        lesson.sizes[len(items) if fixed_size else None] += 1
    return lesson


def _axes(lessons: list[_Lesson], units: Floats, penalty: float) -> Floats:
    """Return changes of the weights along which the likelihood would curve by about 1.

    That undoes the attributes' units, and their likeness to each other.
    """
    parts = [np.sqrt(penalty) * np.eye(len(units))]
    for _, attributes, uses, sizes in lessons:
        rate = max(uses.sum(), sizes.total()) / max(len(uses), 1)
        parts.append(2 * np.sqrt(rate) * np.asarray(np.linalg.qr(attributes, mode="r")))
    units = np.maximum(units, np.sqrt(penalty))
    _, spreads, turn = np.linalg.svd(np.concatenate(parts) / units, full_matrices=False)
    kept = spreads > _DEPENDENT * spreads.max(initial=1)
    return np.asarray(turn[kept].T / spreads[kept] / units[:, None])


def _maximise(function: Callable[[Floats], tuple[float, Floats]], width: int) -> Floats:
    """Climb a concave function from 0 by BFGS."""
    point: Floats = np.zeros(width)
    inverse, (value, gradient) = np.eye(width), function(point)
    for _ in range(_MOST_STEPS):
        step = inverse @ gradient
        if step @ gradient < _SETTLED:
            break
        step *= min((_FAR + np.linalg.norm(point)) / np.linalg.norm(step), 1)
        for _ in range(_MOST_HALVINGS):
            higher, new_gradient = function(point + step)
            if higher > value + 1e-4 * step @ gradient:
                break
            step /= 2
        else:
            break  # what is left to gain is below rounding
        change = gradient - new_gradient
        if (bend := step @ change) > 1e-4 * step @ gradient:
            turn = np.eye(width) - np.outer(step, change) / bend
            inverse = turn @ inverse @ turn.T + np.outer(step, step) / bend
        else:  # where all qualities are tiny or huge, the likelihood is a straight slope
            inverse = 2 * inverse
        point, value, gradient = point + step, higher, new_gradient
    if (onward := inverse @ gradient).any():
        beyond = function(point + _FAR * onward / np.linalg.norm(onward))[0]
        if beyond > value - 1e-9:
            _log.warning("ever larger weights fit the sets better; give a `penalty` above 0")
    return point
