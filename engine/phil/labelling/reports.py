"""What is known of a classifier besides its weights."""

import numpy as np
from msgspec import Struct

from phil.arrays import Ints

Label = str | int | float | bool


class ClassResult(Struct, frozen=True):
    """Figures are cross-validated, and None where there is nothing to measure."""

    label: Label
    examples: int
    precision: float | None
    recall: float | None
    f1: float | None


class Report(Struct, frozen=True):
    name: str
    model: str
    label_field: str
    text_fields: list[str]  # what it reads of a record
    fields_named: bool  # if not, Phil chose them
    examples: int
    unlabelled: int  # rows that were left out, as are the next two
    multilabelled: int
    textless: int
    concepts: int
    own_network: bool  # if not, they are the collection's
    tested: int  # the examples that were held out in turn
    accuracy: float | None
    classes: list[ClassResult]


def results_of(
    labels: list[Label], classes: Ints, guesses: Ints
) -> tuple[int, float | None, list[ClassResult]]:
    """Return the number tested, the accuracy and each class's results. A guess below 0 is none."""
    tested, right = guesses >= 0, guesses == classes
    counted = (classes, classes[tested], guesses[tested], classes[right])
    columns = (np.bincount(each, minlength=len(labels)).tolist() for each in counted)
    results = [
        ClassResult(
            label,
            size,
            _share(hits, said),
            _share(hits, held),
            _share(2 * hits, held and held + said),
        )
        for label, size, held, said, hits in zip(labels, *columns, strict=True)
    ]
    return int(tested.sum()), _share(int(right.sum()), int(tested.sum())), results


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
