"""A learned network joined to the keys of terms, so that it can read documents and queries."""

from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Keys, Rows, Strings, pack
from phil.index.files import Arrays, flattened, unflattened
from phil.network.corpus import fewest_common
from phil.network.embedding import embed, loadings_of
from phil.network.inference import infer
from phil.network.model import Network
from phil.network.naming import telling_terminals
from phil.network.splits import gains_in_context
from phil.text.analyzer import Analyzer, stem_keys_of
from phil.text.bags import count_terms, places_in
from phil.text.compounds import Lexicon, choose, joined, lexicon_of
from phil.text.vocabulary import Vocabulary

# A term weighs more in a query if concepts fire it, and if texts that have it repeat it.
_TOPICALITY, _BURSTINESS = 0.6, 0.3  # chosen on the retrieval sets
_UNKNOWN_IMPORTANCE = 1.35  # of a term that is no terminal: about that of a usual one
_RARE = 1.4  # a terminal so many times as common as a core's must be has half the readability
_UNREADABLE = 0.02  # the readability of a number or a letter
_NOTICEABLE = 0.02  # a text is read again if it lost more compounds than this share of its words
_LABEL_WORDS = 3


class Outline(NamedTuple):
    label: str
    terms: list[str]  # the words and compounds that tell most of a concept
    parents: list[int]


@dataclass(frozen=True)
class Model:
    network: Network
    keys: Keys  # of the terminals, ascending
    words: Strings
    lexicon: Lexicon
    rates: Floats  # of the terminals, in a usual text
    importance: Floats  # of the terminals, and last of any other term
    weights: Floats  # in vectors; the idf is as it was at learning, so that a vector never changes
    loadings: Rows
    readability: Floats  # how well each terminal would serve in a name
    names: Rows  # each concept's most telling terminals

    def __repr__(self) -> str:
        return f"<{self.network.concepts} concepts of {len(self.keys)} terms>"

    @classmethod
    def of(cls, analyzer: Analyzer, vocabulary: Vocabulary, network: Network) -> "Model":
        keys = stem_keys_of([stem.encode() for stem in vocabulary.stems])
        compounds, parts, starts = vocabulary.compounds(analyzer)
        words, wholes = places_in(keys, parts), np.repeat(compounds, np.diff(starts))
        known = words < len(keys)
        loadings, shares = loadings_of(network, vocabulary.shares, words[known], wholes[known])
        rates, topicality = network.rates()
        importance = np.exp(_TOPICALITY * topicality) * vocabulary.repeats**_BURSTINESS
        # A rare terminal is often linked by chance, and means little to a reader.
        holders = vocabulary.shares * (vocabulary.texts + 1)
        rarity = _RARE * fewest_common(vocabulary.texts) / holders
        readability = np.where(vocabulary.readable(), 1, _UNREADABLE) / (1 + rarity**2)
        return cls(
            network,
            keys,
            pack([word.encode() for word in vocabulary.words]),
            lexicon_of(parts, starts, compounds, vocabulary.gains[compounds]),
            rates,
            np.append(importance, _UNKNOWN_IMPORTANCE).astype(np.float32),
            (-np.log(shares) * importance * vocabulary.clean**2).astype(np.float32),
            loadings,
            readability,
            telling_terminals(network, readability),
        )

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Model":
        rest = iter(arrays)
        return cls(*(unflattened(field.type, rest) for field in fields(cls)))

    def to_arrays(self) -> Arrays:
        return flattened(tuple(getattr(self, field.name) for field in fields(self)))

    @cached_property
    def projection(self) -> Floats:
        from phil.index.neighbours import projection_for

        return projection_for(self.network.concepts)

    def terminals_of(self, keys: Keys) -> Ints:
        return places_in(self.keys, keys)

    def spellings(self, terminals: Ints) -> list[str]:
        return [word.decode() for word in self.words.take(terminals)]

    def outline(self, concept: int) -> Outline:
        if concept not in self._outlines:
            terms, node = self.spellings(self.names.row(concept).columns), len(self.keys) + concept
            _, above, weights = self.network.links.row(node)
            parents = above[np.argsort(-weights, kind="stable")].tolist()
            self._outlines[concept] = Outline(label_of(terms), terms, parents)
        return self._outlines[concept]

    def label(self, concept: int) -> str:
        return self.outline(concept).label

    def dense(self, vector: Rows) -> Floats:
        dense = np.zeros(self.network.concepts, np.float32)
        dense[vector.columns] = vector.values
        return dense

    def vectors(self, terminals: Ints, starts: Ints) -> Rows:
        """Return the concept vectors of some titles and texts, given each token's terminal."""
        return embed(
            self.loadings, self.weights, self.network.concepts, self._bags(terminals, starts)
        )

    def read(self, keys: Keys, terminals: Ints, starts: Ints) -> tuple[Ints, Rows]:
        """Return the tokens' terminals once compounds are joined, and the texts' beliefs.

        A text is first read without the words that rival compounds claim, lest they vote for
        themselves. Its concepts then choose the split.
        """
        matches, nothing = self.lexicon.find(keys, starts), len(self.keys)
        if not len(matches.gains):
            return terminals, infer(self.network, self._bags(terminals, starts))
        (compounds, firsts, stops, gains), contested = matches, matches.contested()
        certain, every = np.where(contested, nothing, compounds), np.ones(len(gains), np.bool_)
        context = joined(terminals, certain, firsts, stops, every, nothing)
        beliefs, documents = infer(self.network, self._bags(context, starts)), starts[::2].copy()
        lifts = gains_in_context(
            *self.network.links, self.rates, *beliefs, terminals, documents, *matches[:3]
        )
        chosen = choose(firsts, stops, gains + lifts)
        if chosen.all():
            return context, beliefs
        split = joined(terminals, compounds, firsts, stops, chosen, nothing)
        losers = np.diff(firsts[~chosen].searchsorted(documents))
        changed = np.flatnonzero(losers > _NOTICEABLE * np.diff(documents))
        again = infer(self.network, self._bags(split, starts).take(changed))
        return split, beliefs.with_rows(changed, again)

    @cached_property
    def _outlines(self) -> dict[int, Outline]:
        return {}

    def _bags(self, terminals: Ints, starts: Ints) -> Rows:
        return Rows(*count_terms(terminals, starts, len(self.keys)))


def label_of(terms: list[str]) -> str:
    """Return the first few terms that each add a word."""
    shown: set[str] = set()

    def is_new(term: str) -> bool:
        before = shown.isdisjoint(term.split())
        shown.update(term.split() if before else ())
        return before

    return ", ".join(islice(filter(is_new, terms), _LABEL_WORDS))
