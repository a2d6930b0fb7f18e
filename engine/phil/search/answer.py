"""What a search returns. Each part is worked out only when it is read."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np

from phil.arrays import Floats, Ints, Keys
from phil.documents import OWN_KEYS, PAGE_END, from_body, path_of, shown, to_document
from phil.index.snapshot import Snapshot
from phil.search.labels import labels_of
from phil.search.meanings import Meanings
from phil.search.pool import Pool, matched_terms
from phil.search.snippets import Snippet, offset_of, snippet_at, snippet_of
from phil.spelling.correcting import correct

if TYPE_CHECKING:
    from phil.ads.slate import Slate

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
    offset: int
    width: int  # of a row, which is where the page ends
    explain: bool
    reasons: Reasons | None = None
    suggests: bool = False  # only a search of a collection does, not a reranking


@dataclass(frozen=True)
class Meaning:
    id: int
    label: str
    likelihood: float


class Answer(msgspec.Struct, gc=False, eq=False):
    """A query's hits. A batch makes a great many, so the garbage collector is spared them."""

    query: str
    _results: Results
    _row: int
    id: str | None = None  # of the query, when it came from a file
    corrected: bool = False  # the query matched nothing, so these are its suggestion's hits
    _spelled: str | None = None
    _hits: "list[Hit] | None" = None
    _meanings: list[Meaning] | None = None
    ads: "Slate | None" = None  # if they were asked for

    def __repr__(self) -> str:
        return f"Answer(query={self.query!r}, ids={self.ids!r})"

    def __iter__(self) -> "Iterator[Hit]":
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> list[str]:
        """The hits' ids, which cost far less than the hits."""
        results = self._results
        start = self._row * results.width
        ids = results.ids[start + results.offset : start + results.width]
        return ids if ids and ids[-1] else [*filter(None, ids)]

    @property
    def hits(self) -> "list[Hit]":
        if self._hits is None:
            results, terms = self._results, np.sort(matched_terms(self._keys()))
            positions, scores = results.positions[self._row], results.scores[self._row]
            self._hits = [
                Hit(key, float(scores[rank]), results, terms, rank, int(positions[rank]))
                for rank, key in enumerate(self.ids, results.offset)
            ]
        return self._hits

    @property
    def total(self) -> int:
        """The number of documents that have any of the query's words, or it as their id."""
        keys = self._keys()
        distinct = {*matched_terms(keys).tolist(), int(keys[-1])}
        return self._results.snapshot.count(np.array(list(distinct), np.uint64))

    @property
    def suggestion(self) -> str | None:
        """The query with its misspellings corrected, or None if it has none."""
        if self._spelled is None and self._results.suggests:
            self._spelled = correct(self._results.snapshot, self.query)
        return None if self._spelled == self.query else self._spelled

    @property
    def meanings(self) -> list[Meaning]:
        """The query's meanings, likeliest first. There are none when diversity is 0."""
        if self._meanings is None:
            found = self._results.reasons and self._results.reasons.meanings
            pairs = zip(labels_of(found), found.named.values(), strict=True) if found else ()
            self._meanings = [Meaning(number, *pair) for number, pair in enumerate(pairs)]
        return self._meanings

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "query": self.query,
            "total": self.total,
            "suggestion": self.suggestion,
            "corrected": self.corrected,
            "meanings": [asdict(meaning) for meaning in self.meanings],
            "hits": [hit.to_dict() for hit in self.hits],
        } | ({} if self.ads is None else {"ads": self.ads.to_dict()["ads"]})

    def standing_for(self, misspelled: str) -> "Answer":
        """Return these results as the answer to a query of which this one is the correction."""
        return Answer(misspelled, self._results, self._row, None, True, self.query)

    def _keys(self) -> Keys:
        searched = (self.corrected and self._spelled) or self.query
        return self._results.snapshot.analyzer.query(searched)


class Hit:
    def __init__(
        self, key: str, score: float, results: Results, terms: Keys, rank: int, position: int
    ) -> None:
        self.id = key
        self.score = score
        self._results, self._terms, self._position = results, terms, position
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
        return {name: value for name, value in self.document.items() if name not in OWN_KEYS}

    @cached_property
    def words(self) -> list[str]:
        """The document's words that match the query's, in lower case."""
        return self._segment.words_with(self._document, self._terms)

    @property
    def snippet(self) -> str:
        return self._snippet.text

    @property
    def path(self) -> str | None:
        """The path of a file that is one document."""
        return path_of(self.id)

    @property
    def page(self) -> int | None:
        """The page, counted from 1, on which the snippet's match is, if the text has pages."""
        if PAGE_END not in self._text:
            return None
        return self._text.count(PAGE_END, 0, min(self._snippet.match, len(self._text) - 1)) + 1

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
        names = ["id", "score", "title", "snippet", "path", "page", "meaning", "fields"]
        return {
            name: getattr(self, name) for name in names + ["explanation"] * self._results.explain
        }

    @cached_property
    def _text(self) -> str:
        text = self.document.get("text")
        is_plain = text and isinstance(text, str)
        return shown(self.id, str(text)) if is_plain else to_document(self.document).text

    @cached_property
    def _snippet(self) -> Snippet:
        if (centre := self._centre()) >= 0:
            token = centre - self._segment.starts.item(2 * self._document + 1)
            offset = offset_of(self._results.snapshot.analyzer, self._text, token)
            if offset < len(self._text):  # else the passage is among the fields
                return snippet_at(self._text, self.words, offset)
        return snippet_of(self._text, self.words)

    def _centre(self) -> int:
        snapshot, reasons = self._results.snapshot, self._results.reasons
        if not snapshot.has_long:
            return -1
        if reasons and self._candidate is not None:
            return int(reasons.pool.centres[self._candidate])
        weights, positions = snapshot.idf(self._terms), np.array([self._position])
        return int(snapshot.passages(self._terms, weights, positions)[2][0])

    def _shared_concepts(self) -> list[str]:
        snapshot, reasons = self._results.snapshot, self._results.reasons
        if not (snapshot.model and reasons and (reading := reasons.pool.question.reading)):
            return []
        if self._candidate is None:
            _, concepts, values = snapshot.concepts(np.array([self._position]))
        else:
            _, concepts, values = reasons.pool.concepts.take(np.array([self._candidate]))
        shared = values * reading.dense[concepts]
        best = np.argsort(-shared, kind="stable")[: min(np.count_nonzero(shared), _SHARED_CONCEPTS)]
        return list(dict.fromkeys(map(snapshot.model.label, concepts[best].tolist())))
