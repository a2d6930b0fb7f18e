"""What a search returns. Each part is worked out only when it is read."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np

from phil.arrays import Floats, Ints, Keys
from phil.documents import from_body, to_document
from phil.index.snapshot import Snapshot
from phil.search.labels import labels_of
from phil.search.meanings import Meanings
from phil.search.pool import Pool, matched_terms
from phil.search.snippets import snippet_of

_SHARED_CONCEPTS = 3


class Reasons(NamedTuple):
    """How a page was ranked."""

    pool: Pool
    candidates: list[int]  # the place in the pool of each hit that came from it
    names: Sequence[str]
    parts: Floats  # of the scores; a row for each name
    meanings: Meanings | None


class Results(msgspec.Struct, gc=False):
    """The rankings of one or more queries, a row each."""

    snapshot: Snapshot
    positions: Ints
    scores: Floats
    ids: list[str]  # of all the rows in turn; empty where a row has run out
    page: slice
    explain: bool
    reasons: Reasons | None = None


@dataclass(frozen=True)
class Meaning:
    id: int
    label: str
    likelihood: float


class Answer:
    id: str | None = None  # of the query, when it came from a file
    suggestion: str | None = None

    def __init__(self, query: str, results: Results, row: int) -> None:
        self.query = query
        self._results = results
        self._row = row

    def __repr__(self) -> str:
        return f"Answer(query={self.query!r}, ids={self.ids!r})"

    @property
    def ids(self) -> list[str]:
        """The hits' ids, which cost far less than the hits."""
        results = self._results
        width = results.positions.shape[1]
        ids = results.ids[self._row * width : (self._row + 1) * width][results.page]
        return ids if ids and ids[-1] else [key for key in ids if key]

    @cached_property
    def hits(self) -> list["Hit"]:
        results = self._results
        positions, scores = (
            results.positions[self._row].tolist(),
            results.scores[self._row].tolist(),
        )
        return [
            Hit(key, scores[rank], self, rank, positions[rank])
            for rank, key in enumerate(self.ids, results.page.start)
        ]

    @cached_property
    def total(self) -> int:
        """The number of documents that have any of the query's words, or it as their id."""
        return self._results.snapshot.count(np.append(self._terms, self._keys[-1]))

    @cached_property
    def meanings(self) -> list[Meaning]:
        """The query's meanings, likeliest first. There are none when diversity is 0."""
        reasons = self._results.reasons
        if not (reasons and reasons.meanings):
            return []
        pairs = zip(labels_of(reasons.meanings), reasons.meanings.named.values(), strict=True)
        return [Meaning(number, *pair) for number, pair in enumerate(pairs)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "query": self.query,
            "total": self.total,
            "suggestion": self.suggestion,
            "meanings": [asdict(meaning) for meaning in self.meanings],
            "hits": [hit.to_dict() for hit in self.hits],
        }

    @cached_property
    def _keys(self) -> Keys:
        return self._results.snapshot.analyzer.query(self.query)

    @cached_property
    def _terms(self) -> Keys:
        return np.unique(matched_terms(self._keys))


class Hit:
    def __init__(self, key: str, score: float, answer: Answer, rank: int, position: int) -> None:
        self.id = key
        self.score = score
        self._results, self._terms, self._position = answer._results, answer._terms, position
        self._segment, self._document = self._results.snapshot.locate(position)
        reasons = self._results.reasons
        self._candidate = (
            reasons.candidates[rank] if reasons and rank < len(reasons.candidates) else None
        )

    def __repr__(self) -> str:
        return f"Hit(id={self.id!r}, score={self.score:.3f}, title={self.title!r})"

    @cached_property
    def document(self) -> dict[str, Any]:
        """The whole stored record."""
        return from_body(self._segment.body(self._document))

    @property
    def title(self) -> str:
        title = self.document.get("title")
        return title if isinstance(title, str) else to_document(self.document).title

    @property
    def fields(self) -> dict[str, Any]:
        own = ("id", "title", "text")
        return {name: value for name, value in self.document.items() if name not in own}

    @cached_property
    def words(self) -> list[str]:
        """The document's words that match the query's, in lower case."""
        return self._segment.words_with(self._document, self._terms)

    @cached_property
    def snippet(self) -> str:
        text = self.document.get("text")
        if not (text and isinstance(text, str)):
            text = to_document(self.document).text
        return snippet_of(text, self.words)

    @property
    def meaning(self) -> int | None:
        """The id of the hit's meaning, or None if it fits none that is likely enough to name."""
        reasons = self._results.reasons
        if not (reasons and reasons.meanings) or self._candidate is None:
            return None
        meaning = int(reasons.meanings.of_candidates[self._candidate])
        return meaning if meaning >= 0 else None

    @property
    def explanation(self) -> dict[str, Any]:
        """The parts that add up to the score, and the words and concepts shared with the query."""
        reasons = self._results.reasons
        parts = {"keyword": self.score}
        if reasons and self._candidate is not None:
            parts = dict(
                zip(reasons.names, reasons.parts[:, self._candidate].tolist(), strict=True)
            )
        elif reasons:
            parts = {reasons.names[0]: self.score}
        return {"score": parts, "words": self.words, "concepts": self._shared_concepts()}

    def to_dict(self) -> dict[str, Any]:
        names = ["id", "score", "title", "snippet", "meaning", "fields"]
        return {
            name: getattr(self, name) for name in names + ["explanation"] * self._results.explain
        }

    def _shared_concepts(self) -> list[str]:
        snapshot, reasons = self._results.snapshot, self._results.reasons
        if not (snapshot.model and reasons and (reading := reasons.pool.question.reading)):
            return []
        _, concepts, values = snapshot.concepts(np.array([self._position]))
        shared = values * reading.dense[concepts]
        best = np.argsort(-shared, kind="stable")[: min(np.count_nonzero(shared), _SHARED_CONCEPTS)]
        return list(dict.fromkeys(map(snapshot.model.label, concepts[best].tolist())))
