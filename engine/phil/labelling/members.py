"""The models that are fitted to features. A kind of classifier blends one or more of them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from phil.arrays import Ints, Rows, rows_from
from phil.labelling.features import Blocks
from phil.labelling.margins import fit_margins
from phil.labelling.options import Kind
from phil.labelling.scoring import Scorer

_HIDDEN = 3
_COMPLEMENT_ALPHA, _ALPHA = 0.2, 0.02  # added to the sums of tf-idf weights


class Member(NamedTuple):
    scales: Blocks[float]
    learner: Callable[[Rows, int, Ints, int], Scorer]  # given rows, their width, classes and a seed
    units: int = 1

    def fit(self, blocks: Blocks[Rows], starts: Ints, classes: Ints, seed: int) -> Scorer:
        scaled = [
            _matrix(rows, width) * np.float32(scale)
            if scale
            else csr_array((rows.height, width), dtype=np.float32)
            for rows, width, scale in zip(blocks, np.diff(starts), self.scales, strict=True)
        ]
        whole = hstack(scaled, "csr")
        rows = Rows(whole.indptr.astype(np.int64), whole.indices.astype(np.uint32), whole.data)
        weights, biases = self.learner(rows, int(starts[-1]), classes, seed)
        scales = np.repeat(np.array(self.scales, np.float32), np.diff(starts))[:, None]
        return Scorer(np.multiply(weights, scales, dtype=np.float32, order="C"), biases)


def _svm(cost: float, rows: Rows, width: int, classes: Ints, seed: int) -> Scorer:
    weights, biases = fit_margins(rows, width, classes, cost, np.random.default_rng(seed))
    return Scorer(weights, biases[:, None])


def _complement_bayes(rows: Rows, width: int, classes: Ints, seed: int) -> Scorer:
    """A feature speaks for a class by its rarity in the others (Rennie and others, 2003)."""
    own = (_matrix(rows, width).T @ _matrix(_one_hot(classes), classes.max() + 1)).toarray()
    totals = own.sum(axis=1, keepdims=True)
    others = totals - own + np.float32(_COMPLEMENT_ALPHA)
    weights = np.log(others.sum(axis=0, dtype=np.float64).astype(np.float32) / others)
    weights = (weights - weights.mean(axis=1, keepdims=True)) * (totals > 0)
    return Scorer(weights, np.zeros((own.shape[1], 1), np.float32))


def _product_of_sums(rows: Rows, width: int, classes: Ints, seed: int) -> Scorer:
    from phil.classify import MultinomialProductOfSums

    model = MultinomialProductOfSums(alpha=_ALPHA, random_state=seed % 2**32)
    model.fit(_matrix(rows, width), classes)
    return Scorer(model.coef_.T, model.class_log_prior_[:, None].astype(np.float32))


def _sum_of_products(rows: Rows, width: int, classes: Ints, seed: int) -> Scorer:
    from phil.classify import MultinomialSumOfProducts

    model = MultinomialSumOfProducts(_HIDDEN, random_state=seed % 2**32)
    model.fit(_matrix(rows, width), classes)
    weights = model.feature_log_prob_ + model.correction_[:, None]
    biases = model.hidden_log_prob_ + model.class_log_prior_[:, None]
    return Scorer(weights.reshape(-1, width).T, biases.astype(np.float32))


def _matrix(rows: Rows, width: int) -> Any:
    """Copy the values, since SciPy sorts a row's entries in place."""
    arrays = rows.values.copy(), rows.columns.astype(np.int32), rows.starts.astype(np.int32)
    return csr_array(arrays, (rows.height, width))


def _one_hot(classes: Ints) -> Rows:
    return rows_from(np.arange(len(classes)), classes, np.ones(len(classes)), len(classes))


# The scales and costs were chosen on the labelled sets. The second machine leans on concepts,
# which is best where examples are few.
_ALL = Blocks(words=1.0, pairs=0.6, concepts=0.4, axes=0.0)
_ON_WORDS = Member(_ALL, partial(_svm, 0.5))
_ON_CONCEPTS = Member(Blocks(words=0.5, pairs=0.0, concepts=0.3, axes=1.0), partial(_svm, 0.2))
MEMBERS = {
    Kind.BLEND: [_ON_WORDS, _ON_CONCEPTS, Member(_ALL._replace(concepts=0.0), _complement_bayes)],
    Kind.SVM: [_ON_WORDS],
    Kind.SUM_OF_PRODUCTS: [Member(_ALL, _sum_of_products, _HIDDEN)],
    Kind.PRODUCT_OF_SUMS: [Member(_ALL, _product_of_sums)],
    Kind.NAIVE_BAYES: [Member(_ALL, _product_of_sums)],
}
