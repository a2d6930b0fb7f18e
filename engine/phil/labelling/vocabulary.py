"""Chooses a classifier's words and pairs, and how much each weighs."""

from dataclasses import dataclass

import numpy as np

from phil.arrays import Flags, Floats, Ints, Keys, Rows
from phil.labelling.concepts import Concepts
from phil.labelling.features import Blocks, Features
from phil.labelling.keys import NO_PAIR, Keyed
from phil.labelling.terms import Terms
from phil.text.bags import count_terms, number_keys

# The rarest terms are left out, the more so where each has a weight for many classes.
_MOST_TERMS, _MOST_WEIGHTS, _FEWEST_TERMS = 400_000, 2**25, 10_000
_FEWEST_HOLDERS = 2  # of a pair, among the examples


@dataclass(frozen=True)
class Counted:
    """The examples' features before they are weighed."""

    features: Features
    counts: Blocks[Rows]
    other_texts: int  # unlabelled ones, which tell better than a few examples which words are rare
    other_holders: Ints

    @classmethod
    def of(cls, examples: Keyed, others: Keyed, concepts: Concepts, units: int) -> "Counted":
        _, tokens, starts = examples.tokens
        words, pairs = _holders(examples.words[tokens], starts), _holders(examples.pairs(), starts)
        pairs[1][(pairs[1] < _FEWEST_HOLDERS) | (pairs[0] == NO_PAIR)] = 0
        holders = np.append(words[1], pairs[1])
        room = np.clip(_MOST_WEIGHTS // units, _FEWEST_TERMS, _MOST_TERMS)
        kept = np.zeros(len(holders), np.bool_)
        kept[np.argsort(-holders, kind="stable")[:room]] = True
        flags = np.split(kept & (holders > 0), [len(words[0])])
        known, paired = (
            Terms.of(np.sort(keys[flag]))
            for (keys, _), flag in zip((words, pairs), flags, strict=True)
        )
        features = Features(known, paired, concepts)
        held = known.counts(
            known.table.places(others.words)[others.tokens.words], others.tokens.starts
        )
        return cls(features, features.counts(examples), held.height, _column_counts(held, known))

    def features_for(self, examples: Flags) -> Features:
        """Return the features that some of the examples would give if they were the only ones."""
        (words, pairs, concepts), size = self.features, int(examples.sum())
        of_words, of_pairs = (
            _column_counts(rows.keep(examples[rows.row_of_each()]), terms)
            for rows, terms in ((self.counts.words, words), (self.counts.pairs, pairs))
        )
        rarity = _idf(of_words + self.other_holders, size + self.other_texts)
        return Features(
            words._replace(idf=rarity * (of_words > 0)),
            pairs._replace(idf=_idf(of_pairs, size) * (of_pairs >= _FEWEST_HOLDERS)),
            concepts,
        )


def _holders(keys: Keys, starts: Ints) -> tuple[Keys, Ints]:
    """Return the distinct keys of some tokens, and how many documents have each."""
    numbers, firsts = number_keys(keys)
    columns = count_terms(numbers, starts, len(firsts))[1]
    return keys[firsts], np.bincount(columns, minlength=len(firsts))


def _column_counts(rows: Rows, terms: Terms) -> Ints:
    return np.bincount(rows.columns, minlength=len(terms.idf))


def _idf(holders: Ints, texts: int) -> Floats:
    return np.asarray(1 + np.log((1 + texts) / (1 + holders)), np.float32)
