"""Concept vectors: each of a text's terminals lends its weight to the concepts that it points to.

Beliefs are nearly all or nothing, and rank badly. These vectors are graded.
"""

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.kernels import guarded, uint64
from phil.network.model import Network

_SATURATION = 1.6  # of a terminal's count, as in BM25
WIDTH = 32  # the strongest concepts kept; ranking is no better with more
_SOFTNESS = 0.35  # chosen on the retrieval sets, where 0.25 to 0.55 differ little
_CROWDING = 0.5  # weakens concepts that are in every vector, which would blur FAISS's lists


def loadings_of(network: Network, shares: Floats) -> Floats:
    """Return how strongly each link's child points to its parent."""
    children, (_, parents, weights) = network.links.row_of_each(), network.links
    loadings = ((1 - network.prior[parents, 0]) * weights / shares[children]) ** _SOFTNESS
    mass = np.bincount(parents, loadings * shares[children], network.concepts)
    crowding = mass + mass.sum() / max(network.concepts, 1)
    weakened: Floats = (loadings * crowding[parents] ** -_CROWDING).astype(np.float32)
    return weakened


def embed(network: Network, loadings: Floats, idf: Floats, texts: Rows) -> Rows:
    """Return a unit vector for each row of terminals' counts, strongest concept first."""
    links = network.links
    return Rows(*_embed(links.starts, links.columns, loadings, idf, network.concepts, *texts))


@guarded
def _embed(
    link_starts: Ints, parents: Ints, loadings: Floats, idf: Floats, concepts: int,
    text_starts: Ints, terminals: Ints, counts: Floats,
) -> tuple[Ints, Ints, Floats]:  # fmt: skip
    starts = np.zeros(len(text_starts), np.int64)
    room = (len(starts) - 1) * WIDTH
    columns, values = np.empty(room, np.uint32), np.empty(room, np.float32)
    sums, touched = np.zeros(concepts, np.float32), np.empty(concepts + 1, np.uint32)
    for text in range(len(starts) - 1):
        seen = 0
        for entry in range(text_starts[text], text_starts[text + 1]):
            terminal, count = terminals[entry], counts[entry]
            weight = np.float32(idf[terminal] * count / (count + _SATURATION))
            for link in range(uint64(link_starts[terminal]), uint64(link_starts[terminal + 1])):
                touched[seen] = parents[link]
                seen += sums[parents[link]] == 0
                sums[parents[link]] += weight * loadings[link]
        first = stop = starts[text]
        for concept in touched[:seen]:
            value, sums[concept] = sums[concept], 0
            if stop - first < WIDTH or value > values[stop - 1]:
                stop = min(stop + 1, first + WIDTH)
                place = stop - 1
                while place > first and values[place - 1] < value:
                    columns[place], values[place] = columns[place - 1], values[place - 1]
                    place -= 1
                columns[place], values[place] = concept, value
        squares = 0.0
        for place in range(first, stop):
            squares += values[place] ** 2
        for place in range(first, stop):
            values[place] /= np.sqrt(squares)
        starts[text + 1] = stop
    return starts, columns[: starts[-1]], values[: starts[-1]]
