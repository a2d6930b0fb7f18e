"""An inverted index of the grams in ads' titles, read by the same kernels as that of words."""

import math
from collections.abc import Sequence

import numpy as np

from phil.ads.grams import grams_of
from phil.arrays import Flags, Floats, Ints, Keys, Rows
from phil.index.files import Arrays
from phil.index.postings import Postings, Scratch, best_documents, idf_of, invert, score_documents
from phil.index.segment import Segment
from phil.index.snapshot import Snapshot
from phil.kernels import listed
from phil.sparse import row_sums
from phil.text.bags import count_terms, number_keys

# Idf is reckoned as if there were this many more ads, since a few tell little of what is rare.
_UNSEEN_ADS = 1_000
_RARE = 3  # a term in so few ads, or in none, is as rare as can be; both set on tiny stores
_OPENING = 12  # tokens of its text stand for the title of an ad that has none
NO_ID = np.zeros(1, np.uint64)  # ends a query's keys, in the place of its key as an id


def index_titles(segment: Segment) -> Arrays:
    """Return the postings' table and entries, the titles' mean length, and each title's norm."""
    titles, texts, ends = segment.starts[:-1:2].copy(), segment.starts[1::2], segment.starts[2::2]
    stops = np.where(texts > titles, texts, np.minimum(ends, texts + _OPENING))
    grams = grams_of(segment.lexicon.tobytes(), segment.words, titles, stops)
    numbers, firsts = number_keys(grams.keys)
    bags = Rows(*count_terms(numbers, grams.starts.repeat(2)[:-1], len(firsts)))
    bags.values[:] = 1
    table, entries, lengths = invert(*bags, grams.keys[firsts], segment.id_keys)
    idf = np.log((segment.size + _UNSEEN_ADS + 1) / (np.bincount(bags.columns).clip(_RARE) + 0.5))
    norms = np.sqrt(row_sums(bags._replace(values=idf[bags.columns] ** 2)))
    mean_length = max(lengths.sum(dtype=np.float64) / max(segment.size, 1), 1.0)
    return [table, entries, np.array([mean_length]), norms.astype(np.float32)]


def rarity(postings: Sequence[Postings], ads: int, keys: Keys) -> Floats:
    """Return the keys' idf. Unlike in a search, a key that no ad has weighs the most."""
    idf = idf_of(postings, ads + _UNSEEN_ADS, keys)
    most = math.log((ads + _UNSEEN_ADS + 1) / (_RARE + 0.5))
    idf[(idf == 0) | (idf > most)] = most
    return idf


class Titles:
    def __init__(self, snapshot: Snapshot, arrays: Arrays) -> None:
        self._scratch = Scratch()
        self._table, self._entries, (self._mean_length,), self.norms = arrays
        self._ads = len(self.norms)
        self._postings = self._postings_among(snapshot)

    def weights(self, grams: Keys) -> Floats:
        return rarity(self._postings, self._ads, grams)

    def best(self, grams: Keys, among: Snapshot, k: int) -> Ints:
        """Return the positions of up to `k` titles, by their BM25 over grams."""
        keys = np.concatenate((grams, NO_ID))
        positions = best_documents(
            among.derived(self._postings_among), self._ads + _UNSEEN_ADS, self._mean_length,
            keys, np.array([0, len(keys)]), k, False, self._scratch.sums,
        )[0][0]  # fmt: skip
        return np.asarray(positions[positions >= 0])

    def holding(self, grams: Keys, weights: Floats, positions: Ints) -> tuple[Floats, Flags]:
        """Return the share of the grams' weight that each title has, and which grams."""
        return score_documents(self._postings, self._mean_length, grams, weights, positions)[1:]

    def _postings_among(self, among: Snapshot) -> Sequence[Postings]:
        words = among.postings[0]
        lost = np.zeros(len(self._table) if len(words.lost) else 0, np.uint32)  # idf stays as it is
        return listed([words._replace(table=self._table, entries=self._entries, lost=lost)])
