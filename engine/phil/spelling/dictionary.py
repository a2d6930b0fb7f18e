"""The words that may be suggested: those written in a snapshot's documents, with their rarity."""

from functools import cache, partial

import numpy as np

from phil.arrays import Bytes, Flags, Ints, Strings, chain, gather, offsets
from phil.index.snapshot import Part, Snapshot
from phil.kernels import specialised
from phil.spelling.guessing import LONGEST, SHELVES, Shelves, best_guesses, describe
from phil.spelling.mistakes import cost_tables
from phil.text.written import code_points, letters_of, written

_RARITY = 0.6  # the weight of a word's log frequency, under 1 since rare words are misspelled more
# The score of the typed word's being right and new to the collection, which a guess must beat.
_NEW_WORD, _NEW_LETTER = 6.5, 1.5

_costs = cache(cost_tables)


Guess = tuple[float, bytes]  # a score, of which lower is likelier, and a word or two


class Dictionary:
    """It is the same however the documents are split into segments."""

    def __init__(self, snapshot: Snapshot) -> None:
        (lexicon, starts), uses = _written_words(snapshot)
        shelves, typed = _shelve(lexicon, uses), code_points(b"")
        self._lexicon, self._starts = lexicon.tobytes(), starts.data
        self._best = partial(specialised(best_guesses, shelves, typed, 0.0, 0.0, 0.0), shelves)

    def __contains__(self, word: bytes) -> bool:
        return self._lexicon.startswith(word + b" ") or b" %s " % word in self._lexicon

    def guesses(self, word: bytes, limit: float, margin: float) -> list[Guess]:
        """Return what `best_guesses` finds for a normalized word, best first."""
        typed = code_points(word)
        found = self._best(typed, limit, _NEW_WORD + _NEW_LETTER * len(typed), margin).tolist()
        return [(score, self._text(int(word), int(second))) for score, word, second in found]

    def _text(self, word: int, second: int) -> bytes:
        text = self._lexicon[self._starts[word] : self._starts[word + 1] - 1]
        return text if second < 0 else text + b" " + self._text(second, -1)


def _written_words(snapshot: Snapshot) -> tuple[Strings, Ints]:
    """Return the distinct words, each ending in a space, and their uses, commonest first."""
    segments = [part.segment for part in snapshot.parts]
    bases = offsets(np.array([len(each.uses) for each in segments]))
    words = np.concatenate([s.spelled + base for s, base in zip(segments, bases, strict=False)])
    keys = np.concatenate([each.spelling_keys for each in segments])
    _, firsts, distinct = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.concatenate([part.derived(_written_uses) for part in snapshot.parts])
    uses = np.bincount(distinct, counts[words])
    order = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    starts, places = gather(chain([each.word_starts for each in segments]), words[firsts[order]])
    return Strings(np.concatenate([each.lexicon for each in segments])[places], starts), uses[order]


def _written_uses(part: Part) -> Ints:
    """Return how often each word is written in the documents that are left."""
    tokens = part.segment.tokens
    counted = written(tokens) & np.repeat(part.alive, np.diff(tokens.starts[::2]))
    return part.segment.uses - np.bincount(tokens.words[~counted], minlength=len(part.segment.uses))


def _shelve(lexicon: Bytes, uses: Ints) -> Shelves:
    letters, starts = letters_of(lexicon)
    usable = np.flatnonzero(_is_usable(letters, starts))
    sets, shelves = describe(letters, starts, usable)
    places = np.argsort(shelves.ravel(), kind="stable") // 2
    rarities = (_RARITY * np.log(uses.sum() / uses[usable])).astype(np.float32)
    shelf_starts = offsets(np.bincount(shelves.ravel(), minlength=SHELVES))
    words = usable[places]
    return Shelves(shelf_starts, words, sets[places], rarities[places], letters, starts, _costs())


def _is_usable(letters: Ints, starts: Ints) -> Flags:
    """Flag the words that are not too long, and have no digit or sign."""
    lengths = np.diff(starts) - 1
    usable: Flags = (lengths > 0) & (lengths <= LONGEST)
    signs = np.flatnonzero((letters < ord("a")) & (letters != ord(" ")))
    usable[starts.searchsorted(signs, side="right") - 1] = False
    return usable
