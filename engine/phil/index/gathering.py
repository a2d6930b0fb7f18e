"""Kernels that collect what is known of chosen documents, whichever segments they are in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Ints, Keys, Rows
from phil.kernels import guarded
from phil.text.analyzer import STOP_KEYS

_OPENING = 1_000  # the tokens of a text that are compared; bounds the cost of a long document


class Texts(NamedTuple):
    word_keys: Keys
    words: Ints
    starts: Ints


@guarded
def gather_texts(
    segments: Sequence[Texts], bases: Ints, positions: Ints, query: Keys
) -> tuple[Keys, Ints, Ints]:
    """Return the keys, words and starts of documents' titles and texts, after the query's keys.

    Stop words are left out, unless the query is made of them.
    """
    least = np.uint64(STOP_KEYS if len(query) and query[0] >= STOP_KEYS else 0)
    room = len(query) + 2 * _OPENING * len(positions) + 1
    keys, words = np.empty(room, np.uint64), np.empty(room, np.uint32)
    starts = np.empty(2 * len(positions) + 1, np.int64)
    for place, key in enumerate(query):
        keys[place], words[place] = key, 0
    size = starts[0] = len(query)
    held, segment = 0, segments[0]
    for place, position in enumerate(positions):
        if not bases[held] <= position < bases[held + 1]:
            held = np.searchsorted(bases, position, side="right") - 1
            segment = segments[held]
        for field in range(2):
            text = 2 * (position - bases[held]) + field
            for word in segment.words[segment.starts[text] : segment.starts[text + 1]][:_OPENING]:
                key = segment.word_keys[word]
                keys[size], words[size] = key, word
                size += key >= least
            starts[2 * place + field + 1] = size
    return keys[:size], words[:size], starts


@guarded
def gather_rows(
    segments: Sequence[Rows], bases: Ints, positions: Ints, widest: int
) -> tuple[Ints, Ints, Floats]:
    starts, room = np.zeros(len(positions) + 1, np.int64), len(positions) * widest
    columns, values = np.empty(room, np.uint32), np.empty(room, np.float32)
    size, held, rows = 0, 0, segments[0]
    for place, position in enumerate(positions):
        if not bases[held] <= position < bases[held + 1]:
            held = np.searchsorted(bases, position, side="right") - 1
            rows = segments[held]
        row = position - bases[held]
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            columns[size], values[size] = rows.columns[entry], rows.values[entry]
            size += 1
        starts[place + 1] = size
    return starts, columns[:size], values[:size]


@guarded
def score_once(
    starts: Ints, columns: Ints, values: Floats, alive: Flags, rows: Ints, query: Floats
) -> Floats:
    """Return the rows' products with a dense vector, or 0 for a repeated, deleted or -1 row."""
    products, seen = np.zeros(len(rows)), np.zeros(len(alive) // 8 + 1, np.uint8)
    for place, row in enumerate(rows):
        if row >= 0 and alive[row] and not seen[row >> 3] >> (row & 7) & 1:
            seen[row >> 3] |= 1 << (row & 7)
            product = np.float32(0)
            for entry in range(starts[row], starts[row + 1]):
                product += values[entry] * query[columns[entry]]
            products[place] = product
    return products
