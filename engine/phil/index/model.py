"""A learned network joined to the keys of terms, so that it can read documents and queries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phil.arrays import Floats, Ints, Keys, Rows, Strings, pack
from phil.index.files import Arrays
from phil.network.embedding import embed, loadings_of
from phil.network.inference import infer
from phil.network.learning import learn
from phil.network.model import Network, Vocabulary
from phil.text.analyzer import STOP_KEYS, Analyzer, Tokens, stem_keys_of
from phil.text.bags import count_terms, places_in

MAX_CONCEPTS = 20_000
_USUAL_CONCEPTS = 2_000  # bounds the time that learning takes
_DOCUMENTS_PER_CONCEPT = 6  # ranks a little better than 12 or 24 on the retrieval sets
_COMMONEST = 0.3  # a term in a larger share of the texts tells no subjects apart
_MAX_TERMINALS = 200_000


@dataclass(frozen=True)
class Model:
    network: Network
    keys: Keys  # of the terminals, ascending
    idf: Floats  # as it was at learning, so that a document's vector never changes
    loadings: Floats
    words: Strings

    @classmethod
    def of(cls, vocabulary: Vocabulary, network: Network) -> "Model":
        keys = stem_keys_of([stem.encode() for stem in vocabulary.stems])
        idf = -np.log(vocabulary.shares).astype(np.float32)
        words = pack([word.encode() for word in vocabulary.words])
        return cls(network, keys, idf, loadings_of(network, vocabulary.shares), words)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Model":
        network, (keys, idf, loadings) = Network(Rows(*arrays[:3]), *arrays[3:8]), arrays[8:11]
        return cls(network, keys, idf, loadings, Strings(*arrays[11:]))

    def to_arrays(self) -> Arrays:
        links, *parameters = self.network
        return [*links, *parameters, self.keys, self.idf, self.loadings, *self.words]

    @cached_property
    def projection(self) -> Floats:
        from phil.index.neighbours import projection_for

        return projection_for(self.network.concepts)

    def terminals_of(self, keys: Keys) -> Ints:
        return places_in(self.keys, keys)

    def label(self, concept: int) -> str:
        """Return the three words that a concept most tellingly fires."""
        starts, parents, weights = self.network.links
        links = np.flatnonzero(parents == concept)
        children = starts.searchsorted(links, side="right") - 1
        best = children[np.argsort(-weights[links] * self.idf[children], kind="stable")[:3]]
        return b", ".join(self.words.take(best)).decode()

    def read(self, terminals: Ints, starts: Ints) -> tuple[Rows, Rows]:
        """Return the concept vectors and the beliefs of some titles and texts."""
        texts = Rows(*count_terms(terminals, starts, len(self.keys)))
        return embed(self.network, self.loadings, self.idf, texts), infer(self.network, texts)


def learn_from(
    analyzer: Analyzer,
    documents: Tokens,
    concepts: int | None,
    seed: int,
    on_pass: Callable[[], object],
) -> tuple[Vocabulary, Network]:
    """Choose the terminals of some titles and texts, and learn a network over them."""
    spellings = documents.spellings()
    keys, term_of_word = np.unique(analyzer.keys(spellings), return_inverse=True)
    terms = term_of_word.astype(np.uint32)[documents.words]
    bags = Rows(*count_terms(terms, documents.starts, len(keys)))
    frequency = np.bincount(bags.columns, minlength=len(keys))
    chosen = _choose_terminals(keys, frequency, bags.height)
    terminals = places_in(keys[chosen], keys)[bags.columns]
    texts = bags._replace(columns=terminals).keep(terminals < len(chosen))
    if concepts is None:
        concepts = min(max(bags.height // _DOCUMENTS_PER_CONCEPT, 32), _USUAL_CONCEPTS)
    words = _commonest_words(documents, spellings, term_of_word, chosen)
    stems = [stem.decode() for stem in analyzer.stems(words)]
    shares = frequency[chosen] / (bags.height + 1)
    vocabulary = Vocabulary(stems, [word.decode() for word in words], shares)
    return vocabulary, learn(texts, len(chosen), concepts, seed, on_pass)


def _choose_terminals(keys: Keys, frequency: Ints, texts: int) -> Ints:
    telling = (keys >= STOP_KEYS) & (frequency >= 2) & (frequency <= max(_COMMONEST * texts, 30))
    usable = np.flatnonzero(telling)
    return np.sort(usable[np.argsort(-frequency[usable], kind="stable")[:_MAX_TERMINALS]])


def _commonest_words(
    documents: Tokens, spellings: Sequence[bytes], term_of_word: Ints, terms: Ints
) -> list[bytes]:
    uses = np.bincount(documents.words, minlength=len(spellings))
    order = np.lexsort((-uses, term_of_word))
    return [spellings[word] for word in order[np.searchsorted(term_of_word[order], terms)].tolist()]
