"""Kernels that compare a query's terms and grams with those of ads."""

import numpy as np

from phil.arrays import Flags, Floats, Ints, Keys
from phil.kernels import guarded, kernel
from phil.text.analyzer import STOP_KEYS

_HEAD_TOKENS = 30  # bounds the cost of a long title
_CROSSING = 2  # a gram across two words counts double, so that "jc penney" is spelled by "JCPenney"


@kernel
def spelled(holds: Flags, grams: Ints, firsts: Ints, lasts: Ints, tokens: Ints) -> Floats:
    """Return a row for each of a query's `tokens`, with how nearly each title spells it.

    That is the square of the share of its grams that the title has. Grams that run on into the
    next word count only if the title has them all, as "JCPenney" has for "jc penney".
    """
    shares = np.zeros((len(tokens), holds.shape[1]), np.float32)
    found = np.empty((2, holds.shape[1]), np.float32)
    for term, token in enumerate(tokens):
        found[:], wanted = 0, np.zeros(2)
        for at, gram in enumerate(grams):
            if firsts[at] <= token <= lasts[at]:
                crosses = int(firsts[at] != lasts[at])
                wanted[crosses] += 1
                for ad, held in enumerate(holds[gram]):
                    found[crosses, ad] += held
        for ad in range(holds.shape[1]):
            joins = _CROSSING * wanted[1] * (found[1, ad] == wanted[1])
            shares[term, ad] = ((found[0, ad] + joins) / max(wanted[0] + joins, 1)) ** 2
    return shares


@kernel
def cosines(holds: Flags, weights: Floats, norms: Floats) -> Floats:
    products, squares = np.zeros(len(norms)), 0.0
    for gram, weight in enumerate(weights):
        squares += weight**2
        for ad, held in enumerate(holds[gram]):
            products[ad] += held * weight**2
    for ad, norm in enumerate(norms):
        products[ad] /= np.sqrt(squares) * norm + 1e-30
    return products


@guarded
def in_heads(
    word_keys: Keys, word_starts: Ints, words: Ints, starts: Ints,
    terms: Keys, shares: Floats, positions: Ints,
) -> Floats:  # fmt: skip
    """Return the share of the query that each title has before its first inner stop word.

    "Case for iPhone" is less about an iPhone than "iPhone for sale" is.
    """
    held, seen = np.zeros(len(positions)), np.full(len(terms), -1)
    for ad, position in enumerate(positions):
        has_begun = False
        for word in words[starts[2 * position] : starts[2 * position + 1]][:_HEAD_TOKENS]:
            key = word_keys[word]
            is_letter = word_starts[word + 1] - word_starts[word] == 2  # as in "men's"
            if key < STOP_KEYS and has_begun and not is_letter:
                break
            has_begun |= key >= STOP_KEYS
            for term in range(len(terms)):
                if terms[term] == key and seen[term] != ad:
                    held[ad] += shares[term]
                    seen[term] = ad
    return held
