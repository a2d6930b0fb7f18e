"""Names a thread by the telling words that most of its documents have."""

from collections.abc import Iterator

import numpy as np

from phil.arrays import Ints, Keys
from phil.index.snapshot import Snapshot
from phil.search.labels import is_written
from phil.threads.profiles import Profiles

_WORDS, _TRIED = 4, 20


def label_of(snapshot: Snapshot, positions: Ints, profiles: Profiles, path: Ints) -> str:
    _, columns, weights = profiles.terms.take(path)
    terms, places, holders = np.unique(columns, return_inverse=True, return_counts=True)
    best = terms[np.argsort(-np.bincount(places, weights) * holders, kind="stable")[:_TRIED]]
    words: list[str] = []
    for word in _spelled(snapshot, positions[path], profiles.keys[best]):
        if not any(word.startswith(each) or each.startswith(word) for each in words):
            words.append(word)  # "kuwaiti" adds nothing to "kuwait"
        if len(words) == _WORDS:
            break
    return ", ".join(words) or "no known words"


def _spelled(snapshot: Snapshot, positions: Ints, wanted: Keys) -> Iterator[str]:
    """Yield terms as they are most often spelled."""
    keys, words, starts = snapshot.texts(positions, np.zeros(0, np.uint64))
    places = list(map(snapshot.locate, positions.tolist()))
    owners = np.repeat(np.arange(len(positions)), np.diff(starts[::2]))
    for key in wanted:
        uses = [(places[owners[at]], words[at]) for at in np.flatnonzero(keys == key)]
        spellings = [place[0].spelling(word) for place, word in uses]
        word = max(spellings, key=spellings.count)
        if len(word) > 1 and is_written(word, *uses[spellings.index(word)][0]):
            yield word
