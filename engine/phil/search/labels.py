"""Names a meaning by the words that its candidates share and the others lack."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from phil.arrays import Floats, Ints
from phil.documents import from_body, to_document
from phil.search.meanings import Meanings
from phil.search.pool import Pool
from phil.text.folding import normalize

_WORDS = 3
_TRIED = 20


def labels_of(meanings: Meanings) -> list[str]:
    pool, profiles = meanings.pool, meanings.profiles
    rows = profiles.row_of_each()
    weights, groups = meanings.claims.relevance[rows], meanings.groups[rows]
    everywhere = np.bincount(profiles.columns, weights, len(pool.idf)) + 1e-30
    candidates = (pool.starts.searchsorted(np.arange(len(pool.terms)), side="right") - 1) // 2
    labels = []
    for group in meanings.named:
        held = groups == group
        inside = np.bincount(profiles.columns[held], weights[held], len(pool.idf))
        holders = np.bincount(profiles.columns[held], minlength=len(pool.idf))
        worth = inside**2 / everywhere * np.sqrt(pool.idf) * np.minimum(holders, 2)
        words = _readable(
            pool, worth, np.where(meanings.groups[candidates] == group, candidates, -1)
        )
        labels.append(", ".join(islice(words, _WORDS)) or pool.question.text.strip())
    return labels


def _readable(pool: Pool, worth: Floats, candidates: Ints) -> Iterator[str]:
    """Yield the worthiest terms as words, given each token's candidate, or -1 to pass it over."""
    some = np.flatnonzero(worth)
    for term in some[np.argsort(-worth[some], kind="stable")[:_TRIED]].tolist():
        tokens = np.flatnonzero((pool.terms == term) & (candidates >= 0))[:_TRIED]
        places = map(pool.snapshot.locate, pool.positions[candidates[tokens]].tolist())
        uses = [
            (segment.spelling(word), segment, document)
            for word, (segment, document) in zip(pool.words[tokens].tolist(), places, strict=True)
        ]
        word = Counter(use[0] for use in uses).most_common(1)[0][0]
        if len(word.encode()) > 2 and len(word) > 1 and not word[0].isdigit():
            _, segment, document = next(use for use in uses if use[0] == word)
            _, title, text, _ = to_document(from_body(segment.body(document)))
            # "Six-cylinder" is also indexed as "sixcylinder", which nobody wrote.
            if word.encode() in normalize(f"{title} {text[:20_000]}").lower():
                yield word
