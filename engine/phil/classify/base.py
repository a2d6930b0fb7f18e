"""What the classifiers share: scikit-learn's conventions, the prior of a class, and Bayes' rule."""

from abc import ABC, abstractmethod
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from phil.arrays import Floats, Ints
from phil.errors import InputError, check_whole

Matrix = Any  # a NumPy array or a SciPy matrix, with a row for each sample
Seed = int | np.random.RandomState | None

_READ_AS = {"accept_sparse": "csr", "dtype": (np.float64, np.float32)}


class HiddenLayerClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    n_hidden: int
    max_iter: int
    tol: float
    random_state: Seed

    def fit(self, X: Matrix, y: ArrayLike) -> Self:
        check_whole("n_hidden", self.n_hidden, least=1)
        check_whole("max_iter", self.max_iter, least=1)
        check_between("tol", self.tol, 0, np.inf)
        X, y = validate_data(self, X, y, **_READ_AS)
        check_classification_targets(y)
        self.classes_, classes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        self.class_log_prior_ = np.log(sizes / sizes.sum())
        self._fit(self._prepared(X), classes, check_random_state(self.random_state))
        return self

    def predict_joint_log_proba(self, X: Matrix) -> Floats:
        """Return log P(class, features) for each sample and class."""
        check_is_fitted(self)
        X = self._prepared(validate_data(self, X, reset=False, **_READ_AS))
        return np.asarray(self._log_likelihoods(X) + self.class_log_prior_)

    def predict_log_proba(self, X: Matrix) -> Floats:
        return np.asarray(log_softmax(self.predict_joint_log_proba(X), axis=1))

    def predict_proba(self, X: Matrix) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Matrix) -> NDArray[Any]:
        best = self.predict_joint_log_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _prepared(self, X: Matrix) -> Matrix:
        return X

    @abstractmethod
    def _fit(self, X: Matrix, classes: Ints, rng: np.random.RandomState) -> None: ...

    @abstractmethod
    def _log_likelihoods(self, X: Matrix) -> Floats:
        """Return log P(features | class) for each sample and class."""


def check_between(name: str, value: object, least: float, most: float) -> None:
    """Allow the numbers above the least, up to the most."""
    if not (isinstance(value, Real) and least < float(value) <= most):
        bound = f" and at most {most}" if most < np.inf else ""
        raise InputError(f"{name} must be a number above {least}{bound}, not {value!r}")
