"""Bayesian classifiers with a hidden layer, and concepts as features, for scikit-learn."""

from phil.classify.gaussian import GaussianProductOfSums, GaussianSumOfProducts
from phil.classify.multinomial import MultinomialProductOfSums, MultinomialSumOfProducts
from phil.classify.vectorizer import ConceptVectorizer

__all__ = [
    "ConceptVectorizer",
    "GaussianProductOfSums",
    "GaussianSumOfProducts",
    "MultinomialProductOfSums",
    "MultinomialSumOfProducts",
]
