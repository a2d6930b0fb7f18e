"""Finds the tokens that would teach a network nothing about subjects."""

import numpy as np

from phil.arrays import Bytes, Flags, Ints, Keys, offsets
from phil.kernels import at_once, int64, kernel, uint64
from phil.text.analyzer import STOP_KEYS, Tokens
from phil.text.words import unspaced, word_starts
from phil.text.written import written

_PASSAGE = 10  # tokens in a row; so many are hardly ever the same by chance
_FORMULA, _FORMULA_USES, _FORMULA_SHARE = 6, 10, 0.02  # fewer, if that many documents have them
_FEWEST_LEFT = 3  # words
_WINDOW, _MOST_NUMBERS = 12, 7  # tokens, and how many of them may have digits


def noise_in(documents: Tokens, keys: Keys) -> Flags:
    """Flag repeated passages, runs of numbers, and the forms that the analyzer made up."""
    lexicon, words, starts = documents
    uses = max(_FORMULA_USES, int(_FORMULA_SHARE * len(starts) / 2))
    passages, formulas, numbers, made_up = at_once(
        lambda: _repeated(keys, starts, _PASSAGE, 2),
        lambda: _repeated(keys, starts, _FORMULA, uses),
        lambda: _in_number_runs(words_with(lexicon, b"0123456789")[words], starts),
        lambda: ~(written(documents) | unspaced(lexicon)[words]),
    )
    return np.asarray(
        _unless_all_there_is(passages | formulas, keys, starts[::2]) | numbers | made_up
    )


def _unless_all_there_is(flags: Flags, keys: Keys, starts: Ints) -> Flags:
    """If most documents have next to nothing else, what they repeat is their subject."""
    left = np.diff(np.flatnonzero(~flags & (keys >= STOP_KEYS)).searchsorted(starts))
    is_variant = left < _FEWEST_LEFT
    if 2 * np.count_nonzero(is_variant) <= len(left):
        return flags
    return np.asarray(flags & ~np.repeat(is_variant, np.diff(starts)))


def in_copies(keys: Keys, starts: Ints) -> Flags:
    """Flag the tokens of each document with just the words of an earlier one, as a query may be."""
    sums = np.diff(np.append(np.uint64(0), keys.cumsum())[starts])
    is_copy = np.ones(len(sums), np.bool_)
    is_copy[np.unique(sums, return_index=True)[1]] = False
    return np.repeat(is_copy, np.diff(starts))


def words_with(lexicon: Bytes, characters: bytes) -> Flags:
    """Flag the words that have any of some ASCII characters."""
    table, starts = np.zeros(256, np.bool_), word_starts(lexicon)
    table[list(characters)] = True
    return np.diff(offsets(table[lexicon])[starts]) > 0


@kernel
def _repeated(keys: Keys, starts: Ints, length: int, uses: int) -> Flags:
    """Flag all but the first use of each passage that has so many: signatures, footers, quotes."""
    bits, shift = 3, uint64(64 // length + 1)  # so that older keys have left a rolling code
    while 1 << bits < len(keys) + len(keys) // 2:
        bits += 1
    seen, flags = np.zeros((1 << bits, 2), np.uint32), np.zeros(len(keys), np.bool_)
    codes, again = np.zeros(len(keys), np.uint64), np.zeros(len(keys), np.uint32)
    for text in range(len(starts) - 1):
        code = uint64(0)
        for at in range(starts[text], starts[text + 1]):
            code = (code << shift) + uint64(keys[at])
            if at - starts[text] >= length - 1:
                codes[at] = (code ^ code >> uint64(29)) * uint64(0x9E3779B97F4A7C15)
    for at, passage in enumerate(codes):
        if passage:
            slot, mark = int64(passage >> uint64(64 - bits)), np.uint32(passage >> uint64(8)) | 1
            while seen[slot, 0] and seen[slot, 0] != mark:
                slot = (slot + 1) & (len(seen) - 1)
            again[at], seen[slot, 0] = (slot + 1) * (seen[slot, 1] > 0), mark
            seen[slot, 1] += 1
    for at, place in enumerate(again):
        if place and seen[place - 1, 1] >= uses:
            flags[at - length + 1 : at + 1] = True
    return flags


@kernel
def _in_number_runs(numeric: Flags, starts: Ints) -> Flags:
    """Flag the numbers of stretches that are mostly numbers: tables, addresses and encoded data."""
    flags = np.zeros(len(numeric), np.bool_)
    for text in range(len(starts) - 1):
        count = 0
        for at in range(starts[text], starts[text + 1]):
            first = max(at - _WINDOW + 1, starts[text])
            count += numeric[at]
            count -= first > starts[text] and numeric[first - 1]
            if count > _MOST_NUMBERS:
                for near in range(first, at + 1):
                    flags[near] |= numeric[near]
    return flags
