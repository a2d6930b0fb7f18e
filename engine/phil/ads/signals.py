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

    That is the square of the share of its grams that the title has. A gram that runs on into
    another word counts only if the title has it, since the words may be there in another order.
    """
    shares = np.zeros((len(tokens), holds.shape[1]), np.float32)
    wanted = np.empty(holds.shape[1], np.float32)
    for term, token in enumerate(tokens):
        found = shares[term]
        wanted[:] = 0
        for at, gram in enumerate(grams):
            if firsts[at] <= token <= lasts[at]:
                is_own = firsts[at] == lasts[at]
                for ad, held in enumerate(holds[gram]):
                    found[ad] += held if is_own else held * _CROSSING
                    wanted[ad] += 1 if is_own else held * _CROSSING
        for ad in range(len(found)):
            found[ad] = (found[ad] / max(wanted[ad], 1)) ** 2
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
    word_keys: Keys, words: Ints, starts: Ints, terms: Keys, shares: Floats, positions: Ints
) -> Floats:
    """Return the share of the query that each title has before its first inner stop word.

    "Case for iPhone" is less about an iPhone than "iPhone for sale" is.
    """
    held, seen = np.zeros(len(positions)), np.full(len(terms), -1)
    for ad, position in enumerate(positions):
        has_begun = False
        for word in words[starts[2 * position] : starts[2 * position + 1]][:_HEAD_TOKENS]:
            key = word_keys[word]
            if key < STOP_KEYS and has_begun:
                break
            has_begun = key >= STOP_KEYS
            for term in range(len(terms)):
                if terms[term] == key and seen[term] != ad:
                    held[ad] += shares[term]
                    seen[term] = ad
    return held
