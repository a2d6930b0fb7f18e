"""A collection as it was at one revision. Searches read a snapshot and never the database."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self, TypeVar, cast

import numpy as np
from xxhash import xxh3_64_intdigest as key_of

from phil.arrays import Bytes, Flags, Floats, Ints, Keys, Rows, offsets
from phil.index.cosines import products
from phil.index.gathering import Texts, first_uses, gather_rows, gather_texts
from phil.index.model import Model
from phil.index.passages import REACH, Places, merge_passages, score_passages
from phil.index.postings import Postings, Scratch, best_documents, count_matches, idf_of, ids_of
from phil.index.segment import Segment, texts_of
from phil.index.vectors import Vectors
from phil.kernels import listed, specialised
from phil.network.embedding import WIDTH
from phil.network.inference import CANDIDATES
from phil.text.analyzer import Analyzer, Tokens, join_tokens

T = TypeVar("T")

NO_CENTRES: Ints = np.zeros(0, np.int64)


class _Unchanging:
    """Keeps what higher layers work out from an object, for as long as the object lives."""

    def derived(self, build: Callable[[Self], T]) -> T:
        if build not in self._derived:
            self._derived[build] = build(self)
        return cast(T, self._derived[build])

    @cached_property
    def _derived(self) -> dict[Any, Any]:
        return {}


@dataclass(frozen=True)
class Part(_Unchanging):
    """A segment, less the documents that were deleted after it was made."""

    segment: Segment
    alive: Flags
    vectors: Vectors | None = None

    @classmethod
    def whole(cls, segment: Segment) -> "Part":
        return cls(segment, np.ones(segment.size, np.bool_))

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.alive))

    @cached_property
    def length(self) -> float:
        return float(self.segment.lengths.sum(dtype=np.float64, where=self.alive))

    @cached_property
    def tokens(self) -> int:
        return int(np.diff(self.segment.starts[::2]).sum(where=self.alive))

    @cached_property
    def lost(self) -> Ints:
        return self.segment.lost_postings(self.alive)

    @cached_property
    def uses(self) -> Ints:
        """How many tokens each word has in the documents that are left."""
        uses = self.segment.uses
        if self.size == self.segment.size:
            return uses
        return uses - np.bincount(self.segment.lost_tokens(self.alive)[1], minlength=len(uses))

    @cached_property
    def short(self) -> Flags:
        """The documents that are left and are scored whole."""
        short = self.alive.copy()
        short[self.segment.longs] = False
        return short

    def without(self, numbers: Sequence[int]) -> "Part":
        if not len(numbers):
            return self
        return replace(self, alive=self.alive & ~np.isin(self.segment.numbers, numbers))


class Snapshot(_Unchanging):
    """A document's position counts through the parts in order, deleted documents included."""

    def __init__(self, analyzer: Analyzer, parts: Sequence[Part], model: Model | None) -> None:
        self.analyzer, self.parts, self.model = analyzer, parts, model
        self.documents = sum(part.size for part in parts)
        self.mean_length = max(sum(part.length for part in parts) / max(self.documents, 1), 1.0)
        self._bases = offsets(np.array([part.segment.size for part in parts]))
        self._scratch = Scratch()
        self.has_long = any(len(part.segment.longs) for part in parts)
        self.bases: list[int] = self._bases.tolist()

    def locate(self, position: int) -> tuple[Segment, int]:
        part = bisect_right(self.bases, position) - 1
        return self.parts[part].segment, position - self.bases[part]

    def best_by_keyword(
        self, keys: Keys, starts: Ints, k: int, with_ids: bool = True
    ) -> tuple[Ints, Floats, list[str]]:
        """Return a row of positions and of scores for each query, and the rows' ids in turn."""
        positions, scores, ids = self._best_documents(keys, starts, k, with_ids, self._scratch.sums)
        if self.has_long and self._merge(keys, self._idf(keys), starts, positions, scores):
            ids = ids_of(self.postings, positions.ravel()) if with_ids else ids
        return positions, scores, ids.tobytes().decode().split("\0")

    def best_long(self, keys: Keys, k: int) -> Ints:
        """Return the positions of the long documents that have the best passages for one query."""
        positions, scores = np.full((1, k), -1), np.zeros((1, k), np.float32)
        self._merge(keys, self._idf(keys), np.array([0, len(keys)]), positions, scores)
        return positions[positions >= 0]

    def passages(self, keys: Keys, weights: Floats, positions: Ints) -> tuple[Floats, Floats, Ints]:
        exact = weights.astype(np.float64)
        return score_passages(self._places, self.mean_length, keys, exact, positions)

    def best_by_count(self, keys: Keys, starts: Ints, k: int) -> Ints:
        """Return the positions that would be best for one query if length did not matter."""
        sums, endless = self._scratch.sums, float("inf")
        found = best_documents(self.postings, self.documents, endless, keys, starts, k, False, sums)
        return found[0].ravel()

    def best_by_concept(self, query: Rows, dense: Floats, k: int) -> tuple[Ints, Floats]:
        """Return the positions and cosines of the documents nearest to a query's vector."""
        if not len(query.columns):
            return np.zeros(0, np.int64), np.zeros(0)
        found, scored = [], []
        for part, vectors, base in zip(self.parts, self._vectors, self.bases, strict=False):
            rows = vectors.shortlist(query, k * part.segment.size // max(part.size, 1) + 1)
            rows = first_uses(rows, part.alive)
            found.append(rows + base)
            scored.append(products(*vectors.concepts, rows, dense))
        cosines = np.concatenate(scored)
        best = (-cosines).argsort(kind="stable")[: min(k, np.count_nonzero(cosines))]
        return np.concatenate(found)[best], cosines[best]

    def count(self, keys: Keys) -> int:
        return count_matches(self.postings, keys)

    def uses(self, spelling: bytes) -> int:
        """Return how many tokens are a normalized word in just this form."""
        key, total = key_of(spelling), 0
        for part in self.parts:
            if (word := part.segment.word_spelled(key)) is not None:
                total += part.uses.item(word)
        return total

    def idf(self, keys: Keys) -> Floats:
        return self._idf(keys)

    def ids(self, positions: Ints) -> list[str]:
        return ids_of(self.postings, positions).tobytes().decode().split("\0")

    def texts(
        self, positions: Ints, query: Keys, centres: Ints = NO_CENTRES, reach: int = REACH
    ) -> tuple[Keys, Ints, Ints]:
        return gather_texts(self._texts, self._bases, positions, query, centres, reach)

    def concepts(self, positions: Ints, leading: int = WIDTH) -> Rows:
        return Rows(*gather_rows(self._concepts, self._bases, positions, leading))

    def beliefs(self, positions: Ints) -> Rows:
        return Rows(*gather_rows(self._beliefs, self._bases, positions, CANDIDATES))

    def by_id(self) -> Ints:
        """Return the documents' positions, in an order that depends only on their ids."""
        keys = np.concatenate([part.segment.id_keys for part in self.parts])
        order = np.argsort(keys, kind="stable")
        return np.asarray(order[np.concatenate([part.alive for part in self.parts])[order]])

    def sample(self, size: int) -> Tokens:
        """Return the tokens of up to `size` documents, drawn by the keys of their ids."""
        keys = np.concatenate([part.segment.id_keys[part.alive] for part in self.parts])
        highest = np.sort(keys)[:size].max(initial=0)
        chosen = [np.flatnonzero(p.alive & (p.segment.id_keys <= highest)) for p in self.parts]
        pairs = zip(self.parts, chosen, strict=True)
        return join_tokens([part.segment.tokens.take(texts_of(some)) for part, some in pairs])

    @cached_property
    def mean_tokens(self) -> float:
        return sum(part.tokens for part in self.parts) / max(self.documents, 1)

    @cached_property
    def postings(self) -> Sequence[Postings]:
        return self._postings_of([part.alive for part in self.parts])

    def _postings_of(self, chosen: list[Flags]) -> Sequence[Postings]:
        def of(part: Part, base: int, found: Flags) -> Postings:
            s = part.segment
            return Postings(
                base, s.table, s.entries, s.id_keys, s.ids, s.id_starts, found, part.lost
            )

        return listed(list(map(of, self.parts, self.bases, chosen)))

    @cached_property
    def _places(self) -> Sequence[Places]:
        def of(part: Part, base: int) -> Places:
            s = part.segment
            where = s.longs, s.place_keys, s.place_starts, s.places
            return Places(base, part.alive, s.id_keys, s.lengths, s.starts, *where)

        return listed(list(map(of, self.parts, self.bases)))

    @cached_property
    def _merge(self) -> Callable[..., bool]:
        fixed, ranking = (self._places, self.mean_length), np.zeros((1, 1), np.int64)
        query = np.zeros(0, np.uint64), np.zeros(0, np.float32), np.zeros(1, np.int64)
        examples = *fixed, *query, ranking, ranking.astype(np.float32)
        return partial(specialised(merge_passages, *examples), *fixed)

    @cached_property
    def _best_documents(self) -> Callable[..., tuple[Ints, Floats, Bytes]]:
        short = self._postings_of([part.short for part in self.parts])
        fixed = short, self.documents, self.mean_length
        query = np.zeros(0, np.uint64), np.zeros(1, np.int64), 0, True, self._scratch.sums
        return partial(specialised(best_documents, *fixed, *query), *fixed)

    @cached_property
    def _idf(self) -> Callable[[Keys], Floats]:
        fixed = self.postings, self.documents
        return partial(specialised(idf_of, *fixed, np.zeros(0, np.uint64)), *fixed)

    @cached_property
    def _texts(self) -> Sequence[Texts]:
        segments = [part.segment for part in self.parts]
        return listed([Texts(each.word_keys, each.words, each.starts) for each in segments])

    @cached_property
    def _vectors(self) -> list[Vectors]:
        return [part.vectors for part in self.parts if part.vectors]

    @cached_property
    def _concepts(self) -> Sequence[Rows]:
        return listed([vectors.concepts for vectors in self._vectors])

    @cached_property
    def _beliefs(self) -> Sequence[Rows]:
        return listed([vectors.beliefs for vectors in self._vectors])
