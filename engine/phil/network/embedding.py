"""Concept vectors: each of a text's terminals lends its weight to the concepts that it points to.

Beliefs are nearly all or nothing, and rank badly. These vectors are graded.
"""

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.kernels import guarded, uint64
from phil.network.model import Network
from phil.sparse import summed

_SATURATION = 1.6  # of a terminal's count, as in BM25
WIDTH = 32  # the strongest concepts kept; ranking is no better with more
_SOFTNESS = 0.35  # chosen on the retrieval sets, where 0.25 to 0.55 differ little
_CROWDING = 0.5  # weakens concepts that are in every vector, which would blur FAISS's lists


def loadings_of(
    network: Network, shares: Floats, words: Ints, compounds: Ints
) -> tuple[Rows, Floats]:
    """Return how strongly each terminal points to each concept, and its share of the texts.

    Both count a word's uses in compounds too, which are given as pairs of `words` and `compounds`.
    """
    owners = np.append(np.arange(network.terminals), words)
    sources = np.append(np.arange(network.terminals), compounds)
    links = network.usual_firings().take(sources)
    shares = np.bincount(owners, shares[sources]).astype(np.float64)
    rows = summed(owners[links.row_of_each()], *links[1:], len(shares), network.concepts)
    share = shares[rows.row_of_each()]
    loadings = (rows.values / share) ** _SOFTNESS
    mass = np.bincount(rows.columns, loadings * share, network.concepts)
    crowding = mass + mass.sum() / max(network.concepts, 1)
    weakened = (loadings * crowding[rows.columns] ** -_CROWDING).astype(np.float32)
    return rows._replace(values=weakened), np.minimum(shares, 0.9)


def embed(loadings: Rows, weights: Floats, concepts: int, texts: Rows) -> Rows:
    """Return a unit vector for each row of terminals' counts, strongest concept first."""
    return Rows(*_embed(*loadings, weights, concepts, *texts))


@guarded
def _embed(
    link_starts: Ints, parents: Ints, loadings: Floats, weights: Floats, concepts: int,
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
            weight = np.float32(weights[terminal] * count / (count + _SATURATION))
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
