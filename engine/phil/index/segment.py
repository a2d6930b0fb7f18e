"""A segment: an immutable run of documents, with their tokens and postings."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phil.arrays import Bytes, Flags, Floats, Ints, Keys, Rows, Strings, pack
from phil.documents import Document
from phil.index.places import find_places
from phil.index.postings import invert, slots_of
from phil.text.analyzer import Analyzer, Tokens, id_keys_of, join_tokens, stem_keys_of
from phil.text.bags import count_terms, number_keys, places_in
from phil.text.words import word_starts


class Batch(NamedTuple):
    """Documents that are split into tokens but not yet inverted."""

    numbers: Ints
    ids: list[bytes]
    bodies: list[bytes]
    tokens: Tokens  # each document's title, then its text


class Segment(NamedTuple):
    numbers: Ints  # of the documents in the store, ascending
    ids: Bytes
    id_starts: Ints
    id_keys: Keys
    bodies: Bytes  # a copy, so that an answer holds together whatever is written after it
    body_starts: Ints
    lexicon: Bytes
    word_starts: Ints
    word_keys: Keys
    words: Ints
    starts: Ints
    table: Keys
    entries: Ints
    lengths: Floats
    spelling_keys: Keys  # of the words as they are spelled, ascending
    spelled: Ints  # the word that has each of those keys
    uses: Ints  # the number of tokens of each word
    longs: Ints  # the long documents
    place_keys: Keys  # of their terms, ascending
    place_starts: Ints
    places: Ints  # the tokens that have each of those terms

    @property
    def size(self) -> int:
        return len(self.numbers)

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.lexicon, self.words, self.starts)

    def body(self, document: int) -> bytes:
        return Strings(self.bodies, self.body_starts).at(document)

    def spelling(self, word: int) -> str:
        return Strings(self.lexicon, self.word_starts).at(word)[:-1].decode()

    def word_spelled(self, key: int) -> int | None:
        keys = self.spelling_keys.data  # for one key, quicker than a call to NumPy
        place = bisect_left(keys, key)
        return self.spelled.item(place) if place < len(keys) and keys[place] == key else None

    def title_words(self, document: int) -> list[str]:
        words = self.words[self.starts[2 * document] : self.starts[2 * document + 1]]
        return list(map(self.spelling, words.tolist()))

    def words_with(self, document: int, keys: Keys) -> list[str]:
        """Return a document's distinct words that have any of some sorted keys."""
        words = self.words[self.starts[2 * document] : self.starts[2 * document + 2]]
        found = words[places_in(keys, self.word_keys[words]) < len(keys)]
        return list(map(self.spelling, dict.fromkeys(found.tolist())))

    def batch(self, chosen: Ints) -> Batch:
        """Return some of the documents, ready to go into another segment."""
        ids = Strings(self.ids, self.id_starts).take(chosen)
        bodies = Strings(self.bodies, self.body_starts).take(chosen)
        return Batch(self.numbers[chosen], ids, bodies, self.tokens.take(texts_of(chosen)))

    def lost_tokens(self, alive: Flags) -> tuple[Ints, Ints]:
        """Return the starts and the words of the deleted documents' texts."""
        return self.tokens.select(texts_of(np.flatnonzero(~alive)))

    def lost_postings(self, alive: Flags) -> Ints:
        """Return how many of each slot's postings are of deleted documents."""
        if alive.all():
            return np.zeros(0, np.uint32)
        starts, words = self.lost_tokens(alive)
        slots = slots_of(self.table, self.word_keys[words]).astype(np.uint32)
        held = Rows(*count_terms(slots, starts, len(self.table))).columns
        return np.bincount(held, minlength=len(self.table)).astype(np.uint32)


def texts_of(documents: Ints) -> Ints:
    """Return the places of the documents' titles and texts among a segment's texts."""
    return np.column_stack([2 * documents, 2 * documents + 1]).ravel()


def analyze(analyzer: Analyzer, numbers: Sequence[int], documents: Sequence[Document]) -> Batch:
    tokens = analyzer.split([text for each in documents for text in (each.title, each.text)])
    ids, bodies = [each.id.encode() for each in documents], [each.body for each in documents]
    return Batch(np.array(numbers, np.int64), ids, bodies, tokens)


def build_segment(analyzer: Analyzer, batches: Sequence[Batch]) -> Segment:
    batches = batches or [analyze(analyzer, [], [])]
    ids = [key for batch in batches for key in batch.ids]
    tokens = join_tokens([batch.tokens for batch in batches])
    spellings = tokens.spellings()
    word_keys, id_keys = analyzer.keys(spellings), id_keys_of(ids)
    spelling_keys = stem_keys_of(spellings)
    spelled = spelling_keys.argsort().astype(np.uint32)
    term_of_word, firsts = number_keys(word_keys)
    bags = count_terms(term_of_word[tokens.words], tokens.starts, len(firsts))
    table, entries, lengths = invert(*bags, word_keys[firsts], id_keys)
    longs, place_keys, place_starts, places = find_places(
        ids, tokens.words, tokens.starts, word_keys
    )
    return Segment(
        np.concatenate([batch.numbers for batch in batches]),
        *pack(ids),
        id_keys,
        *pack([body for batch in batches for body in batch.bodies]),
        tokens.lexicon,
        word_starts(tokens.lexicon),
        word_keys,
        tokens.words,
        tokens.starts,
        table,
        entries,
        lengths,
        spelling_keys[spelled],
        spelled,
        np.bincount(tokens.words, minlength=len(spellings)).astype(np.uint32),
        longs,
        place_keys,
        place_starts,
        places,
    )
