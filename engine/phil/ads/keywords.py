"""The table of keywords. A query's cost depends on its length and matches, not on their number."""

from array import array
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np

from phil.ads.wording import MATCHES, Word, Wording, content_of, filing_of, probes_of
from phil.arrays import Bytes, Flags, Ints, Keys, Strings, chain, gather, offsets, pack
from phil.campaigns import written
from phil.kernels import guarded, guarded_helper, int64, uint64
from phil.store.market import KeywordRow

BROAD = MATCHES.index("broad")
_STEP = -1  # in place of a keyword: a longer broad keyword starts with these words
_GONE = -2


class Lookup(NamedTuple):
    buckets: Ints  # where the keys with each value of the top bits start
    keys: Keys
    filed: Ints  # the keyword under each key


class Keywords(NamedTuple):
    """The active keywords. One is known by its place, and those of one parent are together."""

    numbers: Ints
    parents: Ints
    matches: Ints  # places in MATCHES
    negative: Flags
    bids: Ints  # -1 if it has none
    names: Strings
    urls: Strings
    term_starts: Ints
    terms: Keys  # of its words, less the fillers
    spellings: Bytes  # of all their words, each once
    longest: Ints  # just a number of words that none exceeds
    lookup: Lookup

    def find(self, words: list[Word]) -> Ints:
        """Return the keywords that a query's words match. Some may repeat."""
        keys, stems, spellings = probes_of(words, self.longest.item())
        probes = np.array(keys + stems + spellings, np.uint64)
        return _find(*self.lookup, probes, len(keys), len(stems))

    def written(self, place: int) -> str:
        return written(self.names.at(place).decode(), MATCHES[self.matches.item(place)])


def build_keywords(wording: Wording, rows: Iterable[KeywordRow]) -> Keywords:
    ordered = sorted((r for r in rows if r.state == "active"), key=lambda r: (r.parent, r.number))
    keys, terms, steps, filed, sizes = array("Q"), array("Q"), array("Q"), array("i"), array("i")
    spellings: set[bytes] = set()
    longest = 0
    for place, row in enumerate(ordered):
        words = wording.words(row.name)
        content, filing = content_of(words), filing_of(words, row.match, row.negative)
        keys.extend(filing.keys if words else ())
        filed.extend([place] * (len(keys) - len(filed)))
        steps.extend(filing.steps)
        terms.extend([word.key for word in content])
        sizes.append(len(content))
        spellings.update([word.spelling for word in content])
        longest = max(longest, len(words))
    keys.extend(steps)
    filed.extend([_STEP] * len(steps))
    return Keywords(
        np.array([row.number for row in ordered], np.int64),
        np.array([row.parent for row in ordered], np.int64),
        np.array([MATCHES.index(row.match) for row in ordered], np.int8),
        np.array([row.negative for row in ordered], np.bool_),
        np.array([-1 if row.bid is None else row.bid for row in ordered], np.int64),
        pack([row.name.encode() for row in ordered]),
        pack([(row.url or "").encode() for row in ordered]),
        offsets(np.array(sizes, np.int64)),
        np.array(terms, np.uint64),
        pack(sorted(spellings), end=b" ").data,
        np.array([longest]),
        _lookup_of(np.array(keys, np.uint64), np.array(filed, np.int32)),
    )


def merged(wording: Wording, old: Keywords, kept: Flags, new: Keywords) -> Keywords:
    """Return a table of some of one's keywords and all of another's, reading none again."""
    columns = [np.concatenate(pair) for pair in zip(old[:5], new[:5], strict=True)]
    order = np.lexsort(columns[:2])
    order = order[np.append(kept, np.ones(len(new.numbers), np.bool_))[order]]
    names, urls = (_joined(*pair).take(order) for pair in zip(old[5:7], new[5:7], strict=True))
    term_starts, terms = gather(chain([old.term_starts, new.term_starts]), order)
    keys = np.append(old.terms, new.terms)[terms]
    words = sorted({*old.spellings.tobytes().split(), *new.spellings.tobytes().split()})
    is_used = np.isin(wording.analyzer.keys(words), keys)
    places = np.full(len(columns[0]) + 1, _GONE, np.int32)
    places[order], places[_STEP] = np.arange(len(order)), _STEP
    filed = np.append(places[old.lookup.filed], places[len(old.numbers) :][new.lookup.filed])
    lookup = _lookup_of(np.append(old.lookup.keys, new.lookup.keys), filed)
    spellings = pack(list(compress(words, is_used)), end=b" ").data
    rest = pack(names), pack(urls), term_starts, keys, spellings
    longest = np.maximum(old.longest, new.longest)
    return Keywords._make([*(column[order] for column in columns), *rest, longest, lookup])


def _joined(first: Strings, second: Strings) -> Strings:
    return Strings(np.append(first.data, second.data), chain([first.starts, second.starts]))


def _lookup_of(keys: Keys, filed: Ints) -> Lookup:
    steps = np.unique(keys[filed == _STEP])
    keys = np.append(keys[filed >= 0], steps)
    filed = np.append(filed[filed >= 0], np.full(len(steps), _STEP, np.int32))
    order, bits = keys.argsort(kind="stable"), len(keys).bit_length() or 1
    sizes = np.bincount((keys >> np.uint64(64 - bits)).astype(np.int64), minlength=2**bits)
    return Lookup(offsets(sizes), keys[order], filed[order])


@guarded
def _find(buckets: Ints, keys: Keys, filed: Ints, probes: Keys, whole: int, stems: int) -> Ints:
    """Look up the first probes as they are, and the subsets of each of the other two runs."""
    found = [int64(0)][:0]
    for probe in probes[:whole]:
        for entry in _bucket(buckets, probe):
            if keys[entry] == probe and filed[entry] != _STEP:
                found.append(int64(filed[entry]))
    for words in (probes[whole : whole + stems], probes[whole + stems :]):
        waiting = [(uint64(0), int64(0))]
        while waiting:
            total, first = waiting.pop()
            for word in range(first, len(words)):
                probe = total + words[word]
                for entry in _bucket(buckets, probe):
                    if keys[entry] == probe and filed[entry] == _STEP:
                        waiting.append((probe, word + 1))
                    elif keys[entry] == probe:
                        found.append(int64(filed[entry]))
    return np.array(found)


@guarded_helper
def _bucket(buckets: Ints, key: int) -> range:
    bucket = int64((key >> uint64(32)) * uint64(len(buckets) - 1) >> uint64(32))
    return range(buckets[bucket], buckets[bucket + 1])
