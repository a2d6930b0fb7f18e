"""Turns callers' arguments into arrays, or says what is wrong with them."""

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from phil.arrays import Flags, Floats, Ints
from phil.errors import InputError, check_whole

Seed = int | np.random.Generator | np.random.RandomState | None
_MOST_COPIED = 1 << 26  # bytes; kernels read rows faster in C order, but memory counts for more
_MOST_LOG = 1e9  # beyond it, sums of logarithms lose the digits that probabilities come from


def as_random(seed: Seed) -> np.random.Generator:
    if isinstance(seed, np.random.Generator):
        return seed
    if isinstance(seed, np.random.RandomState):
        return np.random.default_rng(seed.randint(2**31 - 1, size=4))
    if seed is not None:
        check_whole("the seed", seed)
    return np.random.default_rng(seed)


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocsr")  # as SciPy's are, which is not needed otherwise


def as_floats(name: str, values: ArrayLike) -> Floats:
    """Return an array of float32 or float64, with no copy if it is one already."""
    if is_sparse(values):
        raise InputError(f"{name} must be dense: use its `toarray`, or `phil.dpp.project`")
    try:
        array = np.asarray(list(values) if isinstance(values, Iterator) else values)
    except ValueError as error:
        raise InputError(f"{name} must be an array of numbers with rows of one length") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be an array of real numbers, not of {array.dtype}")
    order: Literal["K", "C"] = "K" if array.nbytes > _MOST_COPIED else "C"
    is_single = array.dtype.kind == "f" and array.itemsize <= 4
    return np.asarray(array, np.float32 if is_single else np.float64, order=order)


def as_matrix(name: str, values: ArrayLike) -> Floats:
    matrix = as_floats(name, values)
    if matrix.ndim != 2:
        raise InputError(f"{name} must have a row for each item, not the shape {matrix.shape}")
    return matrix


def as_vector(name: str, values: ArrayLike, size: int) -> Floats:
    vector = as_floats(name, values)
    if vector.shape != (size,):
        raise InputError(
            f"{name} must have a number for each of the {size:,} items, "
            f"not the shape {vector.shape}"
        )
    return vector.astype(np.float64)


def as_log_quality(quality: ArrayLike | None, logs: ArrayLike | None, size: int) -> Floats:
    if quality is not None and logs is not None:
        raise InputError("give `quality` or `log_quality`, not both")
    if logs is not None:
        vector = as_vector("log_quality", logs, size)
        is_right = (np.abs(vector) <= _MOST_LOG) | (vector == -np.inf)
        check_each("log_quality", vector, is_right, f"each must be -inf or within ±{_MOST_LOG:g}")
        return vector
    if quality is None:
        return np.zeros(size)
    vector = as_vector("quality", quality, size)
    with np.errstate(divide="ignore", invalid="ignore"):
        found = np.log(vector)
    check_each("quality", vector, found < np.inf, "each must be finite and not negative")
    return found


def as_items(name: str, items: Iterable[int], size: int, once: bool = True) -> Ints:
    """Return the numbers of some items."""
    listed = list(items) if isinstance(items, Iterable) else items
    numbers = np.array(listed)
    if numbers.ndim != 1 or (len(numbers) and numbers.dtype.kind not in "iu"):
        raise InputError(f"{name} must be a list of the numbers of items, not {items!r:.60}")
    if (outside := numbers[(numbers < 0) | (numbers >= size)]).size:
        raise InputError(f"{name} has {outside[0]}, but the items are 0 to {size - 1}")
    distinct, uses = np.unique(numbers, return_counts=True)
    if once and len(distinct) < len(numbers):
        raise InputError(f"{name} has {distinct[uses.argmax()]} more than once")
    return numbers.astype(np.int64)


def check_each(name: str, values: Floats, is_right: Flags, rule: str) -> None:
    if not is_right.all():
        place = np.unravel_index(is_right.argmin(), values.shape)
        raise InputError(f"{name}[{', '.join(map(str, place))}] is {values[place]}; {rule}")


def check_finite(name: str, values: Floats) -> None:
    if values.size and not np.isfinite([values.min(), values.max()]).all():
        check_each(name, values, np.isfinite(values), "every value must be finite")
