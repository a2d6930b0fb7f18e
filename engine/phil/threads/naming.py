"""Names a thread by the telling words that most of its documents have, and above all by names."""

import re
from collections.abc import Iterator

import numpy as np

from phil.arrays import Floats, Ints, Keys
from phil.documents import title_and_text
from phil.index.snapshot import Snapshot
from phil.search.labels import is_written
from phil.sparse import strongest
from phil.text.folding import normalize
from phil.threads.dating import record_at
from phil.threads.paths import shared_terms
from phil.threads.profiles import Profiles

_WORDS, _TRIED, _READ = 4, 24, 5_000
_NAME = 2  # times a common word's weight
_AFTER_A_WORD = re.compile(r"(?<=[\w,]\s)[^\W\d_]+")
# Any report may have these, and a small collection has too few reports for idf to show it.
_FILLER = """
    according added announced began begin begins call called calls came come comes continue
    continued continues day days go goes going got made make makes new reported said saw say saying
    says see seen sees showed shown shows take taken takes tell tells today told took update updates
    week weeks went year years yesterday co corp inc llc ltd plc mr mrs ms"""


def label_of(snapshot: Snapshot, positions: Ints, profiles: Profiles, path: Ints) -> str:
    _, terms, weights = strongest(shared_terms(profiles.terms, path[None]), _TRIED)
    names = _names(snapshot, positions[path])
    spelled = _spelled(snapshot, positions[path], profiles.keys[terms], weights)
    worth = {word: weight * (_NAME if word.encode() in names else 1) for word, weight in spelled}
    telling, words = worth.keys() - _FILLER.split(), list[str]()
    for word in sorted(telling or worth, key=lambda word: (-worth[word], word)):
        if not any(word.startswith(each) or each.startswith(word) for each in words):
            words.append(word)  # "kuwaiti" adds nothing to "kuwait"
    return ", ".join(words[:_WORDS]) or "no known words"


def _names(snapshot: Snapshot, positions: Ints) -> set[bytes]:
    """Return the words that have a capital whenever they stand inside a sentence."""
    texts = (title_and_text(record_at(snapshot, each))[1][:_READ] for each in positions.tolist())
    words = {word for text in texts for word in _AFTER_A_WORD.findall(text)}
    names = (word for word in words if word.istitle() and word.lower() not in words)
    return {bytes(normalize(word).lower()) for word in names}


def _spelled(
    snapshot: Snapshot, positions: Ints, wanted: Keys, weights: Floats
) -> Iterator[tuple[str, float]]:
    """Yield terms as they are most often spelled, with their weights."""
    keys, words, starts = snapshot.texts(positions, np.zeros(0, np.uint64))
    places = list(map(snapshot.locate, positions.tolist()))
    owners = np.repeat(np.arange(len(positions)), np.diff(starts[::2]))
    for key, weight in zip(wanted, weights.tolist(), strict=True):
        uses = [(places[owners[at]], words[at]) for at in np.flatnonzero(keys == key)]
        spellings = [place[0].spelling(word) for place, word in uses]
        word = max(spellings, key=spellings.count)
        if len(word) > 1 and is_written(word, *uses[spellings.index(word)][0]):
            yield word, weight
