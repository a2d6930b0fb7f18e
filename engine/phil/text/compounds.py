"""Finds a lexicon's compounds in texts, and chooses among those that overlap."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Ints, Keys
from phil.kernels import guarded, guarded_helper, helper, int64, kernel, uint64

LONGEST = 4  # words
_ENTRY = 0xFFFFFF  # the bits of a slot that hold its compound's number plus one


class Matches(NamedTuple):
    """Places where compounds stand, in the order in which they end."""

    compounds: Ints
    firsts: Ints  # tokens
    stops: Ints
    gains: Floats

    def contested(self) -> Flags:
        """Flag the matches that overlap another."""
        flags = np.zeros(len(self.firsts), np.bool_)
        flags[1:] = self.firsts[1:] < self.stops[:-1]
        flags[:-1] |= np.minimum.accumulate(self.firsts[:0:-1])[::-1] < self.stops[:-1]
        return flags


class Lexicon(NamedTuple):
    table: Keys  # a hash table of the compounds, and of the runs of words that they end in
    compounds: Ints  # the number by which each is known
    gains: Floats  # the log likelihood that each gains over its words apart

    def find(self, keys: Keys, starts: Ints) -> Matches:
        """Return the compounds in some texts, given each token's key."""
        return Matches(*_find(*self, keys, starts))

    def split(self, keys: Keys, terms: Ints, starts: Ints, nothing: int) -> Ints:
        """Return the tokens' terms, `joined` as is likeliest by the lexicon alone."""
        compounds, firsts, stops, gains = self.find(keys, starts)
        return joined(terms, compounds, firsts, stops, choose(firsts, stops, gains), nothing)


def lexicon_of(keys: Keys, starts: Ints, compounds: Ints, gains: Floats) -> Lexicon:
    """Make a lexicon from the keys of compounds' words, and where each one's start."""
    return Lexicon(_table_of(keys, starts), compounds, gains)


@kernel
def _table_of(keys: Keys, starts: Ints) -> Keys:
    size = 8
    while size < 4 * len(keys):
        size *= 2
    table = np.zeros(size, np.uint64)
    for compound in range(len(starts) - 1):
        code = uint64(0)
        for at in range(starts[compound + 1] - 1, starts[compound] - 1, -1):
            code = _extended(code, keys[at])
            entry = uint64(compound + 1 if at == starts[compound] else 0)
            table[_slot(table, code)] |= code | entry
    return table


@guarded
def _find(
    table: Keys, compounds: Ints, gains: Floats, keys: Keys, starts: Ints
) -> tuple[Ints, Ints, Ints, Floats]:
    found = np.empty((3, (starts[-1] - starts[0]) * (LONGEST - 1)), np.int64)
    size = 0
    for text in range(len(starts) - 1):
        for last in range(starts[text] + 1, starts[text + 1]):
            code = uint64(0)
            for first in range(last, max(last - LONGEST, starts[text] - 1), -1):
                code = _extended(code, keys[first])
                entry = table[_slot(table, code)]
                if not entry:
                    break
                number = int64(entry) & _ENTRY
                if number:
                    found[0, size], found[1, size], found[2, size] = number - 1, first, last + 1
                    size += 1
    known, worth = np.empty(size, np.int64), np.empty(size)
    for match in range(size):
        known[match], worth[match] = compounds[found[0, match]], gains[found[0, match]]
    return known, found[1, :size].copy(), found[2, :size].copy(), worth


@kernel
def choose(firsts: Ints, stops: Ints, gains: Floats) -> Flags:
    """Flag the matches that do not overlap and gain the most, by dynamic programming."""
    best, before = np.zeros(len(gains) + 1, np.int64), np.empty(len(gains), np.int64)
    for match in range(len(gains)):
        earlier = match
        while earlier and stops[earlier - 1] > firsts[match]:
            earlier -= 1
        gain = int64(gains[match] * 1e6)  # whole numbers, so that other texts cannot tip a tie
        before[match], best[match + 1] = earlier, max(best[match], best[earlier] + gain)
    chosen, left = np.zeros(len(gains), np.bool_), len(gains)
    while left:
        chosen[left - 1] = best[left] > best[left - 1]
        left = before[left - 1] if chosen[left - 1] else left - 1
    return chosen


@guarded
def joined(
    terms: Ints, compounds: Ints, firsts: Ints, stops: Ints, chosen: Flags, nothing: int
) -> Ints:
    """Return tokens' terms with each chosen compound's term in place of its words'."""
    result = terms.copy()
    for match, taken in enumerate(chosen):
        if taken:
            result[firsts[match] : stops[match]] = nothing
            result[firsts[match]] = compounds[match]
    return result


@helper
def _extended(code: int, key: int) -> int:
    mixed = (code >> uint64(17) ^ uint64(key)) * uint64(0x9E3779B97F4A7C15)
    return mixed & ~uint64(_ENTRY) | uint64(_ENTRY + 1)


@guarded_helper
def _slot(table: Keys, code: int) -> int:
    slot = int64(code >> uint64(36))
    for _ in range(len(table)):
        slot &= len(table) - 1
        if not table[slot] or table[slot] & ~uint64(_ENTRY) == code:
            break
        slot += 1
    return slot
