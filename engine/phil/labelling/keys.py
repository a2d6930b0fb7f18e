"""The 64-bit keys of words and of pairs. Stored classifiers hold them, so they cannot change."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from phil.arrays import Bytes, Ints, Keys
from phil.kernels import guarded, kernel, uint64
from phil.markup import without_markup
from phil.text.analyzer import STOP_KEYS, Analyzer, Tokens, stem_keys_of, tokens_of
from phil.text.words import word_starts

NO_PAIR = 0

_MIXER = 0x9E3779B97F4A7C15
_MOST_SPELLINGS = 100_000
_AHEAD = 256  # keys whose places are read before any is compared, so that the reads overlap


class Table(NamedTuple):
    keys: Keys  # ascending
    buckets: Ints  # where each of as many equal shares of the keys' range starts among them

    @classmethod
    def of(cls, keys: Keys) -> "Table":
        shares = (keys >> np.uint64(32)) * np.uint64(len(keys)) >> np.uint64(32)
        firsts = shares.searchsorted(np.arange(len(keys) + 1, dtype=np.uint64))
        return cls(keys, firsts.astype(np.uint32))

    def places(self, keys: Keys) -> Ints:
        """Return each key's place, or the size of the table if it is not there."""
        return _places(*self, keys)


class Spellings(NamedTuple):
    """The keys of the examples' commonest words, which so need no stemming when they come again."""

    table: Table
    terms: Keys
    words: Keys

    @classmethod
    def of(cls, texts: "Keyed") -> "Spellings":
        uses = np.bincount(texts.tokens.words, minlength=len(texts.words))
        commonest = np.argsort(-uses, kind="stable")[:_MOST_SPELLINGS]
        lexicon = texts.tokens.lexicon
        keys = _hashes(lexicon, word_starts(lexicon))[commonest]
        keys, order = np.unique(keys, return_index=True)
        return cls(Table.of(keys), texts.terms[commonest[order]], texts.words[commonest[order]])


class Keyed(NamedTuple):
    """Some titles and texts, with the keys of their distinct words."""

    tokens: Tokens
    terms: Keys  # as the network knows them
    words: Keys  # the same, but a stop word's is of its spelling, which outlasts the stop list

    @classmethod
    def of(cls, analyzer: Analyzer, tokens: Tokens, known: Spellings | None = None) -> "Keyed":
        if known is None:
            return cls(tokens, *_keys_of(analyzer, tokens.spellings()))
        starts = word_starts(tokens.lexicon)
        places = known.table.places(_hashes(tokens.lexicon, starts))
        terms, words = known.terms.take(places, mode="clip"), known.words.take(places, mode="clip")
        if (new := places == len(known.words)).any():
            spellings = tokens.lexicon[np.repeat(new, np.diff(starts))].tobytes().split()
            terms[new], words[new] = _keys_of(analyzer, spellings)
        return cls(tokens, terms, words)

    def pairs(self) -> Keys:
        """Return the key of each token with the one before it."""
        return _pairs(self.words, self.tokens.words, self.tokens.starts)


def tokens_in(texts: Iterable[str]) -> Tokens:
    return tokens_of([without_markup(t) if "<" in t or "&" in t else t for t in texts])


def _keys_of(analyzer: Analyzer, spellings: list[bytes]) -> tuple[Keys, Keys]:
    terms = analyzer.keys(spellings)
    words, stops = terms.copy(), np.flatnonzero(terms < STOP_KEYS)
    words[stops] = stem_keys_of([spellings[stop] for stop in stops.tolist()])
    return terms, words


@kernel
def _hashes(lexicon: Bytes, starts: Ints) -> Keys:
    keys = np.empty(len(starts) - 1, np.uint64)
    for word in range(len(keys)):
        key = uint64(_MIXER)
        for at in range(uint64(starts[word]), uint64(starts[word + 1])):
            key = (key ^ key >> uint64(29) ^ uint64(lexicon[at])) * uint64(_MIXER)
        keys[word] = key
    return keys


@kernel
def _pairs(keys: Keys, words: Ints, starts: Ints) -> Keys:
    pairs = np.full(len(words), NO_PAIR, np.uint64)
    for text in range(len(starts) - 1):
        for at in range(starts[text] + 1, starts[text + 1]):
            pairs[at] = keys[words[at - 1]] * uint64(_MIXER) + keys[words[at]]
    return pairs


@guarded
def _places(known: Keys, buckets: Ints, keys: Keys) -> Ints:
    size, half = uint64(len(known)), uint64(32)
    places, seen = np.zeros(len(keys), np.uint32), np.empty(_AHEAD, np.uint64)
    for first in range(0, len(keys) if size else 0, _AHEAD):
        some, found = keys[first : first + _AHEAD], places[first : first + _AHEAD]
        for at in range(len(some)):
            found[at] = min(buckets[(some[at] >> half) * size >> half], size - uint64(1))
        for at in range(len(some)):
            seen[at] = known[found[at]]
        for at in range(len(some)):
            place, key = uint64(found[at]), seen[at]
            while key < some[at] and place + uint64(1) < size:
                place += uint64(1)
                key = known[place]
            found[at] = place if key == some[at] else size
    return places
