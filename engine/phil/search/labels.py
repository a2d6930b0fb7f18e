"""Names a meaning by the words that its candidates share and the others lack."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from phil.arrays import Floats, Ints
from phil.documents import from_body, to_document
from phil.index.segment import Segment
from phil.search.meanings import Meanings
from phil.search.pool import Pool
from phil.text.folding import normalize

_WORDS = 3
_TRIED, _SPELLINGS = 20, 9


def labels_of(meanings: Meanings) -> list[str]:
    pool, (_, terms, _), rows = meanings.pool, meanings.profiles, meanings.profiles.row_of_each()
    width, meaning_of = len(pool.idf), meanings.of_candidates
    weights, holders = meanings.relevance[rows], meaning_of[meanings.members][rows]
    everywhere = np.bincount(terms, weights, width) + 1e-30
    owners = np.repeat(np.arange(len(meaning_of)), np.diff(pool.starts[::2]))
    labels = []
    for meaning in range(len(meanings.named)):
        held = holders == meaning
        inside, uses = (
            np.bincount(terms[held], weights[held], width),
            np.bincount(terms[held], None, width),
        )
        lift = pool.idf + np.log(np.maximum(uses, 1) / np.count_nonzero(meaning_of == meaning))
        worth = inside**2 / everywhere * np.maximum(lift, 0.1) * np.minimum(uses, 2)
        worth[: pool.asked] = 0
        tokens = np.flatnonzero(meaning_of[owners] == meaning)
        words = _readable(pool, worth, tokens + pool.starts[0], owners[tokens])
        labels.append(", ".join(islice(words, _WORDS)) or pool.question.text.strip())
    return labels


def _readable(pool: Pool, worth: Floats, tokens: Ints, owners: Ints) -> Iterator[str]:
    """Yield the worthiest terms as they are most often spelled among some tokens.

    Numbers and very short words are used only when there is nothing else.
    """
    poor, has_better = [], False
    some, terms = np.flatnonzero(worth), pool.terms[tokens]
    for term in some[np.argsort(-worth[some], kind="stable")[:_TRIED]].tolist():
        uses = np.flatnonzero(terms == term)[:_SPELLINGS]
        places = list(map(pool.snapshot.locate, pool.positions[owners[uses]].tolist()))
        numbers = pool.words[tokens[uses]].tolist()
        spellings = [place[0].spelling(word) for place, word in zip(places, numbers, strict=True)]
        word = max(spellings, key=spellings.count)
        if len(word.encode()) < 3 or len(word) < 2 or word[0].isdigit():
            poor.append(word)
        elif is_written(word, *places[spellings.index(word)]):
            has_better = True
            yield word
    if not has_better:
        yield from poor


def is_written(word: str, segment: Segment, document: int) -> bool:
    """Tell a real word from one such as "sixcylinder", which is indexed for "six-cylinder"."""
    title, text = to_document(from_body(segment.body(document)))[1:3]
    return word.encode() in normalize(f"{title} {text[:20_000]}").lower()
