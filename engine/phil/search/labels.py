"""Names a meaning by the words that its candidates share and the others lack."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from phil.arrays import Floats, Ints
from phil.documents import from_body, to_document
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
        tokens = np.flatnonzero(meaning_of[owners] == meaning)
        words = _readable(pool, worth, tokens + pool.starts[0], owners[tokens])
        labels.append(", ".join(islice(words, _WORDS)) or pool.question.text.strip())
    return labels


def _readable(pool: Pool, worth: Floats, tokens: Ints, owners: Ints) -> Iterator[str]:
    """Yield the worthiest terms as they are most often spelled among some tokens."""
    some, terms = np.flatnonzero(worth), pool.terms[tokens]
    for term in some[np.argsort(-worth[some], kind="stable")[:_TRIED]].tolist():
        uses = np.flatnonzero(terms == term)[:_SPELLINGS]
        places = list(map(pool.snapshot.locate, pool.positions[owners[uses]].tolist()))
        numbers = pool.words[tokens[uses]].tolist()
        spellings = [place[0].spelling(word) for place, word in zip(places, numbers, strict=True)]
        word = max(spellings, key=spellings.count)
        if len(word.encode()) > 2 and len(word) > 1 and not word[0].isdigit():
            segment, document = places[spellings.index(word)]
            _, title, text, _ = to_document(from_body(segment.body(document)))
            # "Six-cylinder" is also indexed as "sixcylinder", which nobody wrote.
            if word.encode() in normalize(f"{title} {text[:20_000]}").lower():
                yield word
