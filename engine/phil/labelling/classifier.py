"""A trained classifier, which needs nothing of the collection to predict."""

import io
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from phil.arrays import Floats
from phil.index.files import flattened, unflattened
from phil.labelling.explaining import Reason, reasons_for
from phil.labelling.features import Features
from phil.labelling.keys import Keyed, Spellings, tokens_in
from phil.labelling.reports import Label, Report
from phil.labelling.scoring import Scorer, of_classes, probabilities_of
from phil.text.analyzer import Analyzer


class Prediction(Struct, omit_defaults=True, gc=False):
    id: str
    label: Label
    probability: float
    words: list[Reason] | None = None  # with `explain`, as are the concepts
    concepts: list[Reason] | None = None
    unknown: bool = False  # the text has no word that the classifier knows, so this is a guess
    written: bool | None = None  # with `write`


class Parameters(NamedTuple):
    """Stores hold these arrays in this order, so a change needs a migration."""

    spellings: Spellings
    features: Features
    scorer: Scorer
    sharpness: Floats  # one number, by which the scores are multiplied
    offsets: Floats

    def to_bytes(self) -> bytes:
        np.savez(buffer := io.BytesIO(), *flattened(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Parameters":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            parameters: Parameters = unflattened(cls, iter(arrays.values()))
        return parameters


@dataclass(frozen=True)
class Classifier:
    analyzer: Analyzer
    report: Report
    parameters: Parameters

    def predict(self, ids: list[str], texts: list[str], explain: bool) -> list[Prediction]:
        """`texts` has a title and a text for each id."""
        spellings, features, scorer, sharpness, offsets = self.parameters
        keyed = Keyed.of(self.analyzer, tokens_in(texts), spellings)
        blocks = features.weigh(features.counts(keyed))
        units = scorer.of_units(blocks, features.starts())
        chances = probabilities_of(sharpness * of_classes(units) + offsets)
        labels = map(self._labels.__getitem__, chances.argmax(axis=1).tolist())
        predictions = list(map(Prediction, ids, labels, chances.max(axis=1).tolist()))
        for at in np.flatnonzero(np.diff(blocks.words.starts + blocks.concepts.starts) == 0):
            predictions[at].unknown = True
        if explain:
            found = reasons_for(keyed, features, blocks, scorer, units, chances, sharpness.item())
            for prediction, reasons in zip(predictions, found, strict=True):
                prediction.words, prediction.concepts = reasons
        return predictions

    @cached_property
    def _labels(self) -> list[Label]:
        return [each.label for each in self.report.classes]
