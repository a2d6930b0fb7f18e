"""How long a summary may be, and how words are counted."""

import re
from typing import NamedTuple

from phil.arrays import Ints
from phil.errors import check_whole

DEFAULT_WORDS = 100
TYPICAL_SENTENCE = 20  # words
_UNLIMITED = 2**40

_CHARACTERS = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Chinese, Japanese
_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
UNSPACED = _CHARACTERS + _LETTERS
_WORD = re.compile(f"[{_CHARACTERS}]|[{_LETTERS}]{{1,5}}|[^ {UNSPACED}]+")


class Budget(NamedTuple):
    words: int
    sentences: int

    @property
    def is_short_of_words(self) -> bool:
        """Whether the words are likely to run out before the sentences do."""
        return self.words < TYPICAL_SENTENCE * self.sentences and self.words < _UNLIMITED

    def times_filled_by(self, lengths: Ints) -> float:
        return max(int(lengths.sum()) / self.words, len(lengths) / self.sentences)


def budget_of(words: int | None, sentences: int | None) -> Budget:
    """Check the limits that a caller gave. Both hold."""
    if words is None and sentences is None:
        words = DEFAULT_WORDS
    return Budget(_limit("words", words), _limit("sentences", sentences))


def count_words(sentence: str) -> int:
    """Count what lies between single spaces, and guess at the words of scripts that have none."""
    return sentence.count(" ") + 1 if sentence.isascii() else len(_WORD.findall(sentence))


def _limit(name: str, given: int | None) -> int:
    if given is None:
        return _UNLIMITED
    check_whole(name, given, least=1)
    return min(int(given), _UNLIMITED)
