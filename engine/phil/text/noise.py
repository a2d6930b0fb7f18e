"""Finds the tokens that would teach a network nothing about subjects."""

import numpy as np

from phil.arrays import Bytes, Flags, Ints, Keys, offsets
from phil.kernels import at_once, int64, kernel, uint64
from phil.text.analyzer import STOP_KEYS, Tokens
from phil.text.words import unspaced, word_starts
from phil.text.written import written

_PASSAGE = 10  # tokens in a row; so many are hardly ever the same by chance
_FEWEST_LEFT = 5  # words; a document that has fewer besides is a variant, and means what it repeats
_SHIFT = 64 // _PASSAGE + 1  # so that older keys have left a rolling code
_WINDOW, _MOST_NUMBERS = 12, 7  # tokens, and how many of them may have digits


def noise_in(documents: Tokens, keys: Keys) -> Flags:
    """Flag repeated passages, runs of numbers, and the forms that the analyzer made up."""
    lexicon, words, starts = documents
    flags = at_once(
        lambda: _repeated(keys, starts),
        lambda: _in_number_runs(words_with(lexicon, b"0123456789")[words], starts),
        lambda: ~(written(documents) | unspaced(lexicon)[words]),
    )
    return np.asarray(np.logical_or.reduce(flags))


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
def _repeated(keys: Keys, starts: Ints) -> Flags:
    """Flag the passages that came earlier too: signatures, footers, templates and quotations."""
    bits = 3
    while 1 << bits < len(keys) + len(keys) // 2:
        bits += 1
    seen, flags = np.zeros(1 << bits, np.uint32), np.zeros(len(keys), np.bool_)
    codes = np.zeros(len(keys), np.uint64)
    for text in range(len(starts) - 1):
        code = uint64(0)
        for at in range(starts[text], starts[text + 1]):
            code = (code << uint64(_SHIFT)) + uint64(keys[at])
            if at - starts[text] >= _PASSAGE - 1:
                codes[at] = (code ^ code >> uint64(29)) * uint64(0x9E3779B97F4A7C15)
    for at, passage in enumerate(codes):
        if passage:
            slot, mark = int64(passage >> uint64(64 - bits)), np.uint32(passage >> uint64(8)) | 1
            while seen[slot] and seen[slot] != mark:
                slot = (slot + 1) & (len(seen) - 1)
            if seen[slot]:
                flags[at - _PASSAGE + 1 : at + 1] = True
            seen[slot] = mark
    for text in range(0, len(starts) - 1, 2):
        left = 0
        for at in range(starts[text], starts[text + 2]):
            left += not flags[at] and keys[at] >= STOP_KEYS
        if left < _FEWEST_LEFT:
            flags[starts[text] : starts[text + 2]] = False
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
