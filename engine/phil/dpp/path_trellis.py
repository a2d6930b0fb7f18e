"""The one form that graphs and chains both take, and the checks on the way to it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from phil.arrays import Floats, Ints, offsets
from phil.dpp.checks import as_floats, as_matrix, check_each, check_finite
from phil.errors import InputError, check_whole


class Trellis(NamedTuple):
    """The same nodes and edges at each position of a path.

    Features and weights have a layer for each position, or else one layer for all. A weight is a
    quality squared.
    """

    length: int
    features: Floats  # layer, node, feature
    log_nodes: Floats  # layer, node
    log_edges: Floats  # layer, edge
    starts: Ints  # of each node's edges
    targets: Ints  # ascending within a node's edges

    @property
    def nodes(self) -> int:
        return len(self.starts) - 1

    def checked(self, paths: ArrayLike) -> Ints:
        return _as_nodes("paths", paths, self.length, self.nodes)

    def features_of(self, paths: Ints) -> Floats:
        layers = np.arange(self.length) % len(self.features)
        return np.asarray(self.features[layers, paths].sum(axis=-2))

    def log_weight(self, path: Ints) -> float:
        total = self.log_nodes[np.arange(self.length) % len(self.log_nodes), path].sum()
        for position, target in enumerate(path[1:]):
            first, stop = self.starts[path[position] : path[position] + 2]
            edge = first + self.targets[first:stop].searchsorted(target)
            if edge == stop or self.targets[edge] != target:
                return -np.inf
            total += self.log_edges[position % len(self.log_edges), edge]
        return float(total)


def of_graph(
    features: ArrayLike,
    edges: ArrayLike,
    length: int,
    quality: ArrayLike | None,
    edge_quality: ArrayLike | None,
) -> Trellis:
    check_whole("length", length, least=1)
    rows = as_matrix("features", features)
    check_finite("features", rows)
    pairs = _as_nodes("edges", edges, 2, len(rows))
    codes = pairs[:, 0] * len(rows) + pairs[:, 1]
    order = codes.argsort(kind="stable")
    if len(twice := order[1:][np.diff(codes[order]) == 0]):
        raise InputError(f"the edge {pairs[twice[0]].tolist()} is given twice; give it once")
    return Trellis(
        int(length),
        rows[None].astype(np.float64),
        _log_weights("quality", quality, (len(rows),))[None],
        _log_weights("edge_quality", edge_quality, (len(pairs),))[order][None],
        offsets(np.bincount(pairs[:, 0], minlength=len(rows))),
        pairs[order, 1],
    )


def of_chain(
    features: ArrayLike, quality: ArrayLike | None, transitions: ArrayLike | None
) -> Trellis:
    layers = as_floats("features", features)
    if layers.ndim != 3 or not len(layers):
        raise InputError(
            f"features must have the shape (positions, states, features), not {layers.shape}"
        )
    check_finite("features", layers)
    length, states, _ = layers.shape
    steps = _log_weights("transitions", transitions, (states, states), (length - 1, states, states))
    return Trellis(
        length,
        layers.astype(np.float64),
        _log_weights("quality", quality, (length, states)),
        steps.reshape(len(steps) if steps.ndim == 3 else 1, states**2),
        np.arange(states + 1) * states,
        np.tile(np.arange(states), states),
    )


def _log_weights(name: str, quality: ArrayLike | None, *shapes: tuple[int, ...]) -> Floats:
    if quality is None:
        return np.zeros(shapes[0])
    values = as_floats(name, quality)
    if values.shape not in shapes:
        wanted = " or ".join(map(str, shapes))
        raise InputError(f"{name} must have the shape {wanted}, not {values.shape}")
    is_right = (values >= 0) & (values < np.inf)
    check_each(name, values, is_right, "each must be finite and not negative")
    with np.errstate(divide="ignore"):
        return np.asarray(2 * np.log(values, dtype=np.float64))


def _as_nodes(name: str, rows: ArrayLike, width: int, nodes: int) -> Ints:
    numbers = as_floats(name, sorted(rows) if isinstance(rows, set) else rows)
    if numbers.shape == (0,):
        return np.zeros((0, width), np.int64)
    if numbers.shape[1:] != (width,):
        raise InputError(f"{name} must be rows of {width} nodes, not of the shape {numbers.shape}")
    wrong = (numbers < 0) | (numbers >= nodes) | (numbers != numbers.round())
    if wrong.any():
        raise InputError(f"{name} holds {numbers[wrong][0]:g}; the nodes are 0 to {nodes - 1}")
    return numbers.astype(np.int64)
