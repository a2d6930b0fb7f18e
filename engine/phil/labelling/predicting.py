"""Streams texts and records through a classifier."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from phil.documents import Document, Text, as_records, from_body
from phil.errors import InputError
from phil.kernels import in_parallel
from phil.labelling.classifier import Classifier, Prediction
from phil.labelling.fields import Record, check_fields, fields_like, id_of, read_fields

_BATCH_BYTES, _ITEM_BYTES = 2**20, 100  # the second is what a text costs besides its letters
_AT_ONCE = 64
_LOOKED_AT = 256  # records, to see whether they have the classifier's fields


class Batch(NamedTuple):
    ids: list[str]
    texts: list[str]  # a title and a text for each id


def batches_of(
    classifier: Classifier, texts: Iterable[Text], text_fields: Sequence[str], keyed: bool
) -> Iterator[Batch]:
    """A text with no id is known by its place, counted from 1, unless all must be `keyed`."""
    rest = iter(as_records(texts, "text"))
    first = list(islice(rest, _LOOKED_AT))
    records = [_record(each) for each in first if not isinstance(each, str)]
    fields = _fields_for(classifier, records, text_fields)
    cost = _ITEM_BYTES + classifier.parameters.scorer.biases.size
    rest, batch, size, number = chain(first, rest), Batch([], []), 0, 1
    while some := list(islice(rest, _AT_ONCE)):
        numbers = range(number, number := number + len(some))
        ids, parts = _read_all(some, numbers, fields, keyed)
        batch.ids.extend(ids)
        batch.texts.extend(parts)
        if (size := size + sum(map(len, parts)) + cost * len(ids)) >= _BATCH_BYTES:
            yield batch
            batch, size = Batch([], []), 0
    if batch.ids:
        yield batch


def predict_all(
    classifier: Classifier, batches: Iterator[Batch], explain: bool
) -> Iterator[Prediction]:
    first = list(islice(batches, 2))
    each = in_parallel if first[1:] else map  # starting threads takes longer than a short text
    made = each(
        lambda batch: classifier.predict(batch.ids, batch.texts, explain), chain(first, batches)
    )
    return chain.from_iterable(made)


def _record(given: Record | Document) -> Record:
    if isinstance(given, Document):
        return from_body(given.body)
    if not isinstance(given, dict | Mapping):
        raise InputError(f"give strings or records to classify, not {given!r:.40}")
    return given


def _read_all(texts: list[Any], numbers: range, fields: tuple[str, ...], keyed: bool) -> Batch:
    ids, parts = list(map(str, numbers)), [""] * (2 * len(texts))
    parts[1::2] = texts
    if not keyed and set(map(type, texts)) == {str}:
        return Batch(ids, parts)
    for at, given in enumerate(texts):
        try:
            key = None
            if not isinstance(given, str):
                record = _record(given)
                key, parts[2 * at : 2 * at + 2] = id_of(record), read_fields(record, fields)
            if keyed and not key:
                raise InputError("it has no id, so no document can be given its label")
        except InputError as error:
            raise InputError(f"text {ids[at]}: {error}") from None
        ids[at] = key or ids[at]
    return Batch(ids, parts)


def _fields_for(
    classifier: Classifier, records: list[Record], named: Sequence[str]
) -> tuple[str, ...]:
    report = classifier.report
    if named and records:
        return check_fields(named, records, report.label_field)
    if not any(record.keys() - {"id", "_id"} for record in records):
        return tuple(report.text_fields)
    return fields_like(report.text_fields, report.fields_named, records, report.label_field)
