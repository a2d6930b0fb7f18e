"""Classifiers for counts and weights, such as those of words."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_softmax, logsumexp
from sklearn.preprocessing import normalize
from sklearn.utils import Tags
from sklearn.utils.validation import check_non_negative

from phil.arrays import Floats, Ints
from phil.classify.base import HiddenLayerClassifier, Matrix, Seed, check_between
from phil.classify.correcting import correction_for
from phil.classify.mixtures import EMPTY, first_shares, fit_mixture

# These were chosen on the labelled sets, with tf-idf.
_PER_NOVELTY, _MOST_SMOOTHING = 2.0, 0.4
_FROM_CLASS = 0.75  # times the smoothing: the share of a unit's own part that is its class's


class _Multinomial(HiddenLayerClassifier):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # on blobs, since only proportions are seen
        return tags

    def _prepared(self, X: Matrix) -> Matrix:
        check_non_negative(X, type(self).__name__)
        return X


class MultinomialProductOfSums(_Multinomial):
    """P(c) Π_f (Σ_h P(f|h) P(h|c))^x_f, in which each occurrence of a feature picks a unit.

    One step of EM makes the sum equal to the class's own frequencies, so this predicts as naive
    Bayes does, with `alpha` added to each count.
    """

    def __init__(
        self,
        n_hidden: int = 3,
        *,
        alpha: float = 1.0,
        max_iter: int = 10,
        tol: float = 1e-3,
        random_state: Seed = 0,
    ) -> None:
        self.n_hidden, self.alpha = n_hidden, alpha
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def _fit(self, X: Matrix, classes: Ints, rng: np.random.RandomState) -> None:
        check_between("alpha", self.alpha, 0, np.inf)
        fitted = [self._factor(each + self.alpha, rng) for each in _class_totals(X, classes)]
        self.feature_log_prob_, self.hidden_log_prob_, steps = map(
            np.array, zip(*fitted, strict=True)
        )
        self.n_iter_ = int(steps.max())
        self.coef_ = logsumexp(self.feature_log_prob_ + self.hidden_log_prob_[:, :, None], axis=1)

    def _factor(self, counts: Floats, rng: np.random.RandomState) -> tuple[Floats, Floats, int]:
        def maximise(shares: Floats) -> Floats:
            return np.asarray(np.log(shares / shares.sum(axis=0)).T)

        shares = rng.dirichlet(np.ones(self.n_hidden), len(counts))
        return fit_mixture(shares, maximise, np.transpose, self.max_iter, self.tol, counts)

    def _log_likelihoods(self, X: Matrix) -> Floats:
        return np.asarray(X @ self.coef_.T)


class MultinomialSumOfProducts(_Multinomial):
    """P(c) Σ_h P(h|c) Π_f P(f|h)^x_f, in which each sample picks one of its class's units.

    `smoothing` is the share of a unit's probability that goes to the features of all classes. By
    default it grows with how often a sample has a feature that is new to its class. If
    `discriminative`, EM is followed by a correction that tells the classes further apart.
    """

    def __init__(
        self,
        n_hidden: int = 3,
        *,
        smoothing: float | None = None,
        discriminative: bool = True,
        max_iter: int = 20,
        tol: float = 1e-2,
        random_state: Seed = 0,
    ) -> None:
        self.n_hidden, self.smoothing, self.discriminative = n_hidden, smoothing, discriminative
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def _fit(self, X: Matrix, classes: Ints, rng: np.random.RandomState) -> None:
        if self.smoothing is not None:
            check_between("smoothing", self.smoothing, 0, 1)
        X = csr_array(X)
        totals = _class_totals(X, classes)
        seen = np.count_nonzero(totals)
        novelty = (seen + 1) / (seen + 1 + X.count_nonzero())  # as Witten and Bell estimate it
        self.smoothing_ = self.smoothing or min(_PER_NOVELTY * novelty, _MOST_SMOOTHING)
        background = _proportions(np.sqrt(totals.sum(axis=0)))
        fitted = [self._mix(X[classes == c], background, rng) for c in range(len(totals))]
        self.feature_log_prob_, self.hidden_log_prob_, steps = map(
            np.array, zip(*fitted, strict=True)
        )
        self.n_iter_, self.correction_ = int(steps.max()), np.zeros_like(totals)
        # Weights such as tf-idf are far below a count, so the whole prior would outweigh them.
        weight = min(X.sum() / max(X.count_nonzero(), 1), 1) or 1
        self.class_log_prior_ = log_softmax(weight * self.class_log_prior_)
        if self.discriminative:
            scores = self._log_likelihoods(X) + self.class_log_prior_
            self.correction_ = correction_for(X, classes, scores, rng)

    def _mix(
        self, X: Matrix, background: Floats, rng: np.random.RandomState
    ) -> tuple[Floats, Floats, int]:
        used = np.union1d(X.indices, [0])  # a class has few of the features, so the rest wait
        X, own, lean = X[:, used], 1 - self.smoothing_, _FROM_CLASS * self.smoothing_
        shared = self.smoothing_ * background[used] + own * lean * _proportions(X.sum(axis=0))

        def maximise(shares: Floats) -> Floats:
            return np.asarray(np.log(shared + own * (1 - lean) * _proportions((X.T @ shares).T)))

        shares = first_shares(normalize(X), self.n_hidden, rng)
        units, log_weights, steps = fit_mixture(
            shares, maximise, lambda units: X @ units.T, self.max_iter, self.tol
        )
        whole = np.tile(np.log(self.smoothing_ * background), (self.n_hidden, 1))
        whole[:, used] = units
        return whole, log_weights, steps

    def _log_likelihoods(self, X: Matrix) -> Floats:
        pairs = zip(self.feature_log_prob_, self.hidden_log_prob_, strict=True)
        sums = [logsumexp(X @ units.T + log_weights, axis=1) for units, log_weights in pairs]
        return np.asarray(np.column_stack(sums) + X @ self.correction_.T)


def _class_totals(X: Matrix, classes: Ints) -> Floats:
    members = csr_array((np.ones(len(classes)), (classes, np.arange(len(classes)))))
    return np.asarray((members @ csr_array(X)).toarray())


def _proportions(counts: Floats) -> Floats:
    """Scale the last axis to a sum of 1, with no entry at 0."""
    counts = counts + (EMPTY * counts.max() or 1)
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))
