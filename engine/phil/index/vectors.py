"""A segment's concept vectors and beliefs under one network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from phil.arrays import Bytes, Ints, Rows, stack
from phil.index.files import Arrays
from phil.index.model import Model
from phil.index.segment import Segment
from phil.kernels import in_parallel

if TYPE_CHECKING:
    from phil.index.neighbours import Lists

_FEW = 1024  # a query would scan every code of so few documents, so they are scored exactly
_SHARD = 512


@dataclass(frozen=True)
class Vectors:
    model: Model
    concepts: Rows
    beliefs: Rows
    faiss_bytes: Bytes
    list_sizes: Ints

    @classmethod
    def from_arrays(cls, model: Model, arrays: Arrays) -> "Vectors":
        return cls(model, Rows(*arrays[:3]), Rows(*arrays[3:6]), *arrays[6:])

    def shortlist(self, query: Rows, k: int) -> Ints:
        if self.concepts.height <= max(_FEW, k):
            return np.arange(self.concepts.height)
        return self._lists.shortlist(query, k)

    @cached_property
    def _lists(self) -> "Lists":
        from phil.index.neighbours import Lists

        return Lists(self.faiss_bytes, self.list_sizes, self.model.projection)


def build_vectors(model: Model, segment: Segment, advance: Callable[[int], object]) -> Arrays:
    """Return the arrays of a segment's `Vectors`."""
    terminal_of = model.terminals_of(segment.word_keys)

    def read(starts: Ints) -> tuple[Rows, Rows]:
        words, starts = segment.words[starts[0] : starts[-1]], starts - starts[0]
        terminals, keys = terminal_of[words], segment.word_keys[words]
        return model.vectors(terminals, starts), model.read(keys, terminals, starts)[1]

    shards = (
        segment.starts[2 * first : 2 * (first + _SHARD) + 1]
        for first in range(0, segment.size + 1, _SHARD)
    )
    parts = []
    for part in in_parallel(read, shards):
        parts.append(part)
        advance(part[0].height)
    concepts, beliefs = map(stack, zip(*parts, strict=True))
    parts.clear()
    if segment.size <= _FEW:
        return [*concepts, *beliefs, np.zeros(0, np.uint8), np.zeros(0, np.int64)]
    from phil.index.neighbours import build_lists

    return [*concepts, *beliefs, *build_lists(concepts, model.projection)]
