"""Turns callers' arguments into arrays, or says what is wrong with them."""

import numpy as np
from numpy.typing import ArrayLike

from phil.arrays import Floats
from phil.errors import InputError, check_whole

Seed = int | np.random.Generator


def as_random(seed: Seed) -> np.random.Generator:
    if isinstance(seed, np.random.Generator):
        return seed
    check_whole("the seed", seed)
    return np.random.default_rng(seed)


def as_floats(name: str, values: ArrayLike) -> Floats:
    """Return an array of float32 or float64, with no copy if it is one already."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must be an array of numbers with rows of one length") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be a dense array of real numbers, not of {array.dtype}")
    return np.asarray(array, np.float32 if array.dtype == np.float32 else np.float64, order="C")


def as_matrix(name: str, values: ArrayLike) -> Floats:
    matrix = as_floats(name, values)
    if matrix.ndim != 2:
        raise InputError(f"{name} must have a row for each item, not the shape {matrix.shape}")
    return matrix


def check_finite(name: str, values: Floats) -> None:
    if values.size and not np.isfinite([values.min(), values.max()]).all():
        place = np.unravel_index(np.isfinite(values).argmin(), values.shape)
        where = ", ".join(map(str, place))
        raise InputError(f"{name}[{where}] is {values[place]}; every value must be finite")
