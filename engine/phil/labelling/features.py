"""What a classifier sees of a text, in four blocks of columns."""

from typing import Generic, NamedTuple, TypeVar

from phil.arrays import Ints, Rows, offsets
from phil.labelling.concepts import Concepts
from phil.labelling.keys import Keyed
from phil.labelling.terms import Terms

T = TypeVar("T")


class Blocks(NamedTuple, Generic[T]):
    words: T
    pairs: T
    concepts: T
    axes: T


class Features(NamedTuple):
    words: Terms
    pairs: Terms
    concepts: Concepts

    def starts(self) -> Ints:
        """Return where each block's columns start, and where the last one's end."""
        return offsets([len(self.words.idf), len(self.pairs.idf), *self.concepts.axes.shape])

    def counts(self, texts: Keyed) -> Blocks[Rows]:
        _, words, starts = texts.tokens
        vectors = self.concepts.vectors(texts)
        return Blocks(
            self.words.counts(self.words.table.places(texts.words)[words], starts),
            self.pairs.counts(self.pairs.table.places(texts.pairs()), starts),
            vectors,
            self.concepts.points(vectors)[0],
        )

    def weigh(self, counts: Blocks[Rows]) -> Blocks[Rows]:
        words, pairs = self.words.weigh(counts.words), self.pairs.weigh(counts.pairs)
        return counts._replace(words=words, pairs=pairs)
