"""Kernels that number terms and count them in documents."""

import numpy as np

from phil.arrays import Floats, Ints, Keys
from phil.kernels import guarded, int64

TITLE_WEIGHT = 2.5  # a title's word counts this many times; best of 1 to 4 on the retrieval sets


@guarded
def number_keys(keys: Keys) -> tuple[Ints, Ints]:
    """Number the distinct keys in order. Return every key's number, and where each first occurs."""
    mask = 7
    while mask < len(keys) + len(keys) // 2:
        mask = 2 * mask + 1
    slots = np.zeros(mask + 1, np.uint32)  # a place plus one
    numbers, firsts = np.empty(len(keys), np.uint32), np.empty(len(keys), np.int64)
    count = 0
    for place, key in enumerate(keys):
        slot = int64(key) & mask
        while slots[slot] and keys[slots[slot] - 1] != key:
            slot = (slot + 1) & mask
        if slots[slot]:
            numbers[place] = numbers[slots[slot] - 1]
        else:
            slots[slot], numbers[place], firsts[count] = place + 1, count, place
            count += 1
    return numbers, firsts[:count]


@guarded
def count_terms(terms: Ints, starts: Ints, width: int) -> tuple[Ints, Ints, Floats]:
    """Return a row of term counts for each title and text. Terms from `width` up are left out."""
    documents = len(starts) // 2
    row_starts = np.zeros(documents + 1, np.int64)
    room = starts[-1] - starts[0]
    columns, counts = np.empty(room, np.uint32), np.empty(room, np.float32)
    latest = np.zeros(width, np.uint32)  # each term's last entry plus one
    size = 0
    for document in range(documents):
        for token in range(starts[2 * document], starts[2 * document + 2]):
            term = terms[token]
            if term >= width:
                continue
            weight = TITLE_WEIGHT if token < starts[2 * document + 1] else 1.0
            if latest[term] > row_starts[document]:
                counts[latest[term] - 1] += weight
            else:
                columns[size], counts[size] = term, weight
                size += 1
                latest[term] = size
        row_starts[document + 1] = size
    return row_starts, columns[:size], counts[:size]


@guarded
def places_in(known: Keys, keys: Keys) -> Ints:
    """Return each key's place among sorted keys, or their number if it is not among them."""
    places = np.empty(len(keys), np.uint32)
    for at, key in enumerate(keys):
        place = np.searchsorted(known, key)
        places[at] = place if place < len(known) and known[place] == key else len(known)
    return places
