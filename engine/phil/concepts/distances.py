"""The distance between concept vectors: their angle, as a share of a right angle.

Angles obey the triangle inequality, which 1 - cosine does not. A text with no concept is taken to
lie on an axis of its own, so it is 1 from every other text.
"""

import logging
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Rows
from phil.documents import Text, from_body, title_and_text, to_document
from phil.index.model import Model
from phil.index.snapshot import Snapshot
from phil.text.analyzer import Analyzer

_SHARED = 5
_NO_CONCEPTS = "no word of %r has a concept, so it is at distance 1 from any different text"

_log = logging.getLogger("phil")


@dataclass(frozen=True)
class Shared:
    id: int
    label: str
    share: float  # of the cosine


@dataclass(frozen=True)
class Comparison:
    distance: float  # from 0, for the same concepts in the same proportions, to 1, for none shared
    shared: list[Shared]
    documents: list[str]  # the arguments that were read as ids


@dataclass(frozen=True)
class Neighbour:
    id: str
    title: str
    distance: float


class Point(NamedTuple):
    title: str
    text: str
    vector: Rows


def point_of(model: Model, analyzer: Analyzer, given: Text) -> Point:
    title, text = title_and_text(given)
    tokens = analyzer.split([title, text])
    terminals = model.terminals_of(analyzer.keys(tokens.spellings()))[tokens.words]
    vector = model.vectors(terminals, tokens.starts)
    if not len(vector.columns):
        _log.warning(_NO_CONCEPTS, f"{title} {text}".strip()[:60])
    return Point(title, text, vector)


def compare(model: Model, first: Point, second: Point, ids: list[str]) -> Comparison:
    one, other = model.dense(first.vector), model.dense(second.vector)
    if not (one.any() and other.any()):
        return Comparison(float(first[:2] != second[:2]), [], ids)
    products = one * other
    best = np.argsort(-products, kind="stable")[: min(np.count_nonzero(products), _SHARED)].tolist()
    shared = [
        Shared(each, model.label(each), float(products[each] / products.sum())) for each in best
    ]
    return Comparison(_distance(one, other), shared, ids)


def nearest(
    snapshot: Snapshot, model: Model, point: Point, k: int, but: str | None
) -> list[Neighbour]:
    """Return up to `k` documents that share a concept with a point, nearest first."""
    if not snapshot.documents:
        return []
    dense, found = model.dense(point.vector), []
    positions, _ = snapshot.best_by_concept(point.vector, dense, min(k + 1, snapshot.documents))
    vectors = snapshot.concepts(positions)
    for row, (key, position) in enumerate(
        zip(snapshot.ids(positions), positions.tolist(), strict=False)
    ):
        if key != but:
            segment, document = snapshot.locate(position)
            title = to_document(from_body(segment.body(document))).title
            found.append(Neighbour(key, title, _distance(dense, model.dense(vectors.row(row)))))
    return sorted(found, key=lambda neighbour: neighbour.distance)[:k]


def _distance(one: Floats, other: Floats) -> float:
    """Work from the chord, since the arc cosine is imprecise for small angles."""
    if not one @ other:
        return 1.0
    chord = np.sqrt(np.square(one - other, dtype=np.float64).sum())
    return min(float(np.arcsin(chord / 2) * 4 / np.pi), 1.0)
