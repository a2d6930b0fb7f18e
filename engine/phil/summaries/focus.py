"""Bends the worth of sentences towards a query, and shares it out among the query's meanings."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Keys
from phil.index.snapshot import Snapshot
from phil.search.answer import Answer
from phil.search.pool import matched_terms
from phil.summaries.terms import Terms
from phil.summaries.worth import sums_over

_UNMATCHED = 0.3  # a sentence with none of the query's words; one with all of them has 1 more
_SCORE_POWER = 2.0
_SHARE_POWER = 0.25
_SAME_MEANING = 1.0


class Focus(NamedTuple):
    keys: Keys  # of the query's terms
    weights: Floats  # which add up to 1
    scores: Floats  # of the hits
    meanings: Ints  # of the hits; those that fit none are together

    def emphasis(self, terms: Terms, documents: Ints, merits: Floats) -> Floats:
        """Return a factor for each sentence's worth, given its document and its merit so far."""
        weights = np.zeros(len(terms.keys), np.float32)
        for key, weight in zip(self.keys, self.weights, strict=True):
            weights[terms.keys == key] = weight
        match = _UNMATCHED + sums_over(terms, weights)[: len(merits)]
        # A small meaning has few documents to agree with, so each is measured by its own best.
        meanings, hits = self.meanings[documents], np.bincount(self.meanings)
        best = np.full(len(hits), 1e-9)
        np.maximum.at(best, meanings, merits)
        standing = self.scores[documents] ** _SCORE_POWER * hits[meanings] ** _SHARE_POWER
        return np.asarray(match * standing / best[meanings])

    def with_meanings(self, features: Floats, documents: Ints) -> Floats:
        """Make the sentences of one meaning alike, so that the DPP turns to the others."""
        meanings = self.meanings[documents]
        members = np.equal.outer(meanings, np.unique(meanings)) * np.float32(_SAME_MEANING)
        return np.hstack([features, members]) if members.shape[1] > 1 else features


def focus_of(snapshot: Snapshot, answer: Answer) -> Focus:
    searched = (answer.corrected and answer.suggestion) or answer.query
    keys = np.unique(matched_terms(snapshot.analyzer.query(searched)))
    weights, unnamed = snapshot.idf(keys), len(answer.meanings)
    scores = np.array([hit.score for hit in answer.hits])
    meanings = np.array([unnamed if hit.meaning is None else hit.meaning for hit in answer.hits])
    return Focus(keys, weights / (weights.sum() or 1), scores, meanings)
