"""The inverted index, and BM25 over any number of segments.

A segment's table maps a term's key to its postings. A posting holds a document, the term's count
there and the document's length, so scores use the whole collection's statistics of the moment and
do not depend on how it is split into segments. A document's id is one more term.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phil.arrays import Bytes, Flags, Floats, Ints, Keys
from phil.kernels import guarded, guarded_helper, helper, int64, kernel, uint64
from phil.text.analyzer import STOP_KEYS

K1, B = 1.6, 0.65  # near the middle of a broad optimum on the retrieval sets
_WINDOW = 16384  # documents scored at a time, so that their sums stay in the cache
_LEAST_SCORE = np.float32(1e-30)  # any match beats this
_COUNT_BITS = 12  # a posting's count and length are in halves, and share 32 bits
_MAX_COUNT, _MAX_LENGTH = 2**_COUNT_BITS - 1, 2 ** (32 - _COUNT_BITS) - 1


class Postings(NamedTuple):
    """What these kernels need of one segment."""

    base: int  # the position of its first document in the collection
    table: Keys  # a row for each slot: the key, then its postings' start << 32 | their number
    entries: Ints  # the postings: document << 32 | length << 12 | count
    id_keys: Keys  # also breaks ties, so that equal documents come in no telling order
    ids: Bytes
    id_starts: Ints
    alive: Flags
    lost: Ints  # uint32; each slot's postings of deleted documents, or empty if there are none


class Scratch(threading.local):
    """Each thread's window of sums. A search leaves it zeroed, which is quicker than a new one."""

    def __init__(self) -> None:
        self.sums = np.zeros(_WINDOW, np.float32)


class _Terms(NamedTuple):
    """A query's distinct terms, weightiest first."""

    keys: Keys
    weights: Floats
    bounds: Floats  # the most that the terms from each one onwards can add
    firsts: Ints  # where each term's postings in the window start
    cursors: Ints
    stops: Ints


class _Heap(NamedTuple):
    """The best documents so far, with the worst of them on top."""

    ranks: Ints  # a score's bits, which order as it does, and then 32 bits that break ties
    positions: Ints


@kernel
def invert(
    starts: Ints, terms: Ints, counts: Floats, term_keys: Keys, id_keys: Keys
) -> tuple[Keys, Ints, Floats]:
    """Return the table, the entries and each document's length, from rows of term counts."""
    ends = np.zeros(len(term_keys), np.int64)
    for term in terms:
        ends[term] += 1
    slots = 8
    while slots < 1.4 * (len(term_keys) + len(id_keys)):
        slots *= 2
    table = np.zeros((slots, 2), np.uint64)
    entries = np.empty(len(terms) + len(id_keys), np.int64)
    lengths = np.zeros(len(id_keys), np.float32)
    size = 0
    for term, key in enumerate(term_keys):
        slot, count = _slot(table, key), ends[term]
        table[slot, 0], table[slot, 1], ends[term] = key, size << 32 | count, size
        size += count
    for document, key in enumerate(id_keys):
        for entry in range(starts[document], starts[document + 1]):
            lengths[document] += counts[entry] * (term_keys[terms[entry]] >= STOP_KEYS)
        length = min(int(2 * lengths[document]), _MAX_LENGTH) << _COUNT_BITS
        for entry in range(starts[document], starts[document + 1]):
            count = min(int(2 * counts[entry]), _MAX_COUNT)
            entries[ends[terms[entry]]] = document << 32 | length | count
            ends[terms[entry]] += 1
        slot, at = _slot(table, key), size + document
        table[slot, 0], table[slot, 1] = key, at << 32 | 1
        entries[at] = document << 32 | _MAX_COUNT
    return table, entries, lengths


@guarded
def slots_of(table: Keys, keys: Keys) -> Ints:
    slots = np.empty(len(keys), np.int64)
    for place, key in enumerate(keys):
        slots[place] = _slot(table, key)
    return slots


@guarded
def idf_of(segments: Sequence[Postings], documents: int, keys: Keys) -> Floats:
    """Return each term's inverse document frequency, which is 0 if no document has it."""
    idf = np.zeros(len(keys), np.float32)
    for segment in segments:
        for place, key in enumerate(keys):
            idf[place] += _frequency(segment, key)
    for place, frequency in enumerate(idf):
        idf[place] = np.log((documents + 1) / (frequency + 0.5)) if frequency else 0
    return idf


@guarded
def best_documents(
    segments: Sequence[Postings], documents: int, mean_length: float,
    keys: Keys, starts: Ints, k: int, with_ids: bool, sums: Floats,
) -> tuple[Ints, Floats, Bytes]:  # fmt: skip
    """Return each query's `k` best positions (padded with -1), their scores, and `ids_of` them."""
    queries, idf = len(starts) - 1, idf_of(segments, documents, keys)
    positions, scores = np.full((queries, k), -1, np.int64), np.zeros((queries, k), np.float32)
    terms, ranks = _room_for(starts), np.empty(k, np.int64)
    for query in range(queries if k else 0):
        count = _weigh(keys, idf, starts[query], starts[query + 1], terms)
        heap, size = _Heap(ranks, positions[query]), 0
        for segment in segments:
            size = _search(segment, mean_length, terms, count, sums, heap, size)
        _sort(heap, size, scores[query])
    return positions, scores, ids_of(segments, positions.ravel()[: positions.size * with_ids])


@guarded
def ids_of(segments: Sequence[Postings], positions: Ints) -> Bytes:
    """Return the documents' ids, each ending in NUL. That of position -1 is empty."""
    places = np.zeros(len(positions), np.int64)
    for segment in segments:
        for hit, position in enumerate(positions):
            start, stop = _id_span(segment, position)
            places[hit] += stop - start
    size = 0
    for hit, length in enumerate(places):
        places[hit] = size
        size += int(length) + 1
    text = np.zeros(size, np.uint8)
    for segment in segments:
        for hit, position in enumerate(positions):
            start, stop = _id_span(segment, position)
            for at, byte in enumerate(segment.ids[start:stop]):
                text[places[hit] + at] = byte
    return text


@guarded
def score_documents(
    segments: Sequence[Postings], mean_length: float, keys: Keys, weights: Floats, positions: Ints
) -> tuple[Floats, Floats, Flags]:
    """Return the documents' BM25 scores, the share of the weight each holds, and which terms."""
    holds = np.zeros((len(keys), len(positions)), np.bool_)
    scores, held = np.zeros(len(positions)), np.zeros(len(positions))
    total, is_ascending = 0.0, True
    for place in range(1, len(positions)):
        is_ascending &= positions[place - 1] < positions[place]
    for term, key in enumerate(keys):
        total += weights[term]
        for segment in segments:
            (start, stop), at = _span(segment, key), 0
            for place, position in enumerate(positions):
                document = position - segment.base
                if place and is_ascending:
                    at = _skip(segment.entries, at, stop, document)
                else:
                    at = _seek(segment.entries, start, stop, document)
                if at < stop and segment.entries[at] >> 32 == document:
                    scores[place] += weights[term] * _saturation(segment.entries[at], mean_length)
                    held[place] += weights[term]
                    holds[term, place] = True
    for place in range(len(held)):
        held[place] /= total or 1.0
    return scores, held, holds


@guarded
def count_matches(segments: Sequence[Postings], keys: Keys) -> int:
    """Return the number of documents that have any of the terms."""
    total = 0
    for segment in segments:
        seen = np.zeros(len(segment.alive), np.bool_)
        for key in keys:
            start, stop = _span(segment, key)
            for at in range(start, stop):
                document = segment.entries[at] >> 32
                total += segment.alive[document] and not seen[document]
                seen[document] = True
    return total


@guarded_helper
def _id_span(segment: Postings, position: int) -> tuple[int, int]:
    document = position - segment.base
    if not 0 <= document < len(segment.alive):
        return 0, 0
    return segment.id_starts[document], segment.id_starts[document + 1]


@guarded_helper
def _slot(table: Keys, key: int) -> int:
    """Return the key's slot, or the empty slot where it belongs."""
    slot = int64(uint64(key) * uint64(0x9E3779B97F4A7C15) >> uint64(33))
    for _ in range(len(table)):
        slot &= len(table) - 1
        if table[slot, 0] == key or table[slot, 0] == 0:
            break
        slot += 1
    return slot


@guarded_helper
def _span(segment: Postings, key: int) -> tuple[int, int]:
    packed = int64(segment.table[_slot(segment.table, key), 1])
    return packed >> 32, (packed >> 32) + (packed & 0xFFFFFFFF)


@guarded_helper
def _frequency(segment: Postings, key: int) -> int:
    slot = _slot(segment.table, key)
    listed = int64(segment.table[slot, 1]) & 0xFFFFFFFF
    return int(listed - segment.lost[slot] if len(segment.lost) else listed)


@guarded_helper
def _seek(entries: Ints, start: int, stop: int, document: int) -> int:
    """Return the first posting in a span whose document is not below this one."""
    size = stop - start
    while size > 1:
        half = size >> 1
        start += half * (entries[start + half - 1] < document << 32)
        size -= half
    return start + int(size == 1 and entries[start] < document << 32)


@guarded_helper
def _saturation(entry: int, mean_length: float) -> np.float32:
    count, length = np.float32(entry & _MAX_COUNT), np.float32(entry >> _COUNT_BITS & _MAX_LENGTH)
    damping = np.float32(2 * K1 * (1 - B)) + np.float32(K1 * B / mean_length) * length
    return count / (count + damping)


@kernel
def _room_for(starts: Ints) -> _Terms:
    most = 0
    for query in range(len(starts) - 1):
        most = max(most, starts[query + 1] - starts[query])
    weights, places = np.empty((2, most + 1), np.float32), np.empty((3, most), np.int64)
    return _Terms(
        np.empty(most, np.uint64), weights[0], weights[1], places[0], places[1], places[2]
    )


@guarded_helper
def _weigh(keys: Keys, idf: Floats, start: int, stop: int, terms: _Terms) -> int:
    """Fill in the terms of one query, whose last key is the whole query read as an id."""
    has_content = False
    for at in range(start, stop - 1):
        has_content |= keys[at] >= STOP_KEYS
    count, total = 0, np.float32(1)
    for at in range(start, stop):
        if not idf[at] or (has_content and keys[at] < STOP_KEYS):
            continue
        weight = idf[at] if at < stop - 1 else 2 * total  # an id outweighs all the words
        total += weight
        place = 0
        while place < count and terms.keys[place] != keys[at]:
            place += 1
        if place < count:
            weight += terms.weights[place]
        count = max(count, place + 1)
        while place and terms.weights[place - 1] < weight:
            terms.keys[place], terms.weights[place] = (
                terms.keys[place - 1],
                terms.weights[place - 1],
            )
            place -= 1
        terms.keys[place], terms.weights[place] = keys[at], weight
    terms.bounds[count] = 0
    for term in range(count - 1, -1, -1):
        terms.bounds[term] = terms.bounds[term + 1] + terms.weights[term]
    return count


@guarded_helper
def _search(
    segment: Postings, mean_length: float, terms: _Terms, count: int,
    sums: Floats, heap: _Heap, size: int,
) -> int:  # fmt: skip
    """MaxScore, a window at a time: terms too light to make a hit only add to others' documents."""
    entries, (_, weights, bounds, firsts, cursors, stops) = segment.entries, terms
    assert len(sums) == _WINDOW  # lets the compiler drop its checks of bounds
    for term in range(count):
        cursors[term], stops[term] = _span(segment, terms.keys[term])
    floor = _floor(heap, size)
    essential = count
    while True:
        while essential and bounds[essential - 1] < floor:
            essential -= 1
        first = len(segment.alive)
        for term in range(essential):
            if cursors[term] < stops[term]:
                first = min(first, entries[cursors[term]] >> 32)
        if first == len(segment.alive):
            return size
        for term in range(count):
            at = firsts[term] = _skip(entries, cursors[term], stops[term], first)
            ahead, weight = entries[at : stops[term]], weights[term]
            if term < essential:  # two calls, so that each is compiled with no test of its flag
                cursors[term] = at + _add(ahead, first, weight, mean_length, sums, True)
            else:
                cursors[term] = at + _add(ahead, first, weight, mean_length, sums, False)
        for term in range(essential):
            for entry in entries[firsts[term] : cursors[term]]:
                document, place = entry >> 32, (entry >> 32) & (_WINDOW - 1)
                score, sums[place] = sums[place], 0
                if score >= floor and segment.alive[document]:
                    tie = int64(segment.id_keys[document]) & 0xFFFFFFFF
                    rank = int64(np.float32(score).view(np.int32)) << 32 | tie
                    size = _offer(heap, size, rank, segment.base + document)
                    floor = _floor(heap, size)


@guarded_helper
def _skip(entries: Ints, at: int, stop: int, document: int) -> int:
    """Do as `_seek`, quickly when the posting is near."""
    if at + 16 < stop and entries[at + 16] < document << 32:
        return _seek(entries, at, stop, document)
    while at < stop and entries[at] < document << 32:
        at += 1
    return at


@guarded_helper
def _add(
    entries: Ints, first: int, weight: float, mean_length: float, sums: Floats, opens: bool
) -> int:
    """Add a term's postings in the window to the sums, and return how many there were."""
    end, passed = (first + _WINDOW) << 32, 0
    for entry in entries:
        if entry >= end:
            break
        place = (entry >> 32) & (_WINDOW - 1)
        if opens or sums[place]:
            sums[place] += weight * _saturation(entry, mean_length)
        passed += 1
    return passed


@helper
def _floor(heap: _Heap, size: int) -> np.float32:
    return _score_of(heap.ranks[0]) if size == len(heap.ranks) else _LEAST_SCORE


@helper
def _score_of(rank: int) -> np.float32:
    return np.int32(rank >> 32).view(np.float32)


@helper
def _offer(heap: _Heap, size: int, rank: int, position: int) -> int:
    ranks, positions = heap
    if size == len(ranks):
        if rank > ranks[0]:
            _sink(heap, size, rank, position)
        return size
    place = size
    while place and ranks[(place - 1) >> 1] > rank:
        parent = (place - 1) >> 1
        ranks[place], positions[place], place = ranks[parent], positions[parent], parent
    ranks[place], positions[place] = rank, position
    return size + 1


@helper
def _sink(heap: _Heap, size: int, rank: int, position: int) -> None:
    """Put a document in place of the top one."""
    ranks, positions = heap
    place, child = 0, 1
    while child < size:
        child += ranks[min(child + 1, size - 1)] < ranks[child]
        if ranks[child] >= rank:
            break
        ranks[place], positions[place] = ranks[child], positions[child]
        place, child = child, 2 * child + 1
    ranks[place], positions[place] = rank, position


@helper
def _sort(heap: _Heap, size: int, scores: Floats) -> None:
    ranks, positions = heap
    for last in range(size - 1, -1, -1):
        scores[last], worst = _score_of(ranks[0]), positions[0]
        _sink(heap, last, ranks[last], positions[last])
        positions[last] = worst
