"""A query and its candidates, with their terms numbered among themselves."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Keys, Rows
from phil.index.gathering import products
from phil.index.postings import score_documents
from phil.index.snapshot import Snapshot
from phil.text.analyzer import STOP_KEYS
from phil.text.bags import number_keys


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
    concepts, beliefs = model.read(model.terminals_of(terms), np.array([0, 0, len(terms)]))
    dense = np.zeros(model.network.concepts, np.float32)
    dense[concepts.columns] = concepts.values
    return Question(text, keys, terms, Reading(concepts, dense, beliefs))


def matched_terms(keys: Keys) -> Keys:
    """Return the keys of a query's words, less its stop words if it has others."""
    words = keys[:-1].tolist()
    return np.array([key for key in words if key >= STOP_KEYS] or words, np.uint64)


class Pool:
    """The query's distinct terms have the numbers below `asked`, and its tokens come first."""

    def __init__(self, snapshot: Snapshot, question: Question, positions: Ints) -> None:
        self.snapshot, self.question, self.positions = snapshot, question, positions
        keys, self.words, self.starts = snapshot.texts(positions, question.terms)
        self.terms, firsts = number_keys(keys)
        self.idf = snapshot.idf(keys[firsts])
        self.asked = len(set(question.terms.tolist()))
        self.bm25, self.coverage = score_documents(
            snapshot.postings,
            snapshot.mean_length,
            question.terms,
            self.idf[self.terms[: len(question.terms)]],
            positions,
        )
        self.concept_count = len(question.reading.dense) if question.reading else 0

    @cached_property
    def concepts(self) -> Rows:
        return self.snapshot.concepts(self.positions)

    def cosines(self) -> Floats:
        """Return the cosine of each candidate's concept vector to the query's."""
        reading, rows = self.question.reading, np.arange(len(self.positions))
        return products(*self.concepts, rows, reading.dense) if reading else np.zeros(len(rows))
