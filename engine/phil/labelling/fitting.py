"""Fits a kind of classifier, and cross-validates it."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.kernels import in_parallel
from phil.labelling.blending import Blend, fit_blend, spreads_of
from phil.labelling.features import Blocks, Features
from phil.labelling.folds import FOLDS, NEVER
from phil.labelling.members import Member
from phil.labelling.scoring import Scorer, of_classes
from phil.labelling.vocabulary import Counted
from phil.progress import Progress

_ALL = FOLDS  # a fold that holds nothing out
_SEEN_SAMPLE = 1_000


class Fitted(NamedTuple):
    features: Features
    scorer: Scorer
    sharpness: Floats
    offsets: Floats
    guesses: Ints  # each example's class by the models that had not seen it, or NEVER


def fit(
    counted: Counted,
    classes: Ints,
    folds: Ints,
    members: list[Member],
    seed: int,
    progress: Progress,
) -> Fitted:
    starts, tested = counted.features.starts(), np.flatnonzero(folds != NEVER)

    def run(fold: int) -> tuple[Features, list[Scorer], Floats]:
        learned = np.flatnonzero(folds != fold)
        scored = np.flatnonzero(folds == fold) if fold != _ALL else learned[:_SEEN_SAMPLE]
        features = counted.features_for(folds != fold)
        blocks = features.weigh(counted.counts)
        seen, unseen = (Blocks(*(rows.take(some) for rows in blocks)) for some in (learned, scored))
        scorers = [member.fit(seen, starts, classes[learned], seed) for member in members]
        scores = np.array([of_classes(scorer.of_units(unseen, starts)) for scorer in scorers])
        return features, scorers * (fold == _ALL), scores

    runs = [*np.unique(folds[tested]).tolist(), _ALL]
    held_out = np.zeros((len(members), len(tested), classes.max() + 1), np.float32)
    progress("Training", 0, len(runs))
    for fold, (features, scorers, scores) in zip(runs, in_parallel(run, runs), strict=True):  # noqa: B007
        if fold != _ALL:
            held_out[:, folds[tested] == fold] = scores
        progress("Training", 1, len(runs))
    spreads = spreads_of(held_out) if len(tested) else spreads_of(scores)
    guesses = np.full(len(classes), NEVER)
    guesses[tested] = _guesses(held_out, classes[tested], folds[tested], spreads)
    blend = fit_blend(held_out, classes[tested], spreads)
    return Fitted(features, *_merged(scorers, blend), guesses)


def _guesses(scores: Floats, classes: Ints, folds: Ints, spreads: Floats) -> Ints:
    """Blend each fold's scores as the other folds advise."""
    guesses = np.zeros(len(classes), np.int64)
    for fold in np.unique(folds):
        blend = fit_blend(scores[:, folds != fold], classes[folds != fold], spreads)
        guesses[folds == fold] = blend.logits(scores[:, folds == fold]).argmax(axis=1)
    return guesses


def _merged(scorers: list[Scorer], blend: Blend) -> tuple[Scorer, Floats, Floats]:
    """Return one scorer, its sharpness and the offsets. Several must be linear, and so add up."""
    sharpness = blend.weights.sum(keepdims=True)
    shares = (blend.weights / sharpness).astype(np.float32)
    sums = (np.einsum("m,m...", shares, np.array(each)) for each in zip(*scorers, strict=True))
    return Scorer(*sums), sharpness, blend.offsets
