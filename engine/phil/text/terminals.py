"""Chooses the words and compounds that are to be terminals, and reads texts in them."""

from itertools import islice

import numpy as np

from phil.arrays import Flags, Ints, Keys, Rows
from phil.kernels import at_once
from phil.text.analyzer import STOP_KEYS, Analyzer, Tokens, stem_keys_of
from phil.text.bags import count_terms, places_in
from phil.text.collocations import learn_compounds
from phil.text.compounds import lexicon_of
from phil.text.noise import in_copies, noise_in, words_with
from phil.text.vocabulary import Vocabulary
from phil.text.words import unspaced

_COMMONEST = 0.8  # a term in a larger share of the texts tells no subjects apart
_MAX_WORDS = 200_000


def learn_vocabulary(analyzer: Analyzer, documents: Tokens) -> tuple[Vocabulary, Rows]:
    """Return the vocabulary of some titles and texts, and each one's terminals less its noise."""
    spellings, starts = documents.spellings(), documents.starts
    term_keys, term_of_word = np.unique(analyzer.keys(spellings), return_inverse=True)
    terms = term_of_word.astype(np.uint32)[documents.words]
    keys = term_keys[terms]
    noise = noise_in(documents, keys)
    noisy = np.bincount(terms[noise], minlength=len(term_keys))
    terms[noise], keys[noise] = len(term_keys), 0
    # A sign is left out because .NET follows a made-up NET.
    loose = unspaced(documents.lexicon) | words_with(documents.lexicon, b".+#")
    words, (phrases, gains) = at_once(
        lambda: _spelled(documents, term_of_word, _choose_words(term_keys, terms, starts), noise),
        lambda: learn_compounds(
            documents, keys, terms, ~(noise | loose[documents.words] | in_copies(keys, starts[::2]))
        ),
    )
    names = [spellings[word] for word in words.tolist()]
    names += [b" ".join([spellings[word] for word in phrase.tolist()]) for phrase in phrases]
    parts = iter(analyzer.stems(b" ".join(names).split()))
    stems = [b" ".join(islice(parts, name.count(b" ") + 1)) for name in names]
    order = np.argsort(stem_keys := stem_keys_of(stems))
    stemmed, named = ([each[at].decode() for at in order.tolist()] for each in (stems, names))
    gains, uncounted = np.append(np.zeros(len(words)), gains)[order], np.zeros(0)
    vocabulary = Vocabulary(
        stemmed, named, uncounted, uncounted, uncounted, gains, len(starts) // 2
    )
    terminal_of = np.append(places_in(stem_keys[order], term_keys), np.uint32(len(stems)))
    noisy = np.bincount(terminal_of[:-1], noisy, len(stems) + 1)[:-1]
    return _counted(analyzer, vocabulary, terminal_of[terms], keys, starts, noisy)


def _choose_words(term_keys: Keys, terms: Ints, starts: Ints) -> Ints:
    bags = Rows(*count_terms(terms, starts, len(term_keys)))
    frequency = np.bincount(bags.columns, minlength=len(term_keys))
    telling: Flags = (frequency >= 2) & (frequency <= max(_COMMONEST * bags.height, 30))
    usable = np.flatnonzero(telling & (term_keys >= STOP_KEYS))
    return usable[np.argsort(-frequency[usable], kind="stable")[:_MAX_WORDS]]


def _spelled(documents: Tokens, term_of_word: Ints, terms: Ints, noise: Flags) -> Ints:
    """Return the commonest word of each of some terms."""
    uses = np.bincount(documents.words[~noise], minlength=len(term_of_word))
    order = np.lexsort((-uses, term_of_word))
    return np.asarray(order[np.searchsorted(term_of_word[order], terms)])


def _counted(
    analyzer: Analyzer,
    vocabulary: Vocabulary,
    terminals: Ints,
    keys: Keys,
    starts: Ints,
    noisy: Ints,
) -> tuple[Vocabulary, Rows]:
    width = len(vocabulary.stems)

    def split() -> Rows:
        compounds, parts, runs = vocabulary.compounds(analyzer)
        lexicon = lexicon_of(parts, runs, compounds, vocabulary.gains[compounds])
        return Rows(*count_terms(lexicon.split(keys, terminals, starts, width), starts, width))

    # The second has the words that are in compounds too.
    texts, (_, held, counts) = at_once(split, lambda: count_terms(terminals, starts, width))
    uses, holders = np.bincount(held, counts, width) + 1, np.bincount(held, None, width) + 1
    shares = np.maximum(np.bincount(texts.columns, minlength=width), 1) / (texts.height + 1)
    counted = vocabulary._replace(
        shares=shares, repeats=uses / holders, clean=uses / (uses + noisy)
    )
    return counted, texts
