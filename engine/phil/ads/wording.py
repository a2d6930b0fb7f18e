"""The keys under which a keyword is filed, and those that a query looks up.

A keyword and its close variants get the same key. Words are run together, as stems and as
spelled, so that "wi-fi" is "wifi". A broad keyword's key is the sum of its words' keys, in
which order cannot matter.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest as key_of

from phil.text.analyzer import STOP_KEYS, Analyzer
from phil.text.folding import normalize, strip_accents
from phil.text.languages import FILLERS
from phil.text.words import unspaced

MATCHES = ("exact", "phrase", "broad")  # the first that matches sets the bid
_WORD = re.compile(rb"(?:[a-z0-9\x80-\xff]|(?<=\d)[.,](?=\d))+(?:\+\+|#(?!\w))?")
_POSSESSIVE = re.compile(r"(?<=\w)['’ʼ](?=[sS]\b)")
_NUMBER = re.compile(rb"\d+")
_WORDS_REMEMBERED = 2**18
_WRAP = 2**64


class Word(NamedTuple):
    spelling: bytes
    marked: bytes  # with its numbers in brackets, so that "3 5" is not run together into 35
    stem: bytes  # likewise
    key: int  # the analyzer's
    is_filler: bool
    is_unspaced: bool
    keeps_order: bool  # "london to paris" is not "paris to london"


class Filing(NamedTuple):
    keys: list[int]
    steps: list[int]  # the sums on the way to a broad keyword's key


class Probes(NamedTuple):
    keys: list[int]
    stems: list[int]  # ascending; any subset of these may be a broad keyword
    spellings: list[int]  # the same for negative keywords


class Wording:
    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self._fillers = set(FILLERS.get(analyzer.language, "").encode().split())
        self.word = lru_cache(_WORDS_REMEMBERED)(self._word)

    def words(self, text: str) -> list[Word]:
        data = normalize(text if text.isalnum() else _POSSESSIVE.sub("", text)).lower()
        if not data.isascii():
            data = strip_accents(data).decode().translate(_APART).encode()
        return [*map(self.word, _WORD.findall(data))]

    def _word(self, spelling: bytes) -> Word:
        (stem,), key = self.analyzer.stems([spelling]), self.analyzer.keys([spelling]).item()
        is_unspaced = not spelling.isascii() and _is_unspaced(spelling.decode()[0])
        marked, stem = (_NUMBER.sub(rb"<\g<0>>", each) for each in (spelling, stem))
        is_filler, keeps_order = spelling in self._fillers, is_unspaced or key < STOP_KEYS
        return Word(spelling, marked, stem, key, is_filler, is_unspaced, keeps_order)


def content_of(words: list[Word]) -> list[Word]:
    """Drop the fillers. A last word is none: think of "vitamin a" and "check in"."""
    return [word for word in words[:-1] if not word.is_filler] + words[-1:]


def filing_of(words: list[Word], match: str, negative: bool) -> Filing:
    if match == "broad" and all(word.is_unspaced for word in words):
        match = "phrase"  # such words are single characters, which mean little apart
    if negative:
        spellings = [word.spelling for word in words]
        if match == "broad":
            return _as_set(_set_keys(b"-", spellings))
        return Filing([key_of((b"=" if match == "exact" else b"'") + b" ".join(spellings))], [])
    content = content_of(words)
    stems = [word.stem for word in content]
    if match == "broad":
        return _as_set(_set_keys(b"+", stems))
    mark = b"[" if match == "exact" else b'"'
    keys = [key_of(mark + b"".join(form)) for form in _forms(content)]
    if len(stems) > 1 and not any(word.keeps_order for word in content):
        keys.append(_in_any_order(mark, stems))
    return Filing(keys, [])


def probes_of(words: list[Word], longest: int) -> Probes:
    """Return what a query looks up, where no keyword has more than `longest` words."""
    spellings, forms = [word.spelling for word in words], _forms(content_of(words))
    keys = {key_of(b"=" + b" ".join(spellings)), _in_any_order(b"[", forms[0])}
    if any(word.is_filler for word in words[1:-1]):  # "shoes for tennis", but not "shirt dress"
        keys.add(_in_any_order(b'"', forms[0]))
    keys.update(_runs(b"'", b" ", spellings, longest))
    for form in forms:
        keys.add(key_of(b"[" + b"".join(form)))
        keys.update(_runs(b'"', b"", form, longest + 2))  # one word may be written as several
    every = [word.stem for word in words]
    if every != forms[0]:  # a keyword can end in what is a filler here
        keys.update(_runs(b'"', b"", every, longest))
    return Probes([*keys], _set_keys(b"+", every), _set_keys(b"-", spellings))


def _forms(words: list[Word]) -> list[list[bytes]]:
    stems, spelled = [word.stem for word in words], [word.marked for word in words]
    return [stems] if stems == spelled else [stems, spelled]


def _runs(mark: bytes, gap: bytes, pieces: list[bytes], longest: int) -> Iterator[int]:
    for first in range(len(pieces)):
        run = mark
        for piece in pieces[first : first + longest]:
            yield key_of(run := run + piece)
            run += gap


def _in_any_order(mark: bytes, stems: list[bytes]) -> int:
    return key_of(b"{" + mark + b" ".join(sorted(stems)))


def _set_keys(mark: bytes, pieces: list[bytes]) -> list[int]:
    return sorted({key_of(mark + piece) for piece in pieces})


def _as_set(keys: list[int]) -> Filing:
    sums = [total % _WRAP for total in accumulate(keys)]
    return Filing(sums[-1:], sums[:-1])


def _is_unspaced(letter: str) -> bool:
    return bool(unspaced(np.frombuffer(f"{letter} ".encode(), np.uint8))[0])


class _Apart(dict[int, str]):
    """Sets apart each character of the scripts that are written without spaces."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        self[code] = f" {letter} " if not letter.isascii() and _is_unspaced(letter) else letter
        return self[code]


_APART = _Apart()
wording_for = cache(Wording)
