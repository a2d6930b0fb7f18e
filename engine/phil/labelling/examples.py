"""Labelled records as texts and classes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any
from unicodedata import normalize

import numpy as np

from phil.arrays import Ints
from phil.documents import UNSTORABLE, as_records
from phil.errors import InputError
from phil.labelling.fields import Record, check_fields, key_of, read_fields, text_fields_of
from phil.labelling.reports import Label
from phil.readers.columns import listed

MAX_CLASSES, MAX_EXAMPLES_BY_CLASSES = 10_000, 500_000_000


@dataclass(frozen=True)
class Examples:
    texts: list[tuple[str, str]]
    classes: Ints
    labels: list[Label]  # of the classes, commonest first
    text_fields: tuple[str, ...]
    fields_named: bool
    unlabelled: int
    multilabelled: int
    textless: int

    def firsts(self) -> Ints:
        """Return, for each example, the first that has its text."""
        seen: dict[tuple[str, str], int] = {}
        return np.array([seen.setdefault(text, at) for at, text in enumerate(self.texts)])


def examples_of(records: Iterable[Record], field: str, text_fields: Sequence[str]) -> Examples:
    labelled, given, names, left_out = [], [], dict[str, None](), Counter[bool]()
    for number, record in enumerate(as_records(records, "example"), 1):
        if not isinstance(record, Mapping):
            kind = type(record).__name__
            raise InputError(f"example {number} must be a record with a label, not a {kind}")
        if len(labels := labels_in(record, field)) == 1:
            labelled.append(record)
            given += labels
        else:
            left_out[bool(labels)] += 1
            names |= dict.fromkeys(map(str, record)) if not labelled else {}
    if not labelled:
        raise InputError(_why_none(field, list(names), left_out[True]))
    fields = check_fields(text_fields, labelled, field) or text_fields_of(labelled, field)
    texts = [read_fields(record, fields) for record in labelled]
    kept = [at for at, (title, text) in enumerate(texts) if title.strip() or text.strip()]
    classes, labels = _classes_of([given[at] for at in kept], field)
    counts = left_out[False], left_out[True], len(texts) - len(kept)
    return Examples([texts[at] for at in kept], classes, labels, fields, bool(text_fields), *counts)


def labels_in(record: Record, field: str) -> list[Label]:
    key = key_of(field, record)
    value = None if key is None else record[key]
    value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    values = value if isinstance(value, list | tuple) else [value]
    return list(dict.fromkeys(label for each in values if (label := _label(each, field)) != ""))


def _label(value: Any, field: str) -> Label:
    """Return "" for none. A table with gaps turns whole numbers into floats, and gaps into NaN."""
    if isinstance(value, str):
        return normalize("NFC", UNSTORABLE.sub(" ", value)).strip()
    if isinstance(value, float):
        return (int(value) if value.is_integer() else value) if isfinite(value) else ""
    if isinstance(value, int):
        return value
    if value is None or str(value) == "<NA>":  # pandas' gap
        return ""
    raise InputError(f'a label in "{field}" must be a string or a number, not {value!r:.60}')


def _classes_of(given: list[Label], field: str) -> tuple[Ints, list[Label]]:
    """Labels that were only typed differently are one class, in its commonest spelling."""
    typed = (" ".join(normalize("NFKC", str(label)).split()) for label in given)
    folded = [label.casefold().removesuffix(".") for label in typed]
    sizes, spelling = Counter(folded), dict[str, Label]()
    for (key, label), _ in Counter(zip(folded, given, strict=True)).most_common():
        spelling.setdefault(key, label)
    if len(sizes) < 2:
        cause = f"every example has the label {given[0]!r:.60}" if given else "no example has text"
        raise InputError(f"{cause}; a classifier needs examples of two classes or more")
    if len(sizes) > MAX_CLASSES or len(sizes) * len(given) > MAX_EXAMPLES_BY_CLASSES:
        raise InputError(
            f'"{field}" has {len(sizes):,} labels in {len(given):,} examples, and the most are '
            f"{MAX_CLASSES:,}, or {MAX_EXAMPLES_BY_CLASSES:,} when multiplied; "
            "check the field, or give fewer examples"
        )
    order = sorted(sizes, key=lambda key: (-sizes[key], key))
    place = {key: at for at, key in enumerate(order)}
    return np.array([place[key] for key in folded]), [spelling[key] for key in order]


def _why_none(field: str, names: list[str], multilabelled: int) -> str:
    if multilabelled:
        return f'every labelled example has several labels in "{field}"; give each just one'
    if not names:
        return "there are no examples; give a file of labelled texts, or index some"
    return (
        f'no example has a label in "{field}" (their fields: {listed(names)}); check --label-field'
    )
