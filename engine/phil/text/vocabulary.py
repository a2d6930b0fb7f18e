"""The words and compounds that are a network's terminals."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Ints, Keys, offsets
from phil.text.analyzer import Analyzer


class Vocabulary(NamedTuple):
    """What each terminal stands for, in the order of their stems' keys."""

    stems: list[str]  # a compound's have spaces between them
    words: list[str]  # the commonest spelling of each
    shares: Floats  # of the texts that have it
    repeats: Floats  # the mean count in those texts
    clean: Floats  # the share of its uses that are not in signatures or other noise
    gains: Floats  # the log likelihood that a compound gains over its words apart; 0 for a word
    texts: int  # that it was learned from

    def readable(self) -> Flags:
        """Flag the terminals that could name a subject: not numbers, nor a letter or two."""
        flags = (
            len(word) > 1 and len(word.encode()) > 2 and not word[0].isdigit()
            for word in self.words
        )
        return np.fromiter(flags, np.bool_, len(self.words))

    def compounds(self, analyzer: Analyzer) -> tuple[Ints, Keys, Ints]:
        """Return the compounds' terminals, the keys of their words, and where each starts."""
        compounds = np.flatnonzero(self.gains)
        spellings = [self.words[terminal].encode() for terminal in compounds.tolist()]
        return compounds, *parts_of(analyzer, spellings)


def parts_of(analyzer: Analyzer, compounds: list[bytes]) -> tuple[Keys, Ints]:
    """Return the keys of some compounds' words, and where each one's start."""
    parts = [compound.split() for compound in compounds]
    keys = analyzer.keys([word for words in parts for word in words])
    return keys, offsets(np.array([len(words) for words in parts]))
