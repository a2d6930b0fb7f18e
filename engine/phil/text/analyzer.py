"""Turns texts into tokens, and words into the 64-bit keys by which terms are known."""

import struct
import threading
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import Stemmer
from xxhash import xxh3_64_intdigest as key_of
from xxhash import xxh64_intdigest as id_key_of

from phil.arrays import Bytes, Ints, Keys, chain, gather, offsets, pack
from phil.text.folding import normalize_all, strip_accents
from phil.text.languages import STOP_WORDS, UNSTEMMED
from phil.text.words import END, number_words, split_words

STOP_KEYS = 1024  # a stop word's key is its place in the list, so any key below this is one
_SHORT_QUERY, _WORDS_REMEMBERED = 256, 50_000
_KEY, _pack, _join = np.dtype(np.uint64), struct.Struct("Q").pack, bytearray().join


class Tokens(NamedTuple):
    """A series of texts, as numbered words."""

    lexicon: Bytes  # the distinct words, each followed by a space
    words: Ints  # uint32; the word of each token
    starts: Ints  # int64; where each text's tokens start

    def spellings(self) -> list[bytes]:
        return self.lexicon.tobytes().split()

    def select(self, texts: Ints) -> tuple[Ints, Ints]:
        """Return the starts and the words of the chosen texts."""
        starts, tokens = gather(self.starts, texts)
        return starts, self.words[tokens]

    def take(self, texts: Ints) -> "Tokens":
        """Return the chosen texts, which are in order, with a lexicon of their words alone."""
        if len(texts) == len(self.starts) - 1:
            return self
        (starts, words), spellings = self.select(texts), self.spellings()
        used = np.bincount(words, minlength=len(spellings)) > 0
        lexicon = _lexicon([spellings[word] for word in np.flatnonzero(used).tolist()])
        return Tokens(lexicon, offsets(used).astype(np.uint32)[words], starts)


def tokens_of(texts: Iterable[str], as_query: bool = False) -> Tokens:
    return Tokens(*number_words(split_words(END.join([*normalize_all(texts), b""]), as_query)))


def join_tokens(parts: Sequence[Tokens]) -> Tokens:
    """Lay series of texts end to end, under one lexicon."""
    if len(parts) == 1:
        return parts[0]
    end = np.frombuffer(END, np.uint8)
    stream = np.concatenate([piece for part in parts for piece in (part.lexicon, end)])
    lexicon, numbers, firsts = number_words(stream)
    words = [numbers[first:][part.words] for first, part in zip(firsts, parts, strict=False)]
    return Tokens(lexicon, np.concatenate(words), chain([part.starts for part in parts]))


def stem_keys_of(stems: Sequence[bytes]) -> Keys:
    return np.fromiter(map(key_of, stems), np.uint64, len(stems))


def id_keys_of(ids: Sequence[bytes]) -> Keys:
    """Ids need a hash of their own: with a mere seed, XXH3 makes short ids collide with words."""
    return np.fromiter(map(id_key_of, ids), np.uint64, len(ids))


class _Snowball(threading.local):
    """A stemmer for each thread, as Snowball asks."""

    def __init__(self, language: str) -> None:
        self.stem = list if language in UNSTEMMED else Stemmer.Stemmer(language, 0).stemWords


class Analyzer:
    """The text rules of one language."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._snowball = _Snowball(language)
        stop_words = STOP_WORDS.get(language, "").encode().split()
        self._stop_key = {word: key for key, word in enumerate(stop_words, 1)}.get
        self._packed_key = lru_cache(_WORDS_REMEMBERED)(self._pack_key)

    def split(self, texts: Iterable[str], as_query: bool = False) -> Tokens:
        tokens = tokens_of(texts, as_query)
        return tokens if tokens.lexicon.tobytes().isascii() else self._with_plain_spellings(tokens)

    def queries(self, texts: Sequence[str]) -> tuple[Keys, Ints]:
        """Return each query's keys, the last being for the whole query as an id, and the starts."""
        tokens = self.split(texts, as_query=True)
        as_ids = id_keys_of([text.encode(errors="replace") for text in texts])
        keys = np.insert(self.keys(tokens.spellings())[tokens.words], tokens.starts[1:], as_ids)
        return keys, tokens.starts + np.arange(len(tokens.starts))

    def query(self, text: str) -> Keys:
        """Return one query's keys, as `queries` does."""
        if not text.isascii() or len(text) > _SHORT_QUERY:
            return self.queries([text])[0]
        data = text.encode()  # there are no accents to fold, and too few words to pay for numbering
        is_plain = data.replace(b" ", b"").isalpha()
        words = data.lower() if is_plain else split_words(data + END, True).tobytes()[:-1]
        keys = [*map(self._packed_key, words.split()), _pack(id_key_of(data))]
        return np.frombuffer(_join(keys), _KEY)

    def stems(self, words: list[bytes]) -> list[bytes]:
        stems: list[bytes] = self._snowball.stem(words)
        joined = b" ".join(stems)
        return stems if joined.isascii() else strip_accents(joined).split(b" ")

    def keys(self, words: list[bytes]) -> Keys:
        keys = map(self._stop_key, words, map(key_of, self.stems(words)))
        return np.fromiter(keys, np.uint64, len(words))

    def _pack_key(self, word: bytes) -> bytes:
        return _pack(self._stop_key(word) or key_of(self._snowball.stem([word])[0]))

    def _with_plain_spellings(self, tokens: Tokens) -> Tokens:
        """Follow a word with its unaccented spelling, where that would get another stem.

        Stemmers need the accents to join a word's forms, but people often type none.
        """
        words, plain = tokens.spellings(), strip_accents(tokens.lexicon.tobytes()).split()
        accented = [n for n, word in enumerate(words) if word != plain[n]]
        keys = self.keys([words[n] for n in accented])
        differs = (keys != self.keys([plain[n] for n in accented])) & (keys >= STOP_KEYS)
        twinned = np.array(accented, np.int64)[differs]
        if not len(twinned):
            return tokens
        twin = np.zeros(len(words), np.uint32)
        twin[twinned] = len(words) + np.arange(len(twinned))
        places = np.flatnonzero(twin[tokens.words])
        return Tokens(
            _lexicon(words + [plain[n] for n in twinned]),
            np.insert(tokens.words, places + 1, twin[tokens.words[places]]),
            tokens.starts + np.searchsorted(places, tokens.starts),
        )


@cache
def analyzer_for(language: str) -> Analyzer:
    return Analyzer(language)


def _lexicon(words: list[bytes]) -> Bytes:
    return pack(words, end=b" ").data
