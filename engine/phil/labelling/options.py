"""The choices that `classify` offers. The command line imports this before any array library."""

from enum import StrEnum

from phil.errors import InputError

DEFAULT_NAME = "default"


class Kind(StrEnum):
    BLEND = "blend"
    SVM = "svm"
    SUM_OF_PRODUCTS = "sum-of-products"
    PRODUCT_OF_SUMS = "product-of-sums"
    NAIVE_BAYES = "naive-bayes"


def kind_named(model: str) -> Kind:
    if model not in list(Kind):
        raise InputError(f"model must be one of {', '.join(Kind)}, not {model!r}")
    return Kind(model)
