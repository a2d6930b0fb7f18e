"""How well a guess fits the concepts of the words around it. Only this file uses the network."""

import numpy as np

from phil.arrays import Floats, Ints
from phil.index.model import Model
from phil.kernels import guarded
from phil.spelling.dictionary import Guess
from phil.text.analyzer import Analyzer

_FIT = 16.0  # what a cosine of 1 to the context takes off a score; chosen on Holbrook's sentences


def best_in_context(
    model: Model, analyzer: Analyzer, guesses: list[Guess], context: list[bytes]
) -> bytes:
    scores, texts = zip(*guesses, strict=True)
    terminals = model.terminals_of(analyzer.keys([*texts, *context]))
    chosen, around = terminals[: len(texts)], terminals[len(texts) :]
    cosines = _cosines(*model.loadings, model.weights, model.network.concepts, chosen, around)
    return guesses[np.argmin(scores - _FIT * cosines)][1]


@guarded
def _cosines(
    starts: Ints, parents: Ints, loadings: Floats, weights: Floats, concepts: int,
    guesses: Ints, context: Ints,
) -> Floats:  # fmt: skip
    """Return the cosine of each guess's concepts to the context's, or 0 where there are none."""
    dense, cosines, squares = np.zeros(concepts), np.zeros(len(guesses)), 0.0
    for terminal in context:
        if terminal < len(weights):
            for link in range(starts[terminal], starts[terminal + 1]):
                weight = weights[terminal] * loadings[link]
                squares += weight * (weight + 2 * dense[parents[link]])
                dense[parents[link]] += weight
    for at, terminal in enumerate(guesses):
        if terminal < len(weights):
            product = own = 0.0
            for link in range(starts[terminal], starts[terminal + 1]):
                product += loadings[link] * dense[parents[link]]
                own += loadings[link] * loadings[link]
            cosines[at] = product / np.sqrt(own * squares) if product else 0.0
    return cosines
