"""The words and concepts that favour a text's label over the next likeliest."""

from collections.abc import Callable, Iterator

import numpy as np
from msgspec import Struct

from phil.arrays import Floats, Ints, Rows
from phil.labelling.features import Blocks, Features
from phil.labelling.keys import Keyed
from phil.labelling.scoring import Scorer

_WORDS, _CONCEPTS = 8, 3


class Reason(Struct, frozen=True):
    text: str
    weight: float  # what it adds to the log odds


def reasons_for(
    texts: Keyed,
    features: Features,
    blocks: Blocks[Rows],
    scorer: Scorer,
    units: Floats,
    chances: Floats,
    sharpness: float,
) -> Iterator[tuple[list[Reason], list[Reason]]]:
    """Yield each text's words and concepts. A class is stood for by its likeliest unit."""
    spellings, (_, tokens, starts) = texts.tokens.spellings(), texts.tokens
    of_words, of_pairs = features.words.table.places, features.pairs.table.places
    places = of_words(texts.words)[tokens], of_pairs(texts.pairs())
    weights = Blocks(*np.split(scorer.weights, features.starts()[1:-1]))
    concepts, scales = features.concepts, features.concepts.points(blocks.concepts)[1]

    def spelled(columns: Ints, span: int, text: int) -> Callable[[int], str]:
        def of(column: int) -> str:
            first = starts[2 * text]
            last = first + (columns[first : starts[2 * text + 2]] == column).argmax()
            return b" ".join(spellings[word] for word in tokens[last - span : last + 1]).decode()

        return of

    for text, classes in enumerate(np.argsort(-chances, axis=1, kind="stable")[:, :2]):
        rivals, sides = classes * units.shape[2] + units[text, classes].argmax(axis=1), [1, -1]
        rows = Blocks(*(block.row(text) for block in blocks))
        words, pairs, direct, axes = (
            block[row.columns[:, None], rivals] @ sides * sharpness
            for block, row in zip(weights, rows, strict=True)
        )
        in_all = direct + concepts.axes[rows.concepts.columns] @ axes * scales[text]
        terms = _best(rows.words, words, spelled(places[0], 0, text), _WORDS)
        terms += _best(rows.pairs, pairs, spelled(places[1], 1, text), _WORDS)
        yield (
            sorted(terms, key=lambda reason: -reason.weight)[:_WORDS],
            _best(rows.concepts, in_all, lambda c: concepts.labels.at(c).decode(), _CONCEPTS),
        )


def _best(row: Rows, weights: Floats, name_of: Callable[[int], str], most: int) -> list[Reason]:
    parts = row.values * weights
    best = np.argsort(-parts, kind="stable")[:most].tolist()
    return [Reason(name_of(row.columns[at]), parts.item(at)) for at in best if parts[at] > 0]
