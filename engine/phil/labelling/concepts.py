"""Concepts as features. A classifier has its own copy of them, so learning again cannot harm it."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Rows, Strings, pack
from phil.index.model import Model
from phil.labelling.keys import Keyed, Table
from phil.network.embedding import embed
from phil.sparse import main_axes, product, strongest
from phil.text.bags import count_terms

_AXES = 32  # up to 128 differ little on the labelled sets
_LINKS = 8  # of each terminal; the weaker ones cost time and tell little


class Concepts(NamedTuple):
    terminals: Table
    weights: Floats
    loadings: Rows
    labels: Strings
    axes: Floats  # along which texts' vectors vary most, each as long as that spread
    centre: Floats  # of the texts, on those axes

    @classmethod
    def of(cls, model: Model, texts: Keyed, rng: np.random.Generator) -> "Concepts":
        """Copy a network's concepts, and find the axes of some texts."""
        count = model.network.concepts
        labels = pack([model.label(concept).encode() for concept in range(count)])
        axes = np.zeros((count, 0), np.float32)
        loadings = strongest(model.loadings, _LINKS)
        concepts = cls(
            Table.of(model.keys), model.weights, loadings, labels, axes, axes.sum(axis=0)
        )
        if not len((vectors := concepts.vectors(texts)).columns):
            return concepts
        axes = main_axes(vectors, count, _AXES, rng)
        points = product(vectors, axes)
        spread = points.std(axis=0)
        return concepts._replace(axes=axes * spread, centre=points.mean(axis=0) * spread)

    def vectors(self, texts: Keyed) -> Rows:
        terminals = self.terminals.places(texts.terms)[texts.tokens.words]
        bags = Rows(*count_terms(terminals, texts.tokens.starts, len(self.weights)))
        return embed(self.loadings, self.weights, len(self.axes), bags)

    def points(self, vectors: Rows) -> tuple[Rows, Floats]:
        """Return the vectors on the axes, where neighbouring concepts are alike, at unit length.

        Also return what each was multiplied by, which is 0 for a text with no concept.
        """
        points, width = product(vectors, self.axes) - self.centre, len(self.centre)
        lengths = np.sqrt(np.einsum("ij,ij->i", points, points) + np.float32(1e-12))
        scales = (np.diff(vectors.starts) > 0) / lengths
        starts = np.arange(vectors.height + 1) * width
        columns = np.tile(np.arange(width, dtype=np.uint32), vectors.height)
        return Rows(starts, columns, (points * scales[:, None]).ravel()), scales
