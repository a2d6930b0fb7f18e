"""The texts that a network is learned from, and what every pass needs to know of them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Rows
from phil.network.model import scales_of

SHARDS = 8  # fixed, so that sums do not depend on the number of threads


class Corpus(NamedTuple):
    texts: Rows  # each one's distinct terminals, with values of 1
    scales: Floats
    rates: Floats  # of each terminal, for each unit of scale
    idf: Floats
    is_common: Flags  # for each entry of `texts`
    common: Rows  # the texts with only those entries

    @classmethod
    def of(cls, texts: Rows, terminals: int) -> "Corpus":
        texts = texts._replace(values=np.ones(len(texts.values), np.float32))
        scales = scales_of(np.diff(texts.starts))
        frequency = np.bincount(texts.columns, minlength=terminals)
        is_common = (frequency >= fewest_common(texts.height))[texts.columns]
        rates, idf = (frequency + 0.5) / scales.sum(), np.log((len(scales) + 1) / (frequency + 0.5))
        return cls(texts, scales, rates, idf, is_common, texts.keep(is_common))

    @property
    def lengths(self) -> Floats:
        """The mean and the standard deviation of the logarithm of the scale."""
        return np.array([np.log(self.scales).mean(), np.log(self.scales).std()])


def fewest_common(texts: int) -> float:
    """Return the number of texts that make a terminal common enough to be in a concept's core."""
    return min(max(texts / 300, 4), 30)


def shards_of(rows: Rows) -> list[Rows]:
    bounds = np.linspace(0, rows.height, SHARDS + 1).astype(int).tolist()
    return [rows.cut(start, stop) for start, stop in pairwise(bounds)]
