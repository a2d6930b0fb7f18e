"""Second-order message passing: sums over all paths of weight × features × features.

The weights are first turned into a Markov chain that draws each path in proportion to its weight.
Every later message is then a mean or a variance under that chain, so none can overflow.
"""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.dpp.path_trellis import Trellis
from phil.kernels import helper, kernel, uint64


class Walk(NamedTuple):
    starts: Ints
    targets: Ints
    chances: Floats  # position, edge: of taking the edge, from its source
    visits: Floats  # position, node: of being there


def walk_of(trellis: Trellis) -> tuple[Walk, float]:
    """Return the chain, and the logarithm of all the paths' total weight."""
    length, _, log_nodes, log_edges, starts, targets = trellis
    chances, visits, log_total = _normalized(length, log_nodes, log_edges, starts, targets)
    return Walk(starts, targets, chances, visits), log_total


def second_moment(walk: Walk, features: Floats) -> Floats:
    """Return the mean of φφᵀ, where φ is the sum of a path's features."""
    half = np.tensordot(features, _partners(*walk, features), axes=([0, 1], [0, 1]))
    return np.asarray(half + half.T)


def draw_by_square(walk: Walk, values: Floats, uniforms: Floats) -> Ints:
    """Draw a path in proportion to its weight times the square of the sum of its nodes' values."""
    return _draw(*walk, values, *_suffixes(*walk, values), uniforms)


def visits_by_square(walk: Walk, values: Floats) -> Floats:
    """Return, by position and node, the part of that square's mean that passes through there."""
    return _through(*walk, values, *_suffixes(*walk, values))


@kernel
def _normalized(
    length: int, log_nodes: Floats, log_edges: Floats, starts: Ints, targets: Ints
) -> tuple[Floats, Floats, float]:
    nodes = len(starts) - 1
    chances, visits = np.empty((length - 1, len(targets))), np.zeros((length, nodes))
    ahead, log_total = np.zeros(nodes), 0.0
    for position in range(length - 1, -1, -1):
        logs = log_nodes[position % len(log_nodes)]
        for node in range(nodes):
            visits[0, node] = ahead[node] = ahead[node] + logs[node]
        scale = _to_shares(visits[0])
        if scale == -np.inf:
            return np.zeros(chances.shape), visits, scale
        log_total += scale
        if position:
            row, logs = chances[position - 1], log_edges[(position - 1) % len(log_edges)]
            for edge, target in enumerate(targets):
                row[edge] = logs[edge] + (ahead[target] - scale)
            for node in range(nodes):
                ahead[node] = _to_shares(row[starts[node] : starts[node + 1]])
    for position, row in enumerate(chances):
        for node in range(nodes):
            for edge in range(starts[node], starts[node + 1]):
                visits[position + 1, targets[edge]] += visits[position, node] * row[edge]
    return chances, visits, log_total


@helper
def _to_shares(logs: Floats) -> float:
    """Turn logarithms into shares of their total, in place, and return the total's logarithm."""
    top, total = -np.inf, 0.0
    for value in logs:
        top = max(top, value)
    for at, value in enumerate(logs):
        logs[at] = np.exp(value - top) if value > -np.inf else 0
        total += logs[at]
    for at in range(len(logs) if total else 0):
        logs[at] /= total
    return float(top + np.log(total))


@kernel
def _partners(
    starts: Ints, targets: Ints, chances: Floats, visits: Floats, features: Floats
) -> Floats:
    """Return what each node's features are multiplied by: half themselves, and all that follow."""
    layers, nodes, width = features.shape
    partners = np.zeros(features.shape)
    means, later = np.zeros((nodes, width)), np.zeros((nodes, width))
    for position in range(len(visits) - 1, -1, -1):
        means, later = later, means
        for node, share in enumerate(visits[position]):
            if not share:
                continue
            own, mean = features[position % layers, node], means[node]
            for axis in range(width):
                mean[axis] = own[axis]
            for edge in range(starts[node], starts[node + 1] if position < len(chances) else 0):
                chance, suffix = chances[position, edge], later[targets[edge]]
                for axis in range(width if chance else 0):
                    mean[axis] += chance * suffix[axis]
            partner = partners[position % layers, node]
            for axis in range(width):
                partner[axis] += share * (mean[axis] - own[axis] / 2)
    return partners


@kernel
def _suffixes(
    starts: Ints, targets: Ints, chances: Floats, visits: Floats, values: Floats
) -> tuple[Floats, Floats]:
    """Return the mean and the variance of the sum of the values from each position and node on."""
    means, variances = np.zeros(visits.shape), np.zeros(visits.shape)
    for position in range(len(visits) - 1, -1, -1):
        for node, value in enumerate(values[position % len(values)]):
            mean = variance = 0.0
            if position < len(chances) and visits[position, node]:
                edges = range(uint64(starts[node]), uint64(starts[node + 1]))
                for edge in edges:
                    mean += chances[position, edge] * means[position + 1, uint64(targets[edge])]
                for edge in edges:
                    after = position + 1, uint64(targets[edge])
                    spread = variances[after] + (means[after] - mean) ** 2
                    variance += chances[position, edge] * spread
            means[position, node], variances[position, node] = value + mean, variance
    return means, variances


@kernel
def _draw(
    starts: Ints, targets: Ints, chances: Floats, visits: Floats,
    values: Floats, means: Floats, variances: Floats, uniforms: Floats,
) -> Ints:  # fmt: skip
    path, prefix = np.empty(len(visits), np.int64), 0.0
    options: Ints = np.arange(visits.shape[1])
    priors = visits[0]
    for position, uniform in enumerate(uniforms):
        totals, total = np.empty(len(options)), 0.0
        for at, node in enumerate(options):
            square = (prefix + means[position, node]) ** 2 + variances[position, node]
            totals[at] = total = total + priors[at] * square
        at = 0
        while at < len(options) - 1 and totals[at] <= uniform * total:
            at += 1
        path[position] = node = options[at]
        prefix += values[position % len(values), node]
        if position < len(chances):
            options = targets[starts[node] : starts[node + 1]]
            priors = chances[position, starts[node] : starts[node + 1]]
    return path


@kernel
def _through(
    starts: Ints, targets: Ints, chances: Floats, visits: Floats,
    values: Floats, means: Floats, variances: Floats,
) -> Floats:  # fmt: skip
    # The sum of the values before a node, and its square, each times the chance of the visit.
    sums, squares, parts = np.zeros(visits.shape), np.zeros(visits.shape), np.empty(visits.shape)
    for position in range(len(visits)):
        for node, value in enumerate(values[position % len(values)]):
            at = position, node
            share, before, square, mean = visits[at], sums[at], squares[at], means[at]
            parts[at] = max(square + 2 * before * mean + share * (mean**2 + variances[at]), 0)
            for edge in range(starts[node], starts[node + 1] if position < len(chances) else 0):
                chance, after = chances[position, edge], (position + 1, targets[edge])
                sums[after] += chance * (before + share * value)
                squares[after] += chance * (square + 2 * before * value + share * value**2)
    return parts
