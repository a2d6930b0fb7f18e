"""Starts concepts from the texts that the network explains poorly."""

import numpy as np

from phil.arrays import Flags, Rows
from phil.network.corpus import Corpus, fewest_common
from phil.network.drafts import Draft
from phil.network.model import prior_of
from phil.sparse import row_sums


def add_newborns(
    draft: Draft, corpus: Corpus, unexplained: Rows, anchors: Flags, room: int,
    rng: np.random.Generator,
) -> Draft:  # fmt: skip
    """Draw unexplained terminals of those texts, and give each a concept of the texts it is in."""
    texts, terminals = unexplained.height, len(corpus.rates)
    frequency = np.bincount(unexplained.columns, unexplained.values, terminals)
    lengths = np.diff(unexplained.starts)
    poorness = np.repeat(row_sums(unexplained) / np.maximum(lengths, 1), lengths)
    need = np.bincount(unexplained.columns, unexplained.values * poorness, terminals)
    # The largest weights over exponential noise are a weighted draw without replacement.
    order = np.argsort(-(need**2) / rng.exponential(size=terminals), kind="stable")
    drawn = order[(anchors & (frequency >= fewest_common(texts)))[order]][: max(room, 0)]
    concept_of = np.full(terminals, -1, np.int32)
    concept_of[drawn] = np.arange(len(drawn))
    anchored = unexplained.keep(concept_of[unexplained.columns] >= 0)
    members = anchored._replace(columns=concept_of[anchored.columns]).transposed(len(drawn))
    return draft.with_concepts(prior_of(np.outer(frequency[drawn] / texts, [1 / 6] * 3)), members)
