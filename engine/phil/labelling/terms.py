"""Words and pairs of words as features: their keys, their counts and their weights."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Keys, Rows
from phil.kernels import guarded, uint64
from phil.sparse import unit_rows
from phil.text.analyzer import STOP_KEYS, Analyzer, Tokens, stem_keys_of
from phil.text.bags import count_terms

# Stored classifiers hold keys that were made with this, so it cannot change.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
NO_PAIR = 0


class Keyed(NamedTuple):
    """Some titles and texts, with the keys of their words."""

    tokens: Tokens
    terms: Keys  # of the distinct words, as the index and the network know them
    words: Keys  # the same, but a stop word's is of its spelling, which outlasts the stop list

    @classmethod
    def of(cls, analyzer: Analyzer, tokens: Tokens) -> "Keyed":
        spellings = tokens.spellings()
        terms = analyzer.keys(spellings)
        words, stops = terms.copy(), np.flatnonzero(terms < STOP_KEYS)
        words[stops] = stem_keys_of([spellings[stop] for stop in stops.tolist()])
        return cls(tokens, terms, words)

    def pairs(self) -> Keys:
        """Return the key of each token with the one before it."""
        keys = self.words[self.tokens.words]
        pairs = np.empty(len(keys) + 1, np.uint64)
        np.add(keys[:-1] * _MIXER, keys[1:], out=pairs[1:-1])
        pairs[self.tokens.starts] = NO_PAIR
        return pairs[:-1]


class Terms(NamedTuple):
    keys: Keys  # ascending
    buckets: Ints  # where each equal share of the range of keys starts among them
    idf: Floats

    @classmethod
    def of(cls, keys: Keys) -> "Terms":
        shares = np.arange(len(keys) + 1, dtype=np.uint64)
        owners = (keys >> np.uint64(32)) * shares[-1] >> np.uint64(32)
        buckets = owners.searchsorted(np.append(shares, shares[-1])).astype(np.uint32)
        return cls(keys, buckets, np.ones(len(keys), np.float32))

    def places(self, keys: Keys) -> Ints:
        """Return each key's place, or the number of terms if it is not among them."""
        return _places(self.keys, self.buckets, keys)

    def counts(self, places: Ints, starts: Ints) -> Rows:
        return Rows(*count_terms(places, starts, len(self.keys)))

    def weigh(self, counts: Rows) -> Rows:
        """Return tf-idf rows of unit length."""
        values = (1 + np.log(counts.values)) * self.idf[counts.columns]
        return unit_rows(counts._replace(values=values))


@guarded
def _places(known: Keys, buckets: Ints, keys: Keys) -> Ints:
    places, half = np.full(len(keys), len(known), np.uint32), uint64(32)
    for at, key in enumerate(keys):
        bucket = (key >> half) * uint64(len(known)) >> half
        for place in range(buckets[bucket], buckets[bucket + uint64(1)]):
            if known[place] == key:
                places[at] = place
    return places
