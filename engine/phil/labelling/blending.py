"""Blends models and calibrates them, by a logistic regression on their held-out scores."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from phil.arrays import Floats, Ints
from phil.labelling.scoring import probabilities_of

# Gaussian priors, which decide where few examples were held out. Weights are of unit-spread scores.
_USUAL_TOTAL, _WEIGHT_PRECISION, _OFFSET_PRECISION = 1.5, 0.5, 20.0
_LEAST_WEIGHT = 1e-3  # so that the scores still order the classes


class Blend(NamedTuple):
    weights: Floats  # of the models
    offsets: Floats  # of the classes

    def logits(self, scores: Floats) -> Floats:
        return np.asarray(np.einsum("m,mec->ec", self.weights, scores) + self.offsets)


def spreads_of(scores: Floats) -> Floats:
    """Return how far each model's scores lie from an example's mean."""
    return np.asarray(np.sqrt(scores.var(axis=2).mean(axis=1, dtype=np.float64)) + 1e-6)


def fit_blend(scores: Floats, classes: Ints, spreads: Floats) -> Blend:
    """`scores` is indexed by model, example and class. There may be no example."""
    models, examples, count = scores.shape
    scores = (scores - scores.mean(axis=2, keepdims=True)) / spreads[:, None, None]
    # As in Platt's scaling, a run of right answers does not make the next one certain.
    doubt = 1 / (examples + 2)
    targets = np.full((examples, count), doubt / (count - 1))
    targets[np.arange(examples), classes] = 1 - doubt
    usual = np.append(np.full(models, _USUAL_TOTAL / models), np.zeros(count))
    precisions = np.repeat([_WEIGHT_PRECISION, _OFFSET_PRECISION], [models, count])

    def loss(point: Floats) -> tuple[float, Floats]:
        chances = probabilities_of(Blend(point[:models], point[models:]).logits(scores))
        errors, pulls = chances - targets, precisions * (point - usual)
        slopes = np.append(np.einsum("mec,ec->m", scores, errors), errors.sum(axis=0))
        surprise = -(targets * np.log(chances + 1e-300)).sum()
        return surprise + pulls @ (point - usual) / 2, slopes + pulls

    bounds = [(_LEAST_WEIGHT, None)] * models + [(None, None)] * count
    best = minimize(loss, usual, jac=True, bounds=bounds, method="L-BFGS-B").x
    return Blend(best[:models] / spreads, best[models:])
