"""Grams: runs of four characters, by which a query finds titles that are spelled nearly as it is.

A text gives every four letters in a row, whatever spaces lie between them, and the first and last
three letters of each word. So "jc penney" meets "JCPenney", and "fragance" meets "fragrance".
"""

from typing import NamedTuple

import numpy as np

from phil.arrays import Ints, Keys
from phil.kernels import guarded, helper, uint64
from phil.text.folding import strip_accents

_LETTERS = 200  # of a text; bounds the cost of a long one
_OPENS, _CLOSES, _WITHIN = range(1, 4)
_SPACE, _DOT = b" ."


class Grams(NamedTuple):
    keys: Keys
    starts: Ints  # of each text's grams
    firsts: Ints  # the token in which each gram starts
    lasts: Ints  # and that in which it ends


def grams_of(lexicon: bytes, words: Ints, firsts: Ints, stops: Ints) -> Grams:
    """Return the grams of some spans of tokens."""
    plain = (lexicon if lexicon.isascii() else strip_accents(lexicon)).decode()
    letters = np.frombuffer(bytearray(plain.encode("utf-32-le")), np.uint32)
    return Grams(*_grams(letters, words, firsts, stops))


@guarded
def _grams(letters: Ints, words: Ints, firsts: Ints, stops: Ints) -> tuple[Keys, Ints, Ints, Ints]:
    bounds, count = np.zeros(len(letters) + 1, np.int64), 0
    for at, letter in enumerate(letters):
        bounds[count + 1] = at + 1
        count += letter == _SPACE
    room = 0
    for text, first in enumerate(firsts):
        need = 0
        for word in words[first : stops[text]]:
            need += bounds[word + 1] - bounds[word] + 1
        room += min(need, 2 * _LETTERS + 1)
    keys, owners = np.empty(room, np.uint64), np.empty((2, room), np.int32)
    starts, size = np.zeros(len(firsts) + 1, np.int64), 0
    run, tokens = np.empty(_LETTERS, np.uint32), np.empty(_LETTERS, np.int32)
    for text, first in enumerate(firsts):
        length = 0
        for token, word in enumerate(words[first : min(stops[text], first + _LETTERS // 2)]):
            spelling = letters[bounds[word] : bounds[word + 1] - 1]
            if length + len(spelling) > _LETTERS:
                break
            keys[size], keys[size + 1] = _key(spelling[:3], _OPENS), _key(spelling[-3:], _CLOSES)
            owners[:, size : size + 2] = token
            size += 2 if len(spelling) > 2 else 1
            for letter in spelling[: 0 if _repeats(spelling, run[:length]) else _LETTERS]:
                run[length], tokens[length] = letter, token
                length += 1
                if length >= 4:
                    keys[size] = _key(run[length - 4 : length], _WITHIN)
                    owners[0, size], owners[1, size] = tokens[length - 4], token
                    size += 1
        starts[text + 1] = size
    return keys[:size], starts, owners[0, :size], owners[1, :size]


@helper
def _repeats(word: Ints, run: Ints) -> bool:
    """Say whether a word only joins the parts before it, as "xr2040" does after "xr" and "2040"."""
    at = len(run)
    for place in range(len(word) - 1, -1, -1):
        if word[place] != _DOT:
            at -= 1
            if at < 0 or run[at] != word[place]:
                return False
    return True


@helper
def _key(letters: Ints, kind: int) -> int:
    key = uint64(kind)
    for letter in letters:
        key = (key * uint64(0x9E3779B97F4A7C15) ^ uint64(letter)) * uint64(0xBF58476D1CE4E5B9)
        key ^= key >> uint64(32)
    return key | uint64(1 << 62)  # above any stop word's
