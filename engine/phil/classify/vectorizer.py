"""Texts as concept vectors, for scikit-learn's pipelines."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from phil.arrays import Rows, no_rows, stack
from phil.classify.base import Matrix, Seed
from phil.documents import Text, as_records, title_and_text
from phil.errors import InputError
from phil.index.learning import check_concepts, model_from
from phil.index.model import Model
from phil.kernels import in_batches, in_parallel
from phil.text.analyzer import Analyzer, analyzer_for
from phil.text.languages import DEFAULT_LANGUAGE, language_named

_NO_CONCEPTS = "the texts have no concepts; give a few dozen that share words"


class ConceptVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """Turns strings or records into sparse rows of unit length, with a column for each concept.

    `fit` learns at most `n_concepts` from the texts and needs no labels. Given a `network`, as by
    `Collection.vectorizer`, it keeps that one.
    """

    def __init__(
        self,
        n_concepts: int | None = None,
        *,
        language: str = DEFAULT_LANGUAGE,
        network: Model | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.n_concepts, self.language = n_concepts, language
        self.network, self.random_state = network, random_state

    def fit(self, X: Iterable[Text], y: object = None) -> Self:
        concepts = (
            int(self.n_concepts) if isinstance(self.n_concepts, np.integer) else self.n_concepts
        )
        check_concepts(concepts)
        network = self.network
        if network is not None and concepts is not None:
            raise InputError("a given network has its own concepts; leave out n_concepts")
        if network is None:
            tokens = self._analyzer().split(text for pair in _pairs(X) for text in pair)
            if not len(tokens.words):
                raise InputError(_NO_CONCEPTS)
            seed = check_random_state(self.random_state).randint(2**31)
            network = model_from(self._analyzer(), tokens, concepts, seed)
        if not network.network.concepts:
            raise InputError(_NO_CONCEPTS)
        self.network_ = network
        return self

    def transform(self, X: Iterable[Text]) -> Matrix:
        check_is_fitted(self)
        batches = in_batches(_pairs(X), lambda pair: len(pair[0]) + len(pair[1]))
        rows = stack([no_rows(0), *in_parallel(self._vectors, batches)])
        return csr_matrix(
            rows[::-1], (rows.height, self.network_.network.concepts)
        ).sorted_indices()

    def fit_transform(self, X: Iterable[Text], y: object = None) -> Matrix:
        texts = list(as_records(X, "text"))  # they may be a generator
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        check_is_fitted(self)
        concepts = range(self.network_.network.concepts)
        return np.array([f"{each}: {self.network_.label(each)}" for each in concepts], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _analyzer(self) -> Analyzer:
        return analyzer_for(language_named(self.language))

    def _vectors(self, pairs: list[tuple[str, str]]) -> Rows:
        tokens = self._analyzer().split(text for pair in pairs for text in pair)
        terminals = self.network_.terminals_of(self._analyzer().keys(tokens.spellings()))
        return self.network_.vectors(terminals[tokens.words], tokens.starts)


def _pairs(texts: Iterable[Text]) -> Iterable[tuple[str, str]]:
    return map(title_and_text, as_records(texts, "text"))
