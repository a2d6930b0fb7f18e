"""Kernels that collect what is known of chosen documents, whichever segments they are in.

They work in short passes, so that the processor waits for many documents' memory at once.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phil.arrays import Flags, Floats, Ints, Keys, Rows
from phil.kernels import guarded, helper, uint64
from phil.text.analyzer import STOP_KEYS

_OPENING = 1_000  # the tokens of a text that are compared; bounds the cost of a long document


class Texts(NamedTuple):
    word_keys: Keys
    words: Ints
    starts: Ints


@guarded
def gather_texts(
    segments: Sequence[Texts], bases: Ints, positions: Ints, query: Keys, centres: Ints, reach: int
) -> tuple[Keys, Ints, Ints]:
    """Return the keys, words and starts of documents' titles and texts, after the query's keys.

    Stop words are left out, unless the query is made of them. Of a long text there is only
    the passage round its entry in `centres`, if it has one, or else its opening.
    """
    firsts = np.zeros(2 * len(positions), np.int64)
    starts = np.zeros(len(firsts) + 1, np.int64)
    for part, segment in enumerate(segments):
        for text in range(len(firsts)):
            if bases[part] <= positions[text >> 1] < bases[part + 1]:
                at = 2 * (positions[text >> 1] - bases[part]) + (text & 1)
                start, stop = segment.starts[at], segment.starts[at + 1]
                centre = centres[text >> 1] if len(centres) else -1
                if text & 1 and centre >= 0:
                    start, stop = max(start, centre - reach), min(stop, centre + reach)
                firsts[text], starts[text + 1] = start, min(max(stop - start, 0), _OPENING)
    room = _accumulate(starts, len(query))
    keys, words = np.empty(room, np.uint64), np.zeros(room, np.uint32)
    for part, segment in enumerate(segments):
        for text, first in enumerate(firsts):
            if bases[part] <= positions[text >> 1] < bases[part + 1]:
                _copy(segment.words, int(first), words, starts[text], starts[text + 1])
        for text in range(len(firsts)):
            if bases[part] <= positions[text >> 1] < bases[part + 1]:
                found = keys[starts[text] : starts[text + 1]]
                for at, word in enumerate(words[starts[text] : starts[text + 1]]):
                    found[at] = segment.word_keys[word]
    _copy(query, 0, keys, 0, len(query))
    least = uint64(STOP_KEYS if len(query) and query[0] >= STOP_KEYS else 0)
    size = _drop_below(least, keys, words, starts)
    return keys[:size], words[:size], starts


@guarded
def gather_rows(
    segments: Sequence[Rows], bases: Ints, positions: Ints, leading: int
) -> tuple[Ints, Ints, Floats]:
    """Return the `leading` entries of each document's row."""
    firsts, starts = np.zeros(len(positions), np.int64), np.zeros(len(positions) + 1, np.int64)
    for part, rows in enumerate(segments):
        for place, position in enumerate(positions):
            if bases[part] <= position < bases[part + 1]:
                row = position - bases[part]
                firsts[place], stop = rows.starts[row], rows.starts[row + 1]
                starts[place + 1] = min(max(stop - firsts[place], 0), leading)
    room = _accumulate(starts, 0)
    columns, values = np.empty(room, np.uint32), np.empty(room, np.float32)
    for part, rows in enumerate(segments):
        for place in range(len(firsts)):
            if bases[part] <= positions[place] < bases[part + 1]:
                _copy(rows.columns, firsts[place], columns, starts[place], starts[place + 1])
                _copy(rows.values, firsts[place], values, starts[place], starts[place + 1])
    return starts, columns, values


@guarded
def first_uses(rows: Ints, alive: Flags) -> Ints:
    """Return the rows without repeats, deleted documents, or FAISS's -1."""
    kept, seen = np.empty(len(rows), np.int64), np.zeros(len(alive) // 8 + 1, np.uint8)
    size = 0
    for row in rows:
        if row >= 0 and alive[row] and not seen[row >> 3] >> (row & 7) & 1:
            seen[row >> 3] |= 1 << (row & 7)
            kept[size] = row
            size += 1
    return kept[:size]


@helper
def _accumulate(starts: Ints, first: int) -> int:
    starts[0] = first
    for at in range(1, len(starts)):
        starts[at] += starts[at - 1]
    return int(starts[-1])


@helper
def _copy(source: NDArray[Any], first: int, target: NDArray[Any], start: int, stop: int) -> None:
    source, target = source[first : first + stop - start], target[start:stop]
    for at in range(len(source)):
        target[at] = source[at]


@helper
def _drop_below(least: int, keys: Keys, words: Ints, starts: Ints) -> int:
    size = token = starts[0]
    for text in range(1, len(starts)):
        while token < starts[text]:
            keys[size], words[size] = keys[token], words[token]
            size += keys[token] >= least
            token += 1
        starts[text] = size
    return int(size)
