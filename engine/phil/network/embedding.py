"""Concept vectors: each of a text's terminals lends its weight to the concepts that it points to.

Beliefs are nearly all or nothing, and rank badly. These vectors are graded.
"""

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.kernels import guarded, helper, int64, uint64
from phil.network.model import Network
from phil.sparse import summed

_SATURATION = 1.6  # of a terminal's count, as in BM25
WIDTH = 32  # the strongest concepts kept; ranking is no better with more
_SOFTNESS = 0.35  # chosen on the retrieval sets, where 0.25 to 0.55 differ little
_CROWDING = 0.5  # weakens concepts that are in every vector, which would blur FAISS's lists
# A positive float's bits rise with it, by 2**20 for an eighth of an octave.
_STEPS, _STEP_BITS = 64, 20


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
    columns, values = np.zeros(room, np.uint32), np.zeros(room, np.float32)
    sums, touched = np.zeros(concepts, np.float32), np.empty(concepts + 1, np.uint32)
    totals, tally = np.empty(concepts + 1, np.float32), np.empty(_STEPS, np.int64)
    bits = totals.view(np.uint32)
    for text in range(len(starts) - 1):
        seen = 0
        for entry in range(text_starts[text], text_starts[text + 1]):
            terminal, count = terminals[entry], counts[entry]
            weight = np.float32(weights[terminal] * count / (count + _SATURATION))
            for link in range(uint64(link_starts[terminal]), uint64(link_starts[terminal + 1])):
                touched[seen] = parents[link]
                seen += sums[parents[link]] == 0
                sums[parents[link]] += weight * loadings[link]
        for place in range(seen):
            totals[place], sums[touched[place]] = sums[touched[place]], 0
        first, stop = starts[text], starts[text] + min(seen, WIDTH)
        seen = _keep_contenders(totals, bits, touched, seen, tally)
        for place in range(seen):
            at = first + _rank(totals, place, seen)
            if at < stop:
                columns[at], values[at] = touched[place], totals[place]
        squares = 0.0
        for place in range(first, stop):
            squares += values[place] ** 2
        for place in range(first, stop):
            values[place] /= np.sqrt(squares)
        starts[text + 1] = stop
    return starts, columns[: starts[-1]], values[: starts[-1]]


@helper
def _keep_contenders(totals: Floats, bits: Ints, concepts: Ints, size: int, tally: Ints) -> int:
    """Drop the totals that a histogram shows to be too low for a place, and count the rest."""
    if size <= WIDTH:
        return size
    highest = int64(0)
    for place in range(size):
        highest = max(highest, int64(bits[place]))
    for step in range(_STEPS):
        tally[step] = 0
    for place in range(size):
        tally[min(highest - bits[place] >> _STEP_BITS, _STEPS - 1)] += 1
    steps = kept = int64(0)
    while kept < WIDTH:
        kept, steps = kept + tally[steps], steps + 1
    kept = 0
    for place in range(size):
        is_kept = min(highest - bits[place] >> _STEP_BITS, _STEPS - 1) < steps
        totals[kept], concepts[kept] = totals[place], concepts[place]
        kept += is_kept
    return kept


@helper
def _rank(totals: Floats, place: int, size: int) -> int:
    """Count the totals that go before one. This has no branch to guess wrong, as sorting has."""
    total, rank = totals[place], int64(0)
    for other in range(size):
        rank += (totals[other] > total) | ((totals[other] == total) & (other < place))
    return rank
