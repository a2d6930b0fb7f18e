"""How strongly a text implies a word that it lacks, going by the concepts of the two."""

from functools import cached_property

import numpy as np

from phil.arrays import Floats, Ints, Keys, Rows, no_rows
from phil.index.model import Model
from phil.kernels import guarded
from phil.search.pool import Reading
from phil.text.analyzer import Analyzer

# A network counts if its usual text had so many terminals, or if concepts cause such a share of
# them. One learned from 53,000 ad titles had 3.1 and 0.49: it added nothing to nDCG, doubled the
# time, and tied "gift" to unrelated ads. Those of two sets of products had at least 13 and 0.67.
_LEAST_SCALE, _LEAST_EXPLAINED = 3.5, 0.6
# Implication by cosine. Under a network of 10,000 products, six of nine pairs such as "espresso"
# and "Coffee maker" had over 0.4, and unrelated pairs up to about 0.2. It never equals a match.
FAINT = 0.2
_COSINES, _IMPLICATIONS = np.array([FAINT, 0.4, 1.0]), np.array([0.0, 0.86, 0.95])
_TOPICALITY = 0.6  # in the logarithm of a term's weight, as in a search of documents


def is_telling(model: Model) -> bool:
    """Say whether a network was learned from texts that show what goes together."""
    network = model.network
    explained = 1 - network.universal[: network.terminals].sum() / (model.rates.sum() or 1)
    is_rich = np.exp(network.lengths[0]) >= _LEAST_SCALE or explained >= _LEAST_EXPLAINED
    return bool(network.concepts and is_rich)


class Implier:
    def __init__(self, analyzer: Analyzer, model: Model) -> None:
        self._analyzer, self._model = analyzer, model

    def read(self, keys: Keys) -> Reading:
        """Return a query's concept vector. It has no beliefs, since relevance needs none."""
        model = self._model
        concepts = model.vectors(model.terminals_of(keys), np.array([0, 0, len(keys)]))
        return Reading(concepts, model.dense(concepts), no_rows(1))

    def emphasis(self, keys: Keys) -> Floats:
        """Return factors for the terms' weights, which are least for words such as "best"."""
        return np.asarray(np.exp(_TOPICALITY * self._topicality[self._model.terminals_of(keys)]))

    def implied(self, keys: Keys, vectors: Rows) -> Floats:
        """Return a row for each term, with how strongly each unit vector implies it."""
        model = self._model
        cosines = _cosines(
            *model.loadings, self._topicality, model.network.concepts,
            model.terminals_of(keys), *vectors,
        )  # fmt: skip
        return np.asarray(np.interp(cosines, _COSINES, _IMPLICATIONS))

    @cached_property
    def _topicality(self) -> Floats:
        """The share of each terminal's uses that concepts cause, counting those in compounds.

        A last entry, of 1, stands for any other term.
        """
        model, size = self._model, len(self._model.keys)
        compounds = model.lexicon.compounds
        parts = [spelling.split() for spelling in model.words.take(compounds)]
        words = model.terminals_of(self._analyzer.keys([word for each in parts for word in each]))
        owners = np.append(np.arange(size), words)
        sources = np.append(np.arange(size), compounds.repeat([len(each) for each in parts]))
        universal = np.bincount(owners, model.network.universal[sources])[:size]
        return np.append(1 - universal / np.bincount(owners, model.rates[sources])[:size], 1)


@guarded
def _cosines(
    link_starts: Ints, pointed: Ints, loadings: Floats, topicality: Floats, width: int,
    terminals: Ints, starts: Ints, concepts: Ints, values: Floats,
) -> Floats:  # fmt: skip
    """Return the terminals' cosines to the rows, times topicality, so nothing implies "best"."""
    cosines, dense = np.zeros((len(terminals), len(starts) - 1)), np.zeros(width, np.float32)
    for term, terminal in enumerate(terminals):
        if terminal >= len(link_starts) - 1:
            continue
        links, squares = range(link_starts[terminal], link_starts[terminal + 1]), 1e-30
        for link in links:
            dense[pointed[link]] = loadings[link]
            squares += loadings[link] ** 2
        for row in range(len(starts) - 1 if len(links) else 0):
            product = 0.0
            for entry in range(starts[row], starts[row + 1]):
                product += values[entry] * dense[concepts[entry]]
            cosines[term, row] = product * topicality[terminal] / np.sqrt(squares)
        for link in links:
            dense[pointed[link]] = 0
    return cosines
