"""The table of keywords. A query's cost depends on its length and matches, not on their number."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec import json

from phil.ads.wording import MATCHES, Word, Wording, content_of, filing_of, probes_of
from phil.arrays import Flags, Ints, Keys, Strings, offsets, pack
from phil.kernels import guarded, guarded_helper, int64, uint64
from phil.store.market import KeywordRow

BROAD = MATCHES.index("broad")
_STEP = -1  # in place of a keyword: a longer broad keyword starts with these words


class Keywords(NamedTuple):
    """A keyword is known by its place, and those of one parent are together."""

    parents: Ints
    matches: Ints  # places in MATCHES
    negative: Flags
    bids: Ints  # -1 if it has none
    term_starts: Ints
    terms: Keys  # of its words, less the fillers
    cards: Strings  # its number, text and URL, as JSON
    longest: Ints  # just the most words that any has
    buckets: Ints  # where the keys with each value of the top bits start
    keys: Keys
    filed: Ints  # the keyword under each key

    def find(self, words: list[Word]) -> Ints:
        """Return the keywords that a query's words match. Some may repeat."""
        keys, stems, spellings = probes_of(words, self.longest.item())
        probes = np.array(keys + stems + spellings, np.uint64)
        return _find(self.buckets, self.keys, self.filed, probes, len(keys), len(stems))


def build_keywords(wording: Wording, rows: Iterable[KeywordRow]) -> tuple[Keywords, set[bytes]]:
    """Return the table of some keywords, and all of their words."""
    ordered = sorted(rows, key=lambda row: row.parent)
    keys, terms, steps, filed, sizes = array("Q"), array("Q"), array("Q"), array("i"), array("i")
    seen: set[Word] = set()
    longest = 0
    for place, row in enumerate(ordered):
        words = wording.words(row.name)
        content, filing = content_of(words), filing_of(words, row.match, row.negative)
        keys.extend(filing.keys if words else ())
        filed.extend([place] * (len(keys) - len(filed)))
        steps.extend(filing.steps)
        terms.extend([word.key for word in content])
        sizes.append(len(content))
        seen.update(words)
        longest = max(longest, len(words))
    ways = np.unique(np.array(steps, np.uint64))
    every = np.append(np.array(keys, np.uint64), ways)
    order, bits = every.argsort(kind="stable"), len(every).bit_length() or 1
    table = Keywords(
        np.array([row.parent for row in ordered], np.int64),
        np.array([MATCHES.index(row.match) for row in ordered], np.int8),
        np.array([row.negative for row in ordered], np.bool_),
        np.array([-1 if row.bid is None else row.bid for row in ordered], np.int64),
        offsets(np.array(sizes, np.int64)),
        np.array(terms, np.uint64),
        pack([json.encode((row.number, row.name, row.url)) for row in ordered]),
        np.array([longest]),
        offsets(np.bincount((every >> np.uint64(64 - bits)).astype(np.int64), minlength=2**bits)),
        every[order],
        np.append(np.array(filed, np.int32), np.full(len(ways), _STEP, np.int32))[order],
    )
    return table, {word.spelling for word in seen}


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
