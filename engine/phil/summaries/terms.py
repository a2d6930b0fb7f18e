"""The terms of each sentence: its words' stems, and its pairs of neighbouring words."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Keys, Rows
from phil.sparse import summed
from phil.text.analyzer import STOP_KEYS, Analyzer
from phil.text.bags import number_keys
from phil.text.noise import in_copies
from phil.text.words import unspaced
from phil.text.written import written

_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Terms(NamedTuple):
    rows: Rows  # the columns are terms. A copy of an earlier sentence has none
    keys: Keys  # of the terms
    is_pair: Flags
    is_empty: Flags  # of each sentence: a copy, or nothing but punctuation


def terms_of(texts: list[str], analyzer: Analyzer) -> Terms:
    """Leave out stop words, except beside a word that is not one: "was clean" says something."""
    tokens = analyzer.split(texts)
    keys = analyzer.keys(tokens.spellings())[tokens.words]
    rows = np.repeat(np.arange(len(texts), dtype=np.uint32), np.diff(tokens.starts))
    is_new, is_written = ~in_copies(keys, tokens.starts), written(tokens)
    is_word = is_new & (is_written | unspaced(tokens.lexicon)[tokens.words]) & (keys >= STOP_KEYS)
    is_empty = np.bincount(rows[is_new], minlength=len(texts)) == 0

    run, run_rows = keys[is_new & is_written], rows[is_new & is_written]
    are_paired = (run_rows[1:] == run_rows[:-1]) & (np.maximum(run[1:], run[:-1]) >= STOP_KEYS)
    keys = np.append(keys[is_word], (run[:-1] * _MIXER + run[1:])[are_paired])
    rows = np.append(rows[is_word], run_rows[1:][are_paired])

    columns, firsts = number_keys(keys)
    counts = summed(rows, columns, np.ones(len(rows), np.float32), len(texts), len(firsts))
    return Terms(counts, keys[firsts], firsts >= np.count_nonzero(is_word), is_empty)
