"""Random projection, which keeps the volumes of small sets (Magen and Zouzias, 2008)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from phil.arrays import Floats
from phil.dpp.checks import Seed, as_matrix, as_random, check_finite, is_sparse
from phil.errors import check_whole


def directions(features: int, dimensions: int, seed: Seed = 0) -> Floats:
    """Return a Gaussian matrix of `features` rows that keeps squared lengths on average."""
    check_whole("dimensions", dimensions, least=1)
    normal = as_random(seed).standard_normal((features, dimensions), np.float32)
    return normal / np.float32(np.sqrt(dimensions))


def project(features: ArrayLike, dimensions: int, seed: Seed = 0) -> Floats:
    """Return the rows in fewer dimensions. Sets of k items need several times k of them."""
    rows: Any = features if is_sparse(features) else as_matrix("features", features)
    if is_sparse(rows):
        check_finite("the sum of the row features", np.ravel(rows.sum(axis=1)))
    else:
        check_finite("features", rows)
    return np.asarray(rows @ directions(rows.shape[1], dimensions, seed))
