"""The terms of each sentence: its words' stems, and its pairs of neighbouring words."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Ints, Keys, Rows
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


class _Uses(NamedTuple):
    """Every use of a term, with those of lone words first."""

    keys: Keys
    sentences: Ints
    lone_words: int


def terms_of(texts: list[str], analyzer: Analyzer) -> Terms:
    (keys, sentences, lone_words), is_empty = _uses(texts, analyzer)
    columns, firsts = number_keys(keys)
    keys, is_pair = keys[firsts], firsts >= lone_words
    rows = summed(sentences, columns, np.ones(len(columns), np.float32), len(texts), len(keys))
    return Terms(rows, keys, is_pair, is_empty)


def _uses(texts: list[str], analyzer: Analyzer) -> tuple[_Uses, Flags]:
    """Leave out stop words, except beside a word that is not one: "was clean" says something."""
    tokens = analyzer.split(texts)
    keys = analyzer.keys(tokens.spellings())[tokens.words]
    sentences = np.repeat(np.arange(len(texts), dtype=np.uint32), np.diff(tokens.starts))
    is_new, is_written = ~in_copies(keys, tokens.starts), written(tokens)
    is_word = is_new & (is_written | unspaced(tokens.lexicon)[tokens.words]) & (keys >= STOP_KEYS)
    pairs, of_pairs = _pairs(keys[is_new & is_written], sentences[is_new & is_written])
    uses = _Uses(
        np.append(keys[is_word], pairs), np.append(sentences[is_word], of_pairs), int(is_word.sum())
    )
    return uses, np.bincount(sentences[is_new], minlength=len(texts)) == 0


def _pairs(keys: Keys, sentences: Ints) -> tuple[Keys, Ints]:
    is_telling = keys >= STOP_KEYS
    are_paired = (sentences[1:] == sentences[:-1]) & (is_telling[1:] | is_telling[:-1])
    return (keys[:-1] * _MIXER + keys[1:])[are_paired], sentences[1:][are_paired]
