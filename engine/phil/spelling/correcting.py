"""Decides which of a text's words are wrong, and chooses among the guesses at each.

A text whose words are all in the collection loads no kernel and builds no dictionary.
"""

from itertools import pairwise, takewhile
from operator import eq
from typing import TYPE_CHECKING

from phil.index.snapshot import Snapshot
from phil.spelling import english
from phil.spelling.prose import Word, cased_like, is_in_mid_sentence, possible_ids, words_of
from phil.text.analyzer import STOP_KEYS, id_keys_of

if TYPE_CHECKING:
    from phil.spelling.dictionary import Dictionary

_SHORTEST, _LONGEST_ACRONYM = 3, 4
_MOST_DOUBTS = 1_000  # unknown words that are looked into; bounds the time that a text takes
_WINDOW = 10  # words on either side that are the context
_MARGIN = 4.0  # guesses that score this much worse than the best are not weighed in context

# What a correction's mistakes may cost, on the scale of `mistakes.py`. Set by judgement.
_BASE_COST, _PER_LETTER, _MOST_COST = 3.0, 1.1, 16.0  # a longer word is known through more mistakes
_SHORTEST_COST = 3.0
_NAME_COST = 4.0  # a capital in mid-sentence is likely a name that the collection lacks
# A small collection lacks most words, and a short one is near many others: horse is not hours.
_SHORT, _FEW_TOKENS = 5, 200_000
_MATCHED_COST = 8.5  # search matches the word already

_Mending = tuple[Word, Word, bytes]  # the first and last words to replace, and what with


def correct(snapshot: Snapshot, text: str) -> str:
    """Return the text with its misspelled words replaced, and all else as it was."""
    words, done, doubts = words_of(text), 0, 0
    pieces: list[str] = []
    for at, word in enumerate(words):
        if word.start < done or not _is_doubtful(snapshot, word):
            continue
        doubts += 1
        is_id = doubts == 1 and text != word.typed and _has_id(snapshot, text)
        if is_id or doubts > _MOST_DOUBTS:
            break
        if mending := _mend(snapshot, text, words, at, done):
            first, last, spelling = mending
            pieces += text[done : first.start], cased_like(first.typed, spelling.decode())
            done = last.stop
    return "".join(pieces) + text[done:]


def _is_doubtful(snapshot: Snapshot, word: Word) -> bool:
    typed = word.typed
    if len(typed) < _SHORTEST or snapshot.uses(word.spelling):
        return False
    if not word.spelling or b" " in word.spelling:  # folding found no word or several, as in km²
        return False
    if typed.isupper():
        return len(typed) > _LONGEST_ACRONYM
    return typed.islower() or typed[1:] == typed[1:].lower()  # not a name such as iPhone


def _mend(snapshot: Snapshot, text: str, words: list[Word], at: int, done: int) -> _Mending | None:
    word = words[at]
    keys = snapshot.analyzer.query(word.typed)
    *matches, is_id = snapshot.idf(keys).tolist()
    if is_id or keys.item(0) < STOP_KEYS:
        return None
    if word.chunk != word.typed and _has_id(snapshot, *possible_ids(word.chunk)):
        return None
    if any(matches):
        guess = _despite_stem(snapshot, word.spelling, _limit(text, word))
    elif len(words) > 1 and (joining := _joining(snapshot, text, words, at, done)):
        return joining
    else:
        around = words[max(at - _WINDOW, 0) : at] + words[at + 1 : at + 1 + _WINDOW]
        guess = _guess(snapshot, word.spelling, _limit(text, word), around)
    if not guess or (len(word.typed) == _SHORTEST and not _is_stop_word(snapshot, guess)):
        return None  # three letters are more often an abbreviation than a slip such as "teh"
    is_hasty = len(word.typed) <= _SHORT and snapshot.mean_tokens * snapshot.documents < _FEW_TOKENS
    if is_hasty and not _is_one_slip(word.spelling.decode(), guess.decode().partition("'")[0]):
        return None
    return word, word, guess


def _is_one_slip(typed: str, meant: str) -> bool:
    """Say whether one letter is added, left out or replaced, or two are swapped."""
    for _ in range(2):  # drop what they start with, and then what they end with
        same = len([*takewhile(bool, map(eq, typed, meant))])
        typed, meant = typed[same:][::-1], meant[same:][::-1]
    return max(len(typed), len(meant)) <= 1 or (len(typed) == 2 and typed == meant[::-1])


def _joining(
    snapshot: Snapshot, text: str, words: list[Word], at: int, done: int
) -> _Mending | None:
    """Join a word to its neighbour if the space between them breaks a word of the collection."""
    for first, last in pairwise(words[max(at - 1, 0) : at + 2]):
        joined = first.spelling + last.spelling
        is_free = first.start >= done and text[first.stop : last.start] == " "
        if is_free and snapshot.uses(joined) and joined in snapshot.derived(dictionary_of):
            return first, last, joined
    return None


def _limit(text: str, word: Word) -> float:
    if len(word.typed) == _SHORTEST:
        return _SHORTEST_COST
    if word.start and word.typed.istitle() and is_in_mid_sentence(text, word):
        return _NAME_COST
    return min(_BASE_COST + _PER_LETTER * len(word.typed), _MOST_COST)


def _guess(snapshot: Snapshot, spelling: bytes, limit: float, around: list[Word]) -> bytes | None:
    is_english, model = snapshot.analyzer.language == "english", snapshot.model if around else None
    if is_english and spelling in english.NEGATIONS:
        return english.NEGATIONS[spelling]
    guesses = snapshot.derived(dictionary_of).guesses(spelling, limit, _MARGIN if model else 0.0)
    if not guesses:
        return None
    best = guesses[0][1]
    if model and len(guesses) > 1:
        from phil.spelling.context import best_in_context

        best = best_in_context(model, snapshot.analyzer, guesses, [w.spelling for w in around])
    return english.CUT_SHORT.get(best, best) if is_english else best


def _despite_stem(snapshot: Snapshot, spelling: bytes, limit: float) -> bytes | None:
    """Guess at a word that search matches: "independant" and "occured" are wrong, "runs" is not."""
    if snapshot.analyzer.language != "english":
        return None
    guess = _guess(snapshot, spelling, min(limit, _MATCHED_COST), [])
    return guess if guess and english.outweighs(snapshot, guess, spelling) else None


def _is_stop_word(snapshot: Snapshot, spelling: bytes) -> bool:
    return bool(snapshot.analyzer.keys([spelling])[0] < STOP_KEYS)


def _has_id(snapshot: Snapshot, *ids: str) -> bool:
    return any(snapshot.idf(id_keys_of([each.encode(errors="replace") for each in ids])).tolist())


def dictionary_of(snapshot: Snapshot) -> "Dictionary":
    from phil.spelling.dictionary import Dictionary

    return Dictionary(snapshot)
