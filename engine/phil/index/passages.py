"""Scores a long document by its best passage, as if that were a short document.

A passage is what lies within reach of a use of one of the query's terms, its centre. A use counts
for less the farther it is from there, so words that stand together beat the same words apart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phil.arrays import Flags, Floats, Ints, Keys
from phil.index.postings import K1, B
from phil.kernels import guarded, guarded_helper, int64, kernel
from phil.text.analyzer import STOP_KEYS
from phil.text.bags import TITLE_WEIGHT

REACH = 48  # tokens to each side: two or three sentences
_LENGTH = 32  # of a passage for BM25: its words less stop words, each by its nearness
_REPEAT = 0.25  # of a term's uses besides the nearest, so that two words beat one word twice
_WHOLE = 0.2  # of the whole document's BM25, by which a book on a subject beats a mention of it
_MOST_TERMS = 64  # the weightiest; a passage has room for hardly more
# A term's cursors among its places: where the document's title starts, its text starts and it
# stops, where the places end, and where the passage starts.
_FIRST, _TEXT, _STOP, _END, _NEAR = range(5)


class Places(NamedTuple):
    """What these kernels need of one segment."""

    base: int
    alive: Flags
    id_keys: Keys
    lengths: Floats
    starts: Ints
    longs: Ints
    keys: Keys
    key_starts: Ints
    places: Ints


class _Terms(NamedTuple):
    keys: Keys
    weights: Floats
    cursors: Ints


@guarded
def merge_passages(
    segments: Sequence[Places], mean_length: float,
    keys: Keys, idf: Floats, starts: Ints, positions: Ints, scores: Floats,
) -> bool:  # fmt: skip
    """Put long documents into each query's ranking of short ones. Say whether any got in."""
    terms, ties, is_changed = _room(), np.empty(positions.shape[1], np.int64), False
    for query in range(len(starts) - 1 if len(ties) else 0):
        last = starts[query + 1] - 1  # the whole query as an id
        count = _choose(keys[starts[query] : last], idf[starts[query] : last], terms)
        ranking, ties[:] = (positions[query], scores[query], ties), 2**32
        for segment in segments:
            named = -1
            for document in segment.longs[: len(segment.longs) * (idf[last] > 0)]:
                if segment.id_keys[document] == keys[last] and segment.alive[document]:
                    named, score = document, 2 * (1 + idf[starts[query] : last].sum())
                    is_changed |= _insert(segment, document, score, ranking)
            _open(segment, terms, count)
            document = _next_document(segment, terms, count)
            while document >= 0:
                whole, bound = _enter(segment, document, mean_length, terms, count)
                if (
                    whole + bound >= scores[query, -1]
                    and segment.alive[document]
                    and document != named
                ):
                    score = whole + _best(segment, mean_length, terms, count)[0]
                    is_changed |= _insert(segment, document, score, ranking)
                document = _next_document(segment, terms, count)
    return is_changed


@guarded
def score_passages(
    segments: Sequence[Places], mean_length: float, keys: Keys, weights: Floats, positions: Ints
) -> tuple[Floats, Floats, Ints]:
    """Return documents' scores, and the share of the weight and the centre of their best passages.

    The centre is -1 for a document that is short, or has none of the terms.
    """
    scores, shares = np.zeros(len(positions)), np.zeros(len(positions))
    terms, centres = _room(), np.full(len(positions), -1)
    count = _choose(keys, weights, terms)
    for segment in segments:
        for place, position in enumerate(positions):
            document = position - segment.base
            at = _seek(segment.longs, 0, len(segment.longs), document)
            if at < len(segment.longs) and segment.longs[at] == document:
                _open(segment, terms, count)
                whole = _enter(segment, document, mean_length, terms, count)[0]
                if whole:
                    best, held, centre = _best(segment, mean_length, terms, count)
                    scores[place], shares[place] = whole + best, held / terms.weights[:count].sum()
                    centres[place] = max(centre, segment.starts[2 * document + 1])
    return scores, shares, centres


@kernel
def _room() -> _Terms:
    size = _MOST_TERMS + 1
    return _Terms(np.empty(size, np.uint64), np.empty(size), np.empty((_NEAR + 1, size), np.int64))


@guarded_helper
def _choose(keys: Keys, weights: Floats, terms: _Terms) -> int:
    """Fill in the distinct terms, less stop words if there are others, and count them."""
    has_content, count = False, 0
    for key in keys:
        has_content |= key >= STOP_KEYS
    for at, key in enumerate(keys):
        if weights[at] and (key >= STOP_KEYS or not has_content):
            place, terms.keys[count], terms.weights[count] = 0, key, 0
            while terms.keys[place] != key:
                place += 1
            terms.weights[place] += weights[at]
            count = max(count, place + 1)
            if count > _MOST_TERMS:
                for term in range(count):
                    place = term if terms.weights[term] < terms.weights[place] else place
                count -= 1
                terms.keys[place], terms.weights[place] = terms.keys[count], terms.weights[count]
    return count


@guarded_helper
def _open(segment: Places, terms: _Terms, count: int) -> None:
    for term in range(count):
        at = _seek(segment.keys, 0, len(segment.keys), terms.keys[term])
        is_held = at < len(segment.keys) and segment.keys[at] == terms.keys[term]
        terms.cursors[_STOP, term] = segment.key_starts[at]
        terms.cursors[_END, term] = segment.key_starts[at + is_held]


@guarded_helper
def _next_document(segment: Places, terms: _Terms, count: int) -> int:
    token = end = segment.starts[-1]
    for term in range(count):
        if terms.cursors[_STOP, term] < terms.cursors[_END, term]:
            token = min(token, int64(segment.places[terms.cursors[_STOP, term]]))
    if token == end:
        return -1
    low, high = 0, len(segment.longs) - 1
    while low < high:
        middle = (low + high) >> 1
        if segment.starts[2 * segment.longs[middle] + 2] <= token:
            low = middle + 1
        else:
            high = middle
    if segment.starts[2 * segment.longs[low] + 2] <= token:
        raise IndexError("a place is in no long document")  # damage, which would loop for ever
    return int(segment.longs[low])


@guarded_helper
def _enter(
    segment: Places, document: int, mean_length: float, terms: _Terms, count: int
) -> tuple[float, float]:
    """Move on to a document. Return its score as a whole, and the most that a passage can add."""
    cursors, whole, bound = terms.cursors, 0.0, 0.0
    for term in range(count):
        at = cursors[_STOP, term]
        for edge in range(3):
            at = _seek(segment.places, at, cursors[_END, term], segment.starts[2 * document + edge])
            cursors[_FIRST + edge, term] = at
        titled = TITLE_WEIGHT * (cursors[_TEXT, term] - cursors[_FIRST, term])
        uses, weight = at - cursors[_TEXT, term], terms.weights[term]
        whole += weight * _saturation(titled + uses, segment.lengths[document] / mean_length)
        bound += weight * _in_passage(titled, min(uses, 1), uses, mean_length)
    return _WHOLE * whole, bound * 1.0001  # lest rounding decide a tie


@guarded_helper
def _best(
    segment: Places, mean_length: float, terms: _Terms, count: int
) -> tuple[float, float, int]:
    """Return the score, the weight held and the centre of the entered document's best passage."""
    cursors, places = terms.cursors, segment.places
    best, most_held, best_centre = 0.0, 0.0, 0
    for central in range(count):
        for term in range(count):
            cursors[_NEAR, term] = cursors[_TEXT, term]
        for place in places[cursors[_FIRST, central] : cursors[_STOP, central]]:
            centre, score, held = int64(place), 0.0, 0.0
            for term in range(count):
                at, stop, nearest, uses = cursors[_NEAR, term], cursors[_STOP, term], 0.0, 0.0
                while at < stop and places[at] <= centre - REACH:
                    at += 1
                cursors[_NEAR, term] = at
                while at < stop and places[at] < centre + REACH:
                    nearness = 1 - abs(int64(places[at]) - centre) / REACH
                    nearest, uses, at = max(nearest, nearness), uses + nearness, at + 1
                titled = TITLE_WEIGHT * (cursors[_TEXT, term] - cursors[_FIRST, term])
                if titled or uses:
                    score += terms.weights[term] * _in_passage(titled, nearest, uses, mean_length)
                    held += terms.weights[term]
            if score > best or (score == best and centre < best_centre):
                best, most_held, best_centre = score, held, centre
    return best, most_held, best_centre


@guarded_helper
def _in_passage(titled: float, nearest: float, uses: float, mean_length: float) -> float:
    """A passage is never taken to be longer than a usual document, or titles would outdo it."""
    return _saturation(titled + nearest + _REPEAT * (uses - nearest), min(_LENGTH / mean_length, 1))


@guarded_helper
def _saturation(count: float, relative_length: float) -> float:
    return count / (count + K1 * (1 - B + B * relative_length))


@guarded_helper
def _seek(values: NDArray[np.generic], start: int, stop: int, value: int) -> int:
    """Return the first place in a span whose value is not below this one."""
    while start < stop:
        middle = (start + stop) >> 1
        start, stop = (middle + 1, stop) if values[middle] < value else (start, middle)
    return start


@guarded_helper
def _insert(
    segment: Places, document: int, score: float, ranking: tuple[Ints, Floats, Ints]
) -> bool:
    positions, scores, ties = ranking
    rounded, tie, at = np.float32(score), int64(segment.id_keys[document]) & 0xFFFFFFFF, len(ties)
    while at and (scores[at - 1] < rounded or (scores[at - 1] == rounded and ties[at - 1] < tie)):
        at -= 1
    for place in range(len(ties) - 1, at, -1):
        positions[place], scores[place] = positions[place - 1], scores[place - 1]
        ties[place] = ties[place - 1]
    if at < len(ties):
        positions[at], scores[at], ties[at] = segment.base + document, rounded, tie
    return at < len(ties)
