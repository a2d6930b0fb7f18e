"""Misspellings as close variants.

Someone pays for a wrong guess, so this is far stricter than "did you mean": boats is not boots.
"""

import numpy as np

from phil.ads.stock import Stock
from phil.ads.wording import Word
from phil.spelling.correcting import dictionary_of

# On the scale of `spelling/mistakes.py`: a letter doubled, dropped, swapped or of the same sound,
# and in a longer word also any vowel for another.
_SHORTEST, _COST = 6, 3.5
_LONGER, _LONGER_COST = 8, 5.0
_MOST_DOUBTS = 10


def mended(stock: Stock, words: list[Word]) -> list[Word]:
    """Put a keyword's word in place of each slip of it that no keyword, ad or document has."""
    doubts = [word for word in words if len(word.spelling) >= _SHORTEST]
    for known in (stock.vocabulary, stock.words, stock.state.snapshot):
        if doubts:
            idf = known.idf(np.array([word.key for word in doubts], np.uint64)).tolist()
            doubts = [word for word, is_known in zip(doubts, idf, strict=True) if not is_known]
    meant: dict[Word, Word] = {}
    for word in doubts[:_MOST_DOUBTS]:
        if (typed := word.spelling.decode()).isalpha() and len(typed) >= _SHORTEST:
            cost = _COST if len(typed) < _LONGER else _LONGER_COST
            for _, guess in stock.vocabulary.derived(dictionary_of).guesses(word.spelling, cost, 0):
                meant.setdefault(word, stock.wording.word(guess))
    return [meant.get(word, word) for word in words] if meant else words
