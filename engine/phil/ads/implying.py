"""How strongly a text implies a word that it lacks, going by the concepts of the two."""

from functools import cached_property

import numpy as np

from phil.arrays import Flags, Floats, Ints, Keys, Rows, no_rows
from phil.index.model import Model
from phil.index.snapshot import Snapshot
from phil.kernels import guarded
from phil.network.embedding import WIDTH
from phil.search.pool import Reading
from phil.sparse import product, strongest, unit_rows
from phil.text.vocabulary import parts_of

# A network counts if its usual text had so many terminals, or if concepts cause such a share of
# them. One learned from 53,000 ad titles had 3.1 and 0.49: it added nothing to nDCG, doubled the
# time, and tied "gift" to unrelated ads. Those of two sets of products had at least 13 and 0.67.
_LEAST_SCALE, _LEAST_EXPLAINED = 3.5, 0.6
# Implication by mean cosine; it never equals a match. Under a network of 10,000 products, 10 of 15
# pairs such as "espresso" and "Coffee maker" then pass the floor, and 1% of random pairs.
FAINT = 0.2
_COSINES, _IMPLICATIONS = np.array([FAINT, 0.4, 1.0]), np.array([0.0, 0.86, 0.95])
_TEXTS, _PRIOR_TEXTS, _FOCUSED = 16, 3, 0.5  # set by judgement
_NO_BELIEFS = no_rows(1)
_TOPICALITY = 0.6  # in the logarithm of a term's weight, as in a search of documents


def is_telling(model: Model) -> bool:
    """Say whether a network was learned from texts that show what goes together."""
    network = model.network
    explained = 1 - network.universal[: network.terminals].sum() / (model.rates.sum() or 1)
    is_rich = np.exp(network.lengths[0]) >= _LEAST_SCALE or explained >= _LEAST_EXPLAINED
    return bool(network.concepts and is_rich)


class Implier:
    def __init__(self, texts: Snapshot, model: Model) -> None:
        self._texts, self._model = texts, model

    def contexts(self, keys: Keys) -> Floats:
        """Return a column for each term: the mean concept vector of texts that use it.

        It is short for a word such as "best", whose texts point all ways. The term's own links
        count as a few more texts, so one chance mention implies little.
        """
        model, queries = self._model, np.zeros(2 * len(keys), np.uint64)
        queries[::2] = keys  # each is followed by its key as an id, which is none
        starts = np.arange(0, len(queries) + 1, 2)
        found = self._texts.best_by_count(queries, starts, _TEXTS)
        return _contexts(
            *model.loadings, self._topicality, model.network.concepts,
            model.terminals_of(keys), found, *self._texts.concepts(found),
        )  # fmt: skip

    def support(self, contexts: Floats, keys: Keys) -> Floats:
        """Return how strongly any of a query's terms implies each of some others."""
        terminals = self._model.terminals_of(keys)
        known, support = terminals < len(self._model.keys), np.zeros(len(keys))
        vectors = unit_rows(self._model.loadings.take(terminals[known]))
        support[known] = implied(contexts, vectors).max(axis=0, initial=0)
        return support

    @cached_property
    def _topicality(self) -> Floats:
        """The share of each terminal's uses that concepts cause, counting those in compounds.

        A last entry, of 1, stands for any other term.
        """
        model, size = self._model, len(self._model.keys)
        compounds = model.lexicon.compounds
        parts, starts = parts_of(self._texts.analyzer, model.words.take(compounds))
        owners = np.append(np.arange(size), model.terminals_of(parts))
        sources = np.append(np.arange(size), compounds.repeat(np.diff(starts)))
        universal = np.bincount(owners, model.network.universal[sources])[:size]
        return np.append(1 - universal / np.bincount(owners, model.rates[sources])[:size], 1)


def implied(contexts: Floats, vectors: Rows) -> Floats:
    """Return a row for each term, with how strongly each unit vector implies it.

    Among several terms, one with a subject needs more: "jaguar" alone draws a car towards "cubs".
    """
    cosines = product(vectors, contexts)
    if contexts.shape[1] > 1:
        focus = _focus(contexts)
        cosines *= (focus <= _FOCUSED) | (cosines >= _FOCUSED * focus)
    return np.asarray(np.interp(cosines.T, _COSINES, _IMPLICATIONS))


def has_subject(contexts: Floats) -> Flags:
    return _focus(contexts) > _FOCUSED


def _focus(contexts: Floats) -> Floats:
    """Return how far each term's texts agree on a subject, from 0 to 1."""
    return np.asarray(np.sqrt(np.einsum("ct,ct->t", contexts, contexts)))


def emphasis(contexts: Floats) -> Floats:
    """Return factors for the terms' weights, which are least for words such as "best"."""
    return np.asarray(np.exp(_TOPICALITY * _focus(contexts)))


def reading_of(contexts: Floats, shares: Floats) -> Reading:
    """Return a query's concept vector. It has no beliefs, since relevance needs none."""
    dense = contexts @ shares.astype(np.float32)
    dense /= np.sqrt(dense @ dense) or 1
    every = Rows(np.array([0, len(dense)]), np.arange(len(dense), dtype=np.uint32), dense)
    return Reading(strongest(every, WIDTH), dense, _NO_BELIEFS)


@guarded
def _contexts(
    link_starts: Ints, pointed: Ints, loadings: Floats, topicality: Floats, width: int,
    terminals: Ints, texts: Ints, starts: Ints, concepts: Ints, values: Floats,
) -> Floats:  # fmt: skip
    contexts = np.zeros((width, len(terminals)), np.float32)
    for term, terminal in enumerate(terminals):
        first, stop = term * _TEXTS, (term + 1) * _TEXTS
        share = 1 / (np.count_nonzero(texts[first:stop] >= 0) + _PRIOR_TEXTS)
        for entry in range(starts[first], starts[stop]):
            contexts[concepts[entry], term] += share * values[entry]
        if terminal < len(link_starts) - 1:
            links, squares = range(link_starts[terminal], link_starts[terminal + 1]), 1e-30
            for link in links:
                squares += loadings[link] ** 2
            weight = share * _PRIOR_TEXTS * topicality[terminal] / np.sqrt(squares)
            for link in links:
                contexts[pointed[link], term] += weight * loadings[link]
    return contexts
