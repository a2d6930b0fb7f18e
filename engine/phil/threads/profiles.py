"""What threads need to know of each document: its telling terms, its phrasing and its concepts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Keys, Rows, no_rows, offsets, stack
from phil.index.snapshot import Snapshot
from phil.kernels import guarded, in_parallel, uint64
from phil.sparse import strongest, unit_rows
from phil.text.analyzer import STOP_KEYS
from phil.text.bags import count_terms, number_keys, places_in

_SHARD = 1_024
_TERMS, _PHRASES = 40, 24  # kept of a document, so that a long one costs no more memory
# This stands for any word that starts with a digit or is part of a date.
_NUMBER = np.uint64(0x2545F4914F6CDD1D)
_NO_STOP_WORDS = np.array([STOP_KEYS], np.uint64)  # a query that leaves them out of texts
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Profiles(NamedTuple):
    """Unit vectors, a row for each document in time order."""

    terms: Rows  # by tf-idf, with no numbers
    phrases: Rows  # a sample of the runs of three words, by idf; all numbers count as one word
    concepts: Rows
    keys: Keys  # of the terms
    wordiness: Floats  # the share of the tokens that are not numbers, apart from the date
    fullness: Floats  # the share of the tokens that are not the date, so low for a mere headline


def profiles_of(snapshot: Snapshot, positions: Ints, dates: list[str]) -> Profiles:
    # Fields are indexed with the text, so "Tue" and "GMT" would join unrelated documents.
    tokens = snapshot.analyzer.split(dates)
    calendar = [word for word in tokens.spellings() if not word[:1].isdigit()]
    date_size = len(tokens.words) / max(len(dates), 1)
    numbers = np.union1d(_keys_of_numbers(snapshot), snapshot.analyzer.keys(calendar))
    shards = np.split(positions, range(_SHARD, len(positions), _SHARD))
    read = in_parallel(lambda shard: _read(snapshot, shard, numbers), shards)
    term_shards, phrase_shards, size_shards, total_shards = zip(*read, strict=True)
    sizes, totals = np.concatenate(size_shards), np.concatenate(total_shards)
    undated = np.maximum(totals - date_size, sizes.clip(1))
    (terms, keys), (phrases, _) = _numbered(term_shards), _numbered(phrase_shards)
    idf = np.log((len(positions) + 1) / np.bincount(phrases.columns), dtype=np.float32)
    return Profiles(
        unit_rows(terms),
        unit_rows(phrases._replace(values=idf[phrases.columns])),
        snapshot.concepts(positions) if snapshot.model else no_rows(len(positions)),
        keys,
        sizes / undated,
        undated / totals.clip(1),
    )


def width_of(rows: Rows) -> int:
    return int(rows.columns.max(initial=0)) + 1


def _keys_of_numbers(snapshot: Snapshot) -> Keys:
    segments = [part.segment for part in snapshot.parts]
    initials = np.concatenate([each.lexicon[each.word_starts[:-1]] for each in segments])
    keys = np.concatenate([each.word_keys for each in segments])
    return keys[(initials >= ord("0")) & (initials <= ord("9"))]


def _read(snapshot: Snapshot, positions: Ints, numbers: Keys) -> tuple[Rows, Rows, Ints, Ints]:
    """Return terms and phrases, whose columns are still keys, and counts of words and tokens."""
    keys, _, starts = snapshot.texts(positions, _NO_STOP_WORDS)
    keys, starts = keys[1:], starts - 1
    words, firsts = number_keys(keys)
    is_word = places_in(numbers, keys[firsts]) == len(numbers)
    # In a tiny collection the plain idf is nearly zero for every word that is shared.
    weights = np.logaddexp(0, snapshot.idf(keys[firsts])) * is_word
    bags = Rows(*count_terms(words, starts, len(firsts)))
    terms = strongest(
        bags._replace(values=(1 + np.log(bags.values)) * weights[bags.columns]), _TERMS
    )
    phrases = _phrases(np.where(is_word[words], keys, _NUMBER), starts)
    sizes, totals = np.diff(offsets(is_word[words])[starts[::2]]), np.diff(starts[::2])
    return terms._replace(columns=keys[firsts][terms.columns]), phrases, sizes, totals


def _phrases(keys: Keys, starts: Ints) -> Rows:
    """Sample by hash, so that two documents that share phrases keep the same ones."""
    hashes = _hashes_of_runs(keys, starts)
    numbers, firsts = number_keys(hashes)
    bags, hashes = Rows(*count_terms(numbers, starts, len(firsts))), hashes[firsts]
    lots = (hashes >> np.uint64(41)).astype(np.float32) + 1
    sample = strongest(bags._replace(values=lots[bags.columns]), _PHRASES)
    return sample._replace(columns=hashes[sample.columns])


@guarded
def _hashes_of_runs(keys: Keys, starts: Ints) -> Keys:
    """Hash each token with the two before it, or as many as its text has."""
    hashes = np.empty(len(keys), np.uint64)
    for text in range(len(starts) - 1):
        one = two = uint64(0)
        for token in range(starts[text], starts[text + 1]):
            mixed = (two + keys[token]) * _MIXER
            hashes[token] = mixed ^ mixed >> uint64(32)
            one, two = keys[token] * _MIXER, (one + keys[token]) * _MIXER
    return hashes


def _numbered(shards: Sequence[Rows]) -> tuple[Rows, Keys]:
    rows = stack(shards)
    keys = rows.columns.view(np.uint64)
    columns, firsts = number_keys(keys)
    return rows._replace(columns=columns), keys[firsts]
