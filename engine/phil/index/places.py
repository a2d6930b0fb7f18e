"""Where each term stands in a segment's long documents, so that their passages can be scored."""

import numpy as np

from phil.arrays import Ints, Keys, offsets
from phil.documents import path_of
from phil.kernels import kernel

# In tokens. A file may be on many subjects, but a record is on one unless it is very long.
LONG_FILE, LONG_RECORD = 1_000, 5_000


def find_places(
    ids: list[bytes], words: Ints, starts: Ints, word_keys: Keys
) -> tuple[Ints, Keys, Ints, Ints]:
    """Return the long documents, their terms' keys in order, and each term's run of tokens."""
    sizes = starts[2::2] - starts[1::2]
    longs = np.flatnonzero(sizes > LONG_FILE)
    is_file = np.array([bool(path_of(ids[document].decode())) for document in longs], np.bool_)
    longs = longs[is_file | (sizes[longs] > LONG_RECORD)]
    used = np.flatnonzero(uses := _uses(words, starts, longs, len(word_keys)))
    keys, terms = np.unique(word_keys[used], return_inverse=True)
    term_starts = offsets(np.bincount(terms, uses[used], len(keys)).astype(np.int64))
    term_of = np.zeros(len(word_keys), np.int64)
    term_of[used] = terms
    return longs, keys, term_starts, _places(words, starts, longs, term_of, term_starts)


@kernel
def _uses(words: Ints, starts: Ints, longs: Ints, width: int) -> Ints:
    uses = np.zeros(width, np.int64)
    for document in longs:
        for word in words[starts[2 * document] : starts[2 * document + 2]]:
            uses[word] += 1
    return uses


@kernel
def _places(words: Ints, starts: Ints, longs: Ints, term_of: Ints, term_starts: Ints) -> Ints:
    places, ends = np.empty(term_starts[-1], np.uint32), term_starts.copy()
    for document in longs:
        for token in range(starts[2 * document], starts[2 * document + 2]):
            term = term_of[words[token]]
            places[ends[term]] = token
            ends[term] += 1
    return places
