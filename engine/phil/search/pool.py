"""A query and its candidates, with their terms numbered among themselves."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Keys, Rows
from phil.index.passages import REACH
from phil.index.postings import score_documents
from phil.index.snapshot import NO_CENTRES, Snapshot
from phil.text.analyzer import STOP_KEYS
from phil.text.bags import number_keys

# Concepts tell little of a few words, and cost 8% of nDCG on ad titles if they count in full.
_TOKENS_TRUSTED, _LEAST_TRUST = 30, 0.05


class Reading(NamedTuple):
    """What the network makes of a query."""

    concepts: Rows
    dense: Floats  # the same vector
    beliefs: Rows


class Question(NamedTuple):
    text: str
    keys: Keys  # as the analyzer gives them
    terms: Keys  # those that are matched, in order
    reading: Reading | None


def ask(snapshot: Snapshot, text: str, use_network: bool) -> Question:
    keys, model = snapshot.analyzer.query(text), snapshot.model
    terms = matched_terms(keys)
    if not (use_network and model):
        return Question(text, keys, terms, None)
    terminals, starts = model.terminals_of(keys[:-1]), np.array([0, 0, len(keys) - 1])
    concepts, beliefs = model.vectors(terminals, starts), model.read(keys, terminals, starts)[1]
    return Question(text, keys, terms, Reading(concepts, model.dense(concepts), beliefs))


def matched_terms(keys: Keys) -> Keys:
    """Return the keys of a query's words, less its stop words if it has others."""
    words = keys[:-1].tolist()
    return np.array([key for key in words if key >= STOP_KEYS] or words, np.uint64)


class Pool:
    """The query's distinct terms have the numbers below `asked`, and its tokens come first."""

    def __init__(self, snapshot: Snapshot, question: Question, positions: Ints) -> None:
        self.snapshot, self.question, self.positions = snapshot, question, positions
        uses = Counter(question.terms.tolist())
        self.asked, asked = len(uses), np.array([*uses], np.uint64)
        self.trust = min(max((snapshot.mean_tokens / _TOKENS_TRUSTED) ** 2, _LEAST_TRUST), 1.0)
        emphasis: list[float] = [*uses.values()]
        if question.reading and (model := snapshot.model):
            self.terminals = model.terminals_of(asked)
            pairs = zip(emphasis, self.terminals.tolist(), strict=True)
            emphasis = [count * model.importance.item(at) ** self.trust for count, at in pairs]
        self.weights = snapshot.idf(asked) * emphasis
        self.bm25, self.coverage, self.holds = score_documents(
            snapshot.postings, snapshot.mean_length, asked, self.weights, positions
        )
        self.centres = NO_CENTRES
        if snapshot.has_long:  # a long document is stood for by its best passage
            scores, shares, self.centres = snapshot.passages(asked, self.weights, positions)
            np.copyto(self.bm25, scores, where=self.centres >= 0)
            np.copyto(self.coverage, shares, where=self.centres >= 0)
        keys, self.words, self.starts = snapshot.texts(positions, question.terms, self.centres)
        self.terms, firsts = number_keys(keys)
        self.keys = keys[firsts]
        self.idf = snapshot.idf(self.keys)
        self.concept_count = len(question.reading.dense) if question.reading else 0

    @cached_property
    def concepts(self) -> Rows:
        concepts = self.snapshot.concepts(self.positions)
        if len(self.centres) and len(long := np.flatnonzero(self.centres >= 0)):
            vectors = passage_vectors(self.snapshot, self.positions[long], self.centres[long])
            return concepts.with_rows(long, vectors)
        return concepts


def passage_vectors(snapshot: Snapshot, positions: Ints, centres: Ints, reach: int = REACH) -> Rows:
    assert snapshot.model
    keys, _, starts = snapshot.texts(positions, np.zeros(0, np.uint64), centres, reach)
    return snapshot.model.vectors(snapshot.model.terminals_of(keys), starts)
