"""Bends the worth of sentences towards a query, and shares it out among the query's meanings."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Ints, Keys
from phil.index.snapshot import Snapshot
from phil.search.answer import Answer, Hit
from phil.search.pool import matched_terms
from phil.summaries.terms import Terms
from phil.summaries.worth import sums_over

# These balance two measures of five-sentence summaries: the meanings covered on AMBIENT and
# SemEval, and the share of sentences from relevant documents on Cranfield and CISI.
_UNMATCHED = 0.3  # a sentence with none of the query's words; one with all of them has 1 more
_SCORE_POWER = 2.0  # of its hit's score

_STRONG = 0.5  # of the best hit's score. Set by judgement


class Focus(NamedTuple):
    keys: Keys  # of the query's terms
    weights: Floats  # which add up to 1
    scores: Floats  # of the hits
    meanings: Ints  # of the hits; those that fit none are together

    def emphasis(self, terms: Terms, documents: Ints, merits: Floats) -> Floats:
        """Return a factor for each sentence's worth, given its document and its merit so far."""
        match = _UNMATCHED + self._matches(terms)[: len(merits)]
        # A small meaning has few documents to agree with, so each is measured by its own best.
        meanings, best = self.meanings[documents], np.full(self.meanings.max() + 1, 1e-9)
        np.maximum.at(best, meanings, merits)
        return np.asarray(match * self.scores[documents] ** _SCORE_POWER / best[meanings])

    def is_relevant(self, terms: Terms, documents: Ints) -> Flags:
        """A weak hit may be about much else, so its sentences need a word of the query."""
        is_strong = self.scores >= _STRONG * self.scores.max()
        return np.asarray(is_strong[documents] | (self._matches(terms)[: len(documents)] > 0))

    def _matches(self, terms: Terms) -> Floats:
        weights = np.zeros(len(terms.keys), np.float32)
        for key, weight in zip(self.keys, self.weights, strict=True):
            weights[terms.keys == key] = weight
        return sums_over(terms, weights)

    def with_meanings(self, features: Floats, documents: Ints) -> Floats:
        """Make the sentences of one meaning half alike, so that the DPP turns to the others."""
        meanings = self.meanings[documents]
        members = np.equal.outer(meanings, np.unique(meanings))
        return np.hstack([features, members]) if members.shape[1] > 1 else features


def focus_of(snapshot: Snapshot, answer: Answer) -> tuple[list[Hit], Focus]:
    """Return the hits, with those of one meaning together, and the focus for that order."""

    def meaning_of(hit: Hit) -> int:
        return len(answer.meanings) if hit.meaning is None else hit.meaning

    hits = sorted(answer, key=meaning_of)
    searched = (answer.corrected and answer.suggestion) or answer.query
    keys = np.unique(matched_terms(snapshot.analyzer.query(searched)))
    idf, scores = snapshot.idf(keys), np.array([hit.score for hit in hits])
    return hits, Focus(keys, idf / (idf.sum() or 1), scores, np.array([*map(meaning_of, hits)]))
