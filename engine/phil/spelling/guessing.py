"""Kernels that find the words likeliest to have been meant by a typed one.

A guess's score is the cost of its mistakes plus its word's rarity, and the lowest is best. Either
the first letter or the last is taken to be right, so words are shelved by length under each. A
shelf has its commonest words first, and a word's set of letters rules most out at a glance.
"""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.kernels import helper, int64, kernel, uint64
from phil.spelling.mistakes import (
    ADDING,
    DOUBLING,
    FIRST_MOVED,
    FIRST_WRONG,
    LEAST_REPLACED,
    NO_SPACE,
    OMITTING,
    REPLACING,
    SLOTS,
    TRANSPOSED,
)

LONGEST = 40  # letters in a word
_GUESSES = 6
_RUN = 32  # places that are sifted at once
_BIT = (1 << np.arange(_RUN)).astype(np.uint32)
# The shelves to look on, likeliest first: by which end is right, and how much longer a guess is.
_SEARCHED = np.array([[0, 0, 0, 0, 0, 0, 0, 1, 1, 1], [1, 0, -1, 2, -2, 3, -3, 1, 0, -1]])
_MOST_REPLACED = 2  # letters that a guess may have in place of others
_SLIGHT = 5.0  # the most that mistakes may cost in the first, quick round
_ALPHABET = 32  # a letter is known by its code's last five bits, which tell an alphabet's apart
SHELVES = 2 * _ALPHABET * (LONGEST + 1)


class Shelves(NamedTuple):
    """Each word is in two places."""

    starts: Ints  # of each shelf's places
    words: Ints  # in each place
    letter_sets: Ints  # uint32; for each place
    rarities: Floats  # for each place
    letters: Ints  # uint32; the code points of the words without their accents
    word_starts: Ints  # each word ends in a space
    costs: Floats


class _Work(NamedTuple):
    typed: Ints
    letter_set: int
    slots: Ints  # of the typed letters in the tables of costs
    places: Ints  # for each letter, a bit for each place in which it was typed
    added: Floats  # the cost if each typed letter is one too many
    rows: Floats  # of the table of distances
    guesses: Floats  # the best so far, in order; each a score, a word, and a second word or -1
    margin: float


@kernel
def describe(letters: Ints, starts: Ints, words: Ints) -> tuple[Ints, Ints]:
    """Return each chosen word's set of letters, and its two shelves."""
    sets, shelves = np.empty(len(words), np.uint32), np.empty((len(words), 2), np.uint16)
    for at, word in enumerate(words):
        spelling = letters[starts[word] : starts[word + 1] - 1]
        sets[at] = _letter_set(spelling)
        for end in range(2):
            shelves[at, end] = _shelf(spelling, end, len(spelling))
    return sets, shelves


@kernel
def best_guesses(
    shelves: Shelves, typed: Ints, limit: float, worst: float, margin: float
) -> Floats:
    """Return the guesses whose mistakes cost up to `limit`, and that score under `worst`.

    They score within `margin` of the best. There are none if a word differs only in its accents.
    """
    guesses, rows = np.empty((_GUESSES, 3)), np.empty((4, LONGEST + 1), np.float32)
    slots, places = np.empty(len(typed), np.uint8), np.zeros(_ALPHABET, np.int64)
    work = _Work(typed, _letter_set(typed), slots, places, rows[3], rows, guesses, margin)
    if not 1 < len(typed) <= LONGEST or _place_of(shelves, typed, np.inf) >= 0:
        return guesses[:0]
    for at in range(len(typed)):
        work.slots[at], work.added[at] = _slot(typed[at]), _lone(shelves.costs, ADDING, typed, at)
        places[typed[at] % _ALPHABET] |= 1 << at
    for at in range(_GUESSES):
        guesses[at, 0] = worst
    # Most words have one slight mistake, and finding such a guess first cuts the rest short.
    for floor, ceiling in ((0.0, min(_SLIGHT, limit)), (_SLIGHT, limit)):
        for step in range(_SEARCHED.shape[1] if floor < ceiling else 0):
            end, length = _SEARCHED[0, step], len(typed) + _SEARCHED[1, step]
            if 1 < length <= LONGEST:
                _scan(shelves, work, end, length, floor, ceiling)
    if limit >= NO_SPACE:
        _split(shelves, work)
    count = 0
    while count < _GUESSES and worst > guesses[count, 0] <= guesses[0, 0] + margin:
        count += 1
    return guesses[:count]


@helper
def _scan(
    shelves: Shelves, work: _Work, end: int, length: int, floor: float, ceiling: float
) -> None:
    """Offer the words of one shelf whose mistakes cost over the floor and up to the ceiling.

    Sets of letters, and then shared subsequences, put bounds on the cost that spare most distances.
    """
    shelf, growth = _shelf(work.typed, end, length), length - len(work.typed)
    least, stop = DOUBLING * abs(growth) + FIRST_MOVED * end, shelves.starts[shelf + 1]
    for first in range(shelves.starts[shelf], stop, _RUN):
        limit = min(ceiling, _worst_wanted(work) - shelves.rarities[first])
        if limit < max(floor, least if growth else least + TRANSPOSED):
            break
        sets = shelves.letter_sets[first : min(first + _RUN, stop)]
        replaced = min(int((limit - least) / LEAST_REPLACED), _MOST_REPLACED)
        alike = _alike(sets, work.letter_set, replaced, growth)
        while alike:
            place = first + _bits(~alike & (alike - 1))
            alike &= alike - 1
            start = shelves.word_starts[shelves.words[place]]
            word = shelves.letters[start : start + length]
            if end and word[0] % _ALPHABET == work.typed[0] % _ALPHABET:
                continue  # it was on the shelf of its first letter
            unshared = min(length, len(work.typed)) - _in_common(work.places, word)
            if unshared <= _MOST_REPLACED and least + TRANSPOSED * unshared <= limit:
                cost = _cost(shelves.costs, work, word, limit)
                if floor < cost <= limit:
                    _offer(work.guesses, cost + shelves.rarities[place], shelves.words[place], -1)


@helper
def _alike(sets: Ints, own: int, replaced: int, growth: int) -> int:
    """Return a bit for each set of letters that is within so many replacements of one's own."""
    most_lacking = np.int32(replaced - min(growth, 0))  # 32 bits, so that eight are done at once
    most_other = np.int32(replaced + max(growth, 0))
    alike = np.uint32(0)
    for at in range(uint64(len(sets))):
        lacking, other = _bits(np.uint32(own & ~sets[at])), _bits(np.uint32(sets[at] & ~own))
        passes = (np.int32(lacking) <= most_lacking) & (np.int32(other) <= most_other)
        alike = np.uint32(alike | _BIT[at] * passes)
    return int64(alike)


@helper
def _in_common(places: Ints, word: Ints) -> int:
    """Return the length of the longest subsequence shared with the typed word, a bit a letter."""
    unmatched = -1
    for letter in word:
        matched = unmatched & places[letter % _ALPHABET]
        unmatched = (unmatched + matched) | (unmatched - matched)
    return _bits(~unmatched)


@helper
def _cost(costs: Floats, work: _Work, word: Ints, limit: float) -> float:
    """Return a weighted Damerau-Levenshtein distance, or any number over the limit."""
    typed, rows, added = work.typed, work.rows, work.added
    first = rows[0, 0] = _first_letter_cost(typed, word)
    for at in range(len(typed)):
        rows[0, at + 1] = rows[0, at] + added[at]
    before, last, row, least_before = 2, 0, 1, first
    for place in range(len(word)):
        letter, omitted = word[place], _lone(costs, OMITTING, word, place)
        slot, previous = _slot(letter), word[place - 1] if place else 0
        cost = least = rows[row, 0] = rows[last, 0] + omitted
        for at in range(uint64(len(typed))):
            after = at + uint64(1)
            replaced = costs[REPLACING, slot, work.slots[at]] * (typed[at] != letter)
            other = min(rows[last, at] + replaced, rows[last, after] + omitted)
            if typed[at] == previous and at and typed[at - uint64(1)] == letter:
                other = min(other, rows[before, at - uint64(1)] + np.float32(TRANSPOSED))
            cost = rows[row, after] = min(other, cost + added[at])
            least = min(least, cost)
        if min(least, least_before + TRANSPOSED) > limit:
            return np.inf
        before, last, row, least_before = last, row, before, least
    return float(rows[last, len(typed)])


@helper
def _first_letter_cost(typed: Ints, word: Ints) -> np.float32:
    if word[0] == typed[0]:
        return np.float32(0)
    return np.float32(FIRST_MOVED if word[0] == typed[1] and word[1] == typed[0] else FIRST_WRONG)


@helper
def _lone(costs: Floats, table: int, word: Ints, at: int) -> np.float32:
    """Return the cost of omitting or adding a letter, given those on either side."""
    if at and word[at - 1] == word[at]:
        return np.float32(DOUBLING)
    before = _slot(word[at - 1]) if at else 0
    after = _slot(word[at + 1]) if at + 1 < len(word) else 0
    slot = _slot(word[at])
    return np.float32(min(costs[table, slot, before], costs[table, slot, after]))


@helper
def _split(shelves: Shelves, work: _Work) -> None:
    """Offer two words with no space between them."""
    for at in range(1, len(work.typed)):
        spare = _worst_wanted(work) - NO_SPACE
        first = _place_of(shelves, work.typed[:at], spare)
        if first >= 0:
            second = _place_of(shelves, work.typed[at:], spare - shelves.rarities[first])
            if second >= 0:
                score = NO_SPACE + shelves.rarities[first] + shelves.rarities[second]
                _offer(work.guesses, score, shelves.words[first], shelves.words[second])


@helper
def _place_of(shelves: Shelves, letters: Ints, rarest: float) -> int:
    """Return a place of the commonest word that has just these letters, or -1."""
    shelf, own = _shelf(letters, 0, len(letters)), _letter_set(letters)
    for place in range(uint64(shelves.starts[shelf]), uint64(shelves.starts[shelf + 1])):
        if shelves.rarities[place] > rarest:
            break
        if shelves.letter_sets[place] == own:
            start, at = shelves.word_starts[shelves.words[place]], 0
            while at < len(letters) and shelves.letters[start + at] == letters[at]:
                at += 1
            if at == len(letters):
                return int64(place)
    return -1


@helper
def _offer(guesses: Floats, score: float, word: int, second: int) -> None:
    at = len(guesses) - 1
    if score >= guesses[at, 0]:
        return
    while at and guesses[at - 1, 0] > score:
        for column in range(3):
            guesses[at, column] = guesses[at - 1, column]
        at -= 1
    guesses[at, 0], guesses[at, 1], guesses[at, 2] = score, word, second


@helper
def _worst_wanted(work: _Work) -> float:
    return float(min(work.guesses[0, 0] + work.margin, work.guesses[-1, 0]))


@helper
def _shelf(letters: Ints, end: int, length: int) -> int:
    return int64((end * _ALPHABET + letters[-end] % _ALPHABET) * (LONGEST + 1) + length)


@helper
def _slot(letter: int) -> int:
    return int64(SLOTS[min(letter, len(SLOTS) - 1)])


@helper
def _letter_set(letters: Ints) -> int:
    bits = 0
    for letter in letters:
        bits |= 1 << letter % _ALPHABET
    return bits


@helper
def _bits(flags: int | np.uint32) -> int:
    """Count the bits that are set, in a way that the compiler knows for one instruction."""
    bits = uint64(flags)
    bits -= bits >> uint64(1) & uint64(0x5555555555555555)
    bits = (bits & uint64(0x3333333333333333)) + (bits >> uint64(2) & uint64(0x3333333333333333))
    bits = bits + (bits >> uint64(4)) & uint64(0x0F0F0F0F0F0F0F0F)
    return int64(bits * uint64(0x0101010101010101) >> uint64(56))
