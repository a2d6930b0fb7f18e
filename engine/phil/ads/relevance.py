"""How relevant an ad's text is to a query, from 0 to 1."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Keys
from phil.index.files import Arrays
from phil.index.segment import Segment
from phil.index.snapshot import Snapshot
from phil.search.fusion import _word_signals
from phil.search.pool import Pool, Question, ask

FLOOR = 0.3
DEPTH = 40
_BY_CONCEPT = 10


class Asked(NamedTuple):
    question: Question
    known: float  # the share of its terms that any ad has


def extras_of(segment: Segment) -> Arrays:
    return []


class Judge:
    def __init__(self, snapshot: Snapshot, extras: Arrays) -> None:
        self._snapshot = snapshot

    def ask(self, query: str) -> Asked:
        question = ask(self._snapshot, query, use_network=True)
        idf = self._snapshot.idf(question.terms)
        return Asked(question, np.count_nonzero(idf) / max(len(idf), 1))

    def retrieve(self, asked: Asked, among: Snapshot, depth: int) -> tuple[Ints, Floats, Ints]:
        keys = np.append(asked.question.terms, np.uint64(0))
        positions, scores, _ = among.best_by_keyword(keys, np.array([0, len(keys)]), depth, False)
        found, near = np.count_nonzero(scores), np.zeros(0, np.int64)
        if reading := asked.question.reading:
            near = among.best_by_concept(reading.concepts, reading.dense, _BY_CONCEPT)[0]
        return positions[0, :found], scores[0, :found], np.setdiff1d(near, positions)

    def relevance(self, asked: Asked, positions: Ints) -> Floats:
        if not len(positions):
            return np.zeros(0)
        pool = Pool(self._snapshot, asked.question, positions)
        parts = _word_signals(
            pool.terms, pool.starts, pool.idf, pool.asked, pool.bm25, pool.coverage
        )
        return np.asarray((pool.coverage * asked.known) ** 2 * (0.8 + 0.2 * parts[4]))

    def support(self, asked: Asked, keys: Keys) -> Floats:
        return np.isin(keys, asked.question.terms).astype(np.float64)
