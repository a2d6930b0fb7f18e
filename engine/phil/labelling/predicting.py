"""Streams texts and records through a classifier."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from phil.documents import Document, Text, as_records, from_body
from phil.errors import InputError
from phil.kernels import in_batches, in_parallel
from phil.labelling.classifier import Classifier, Prediction
from phil.labelling.fields import Record, check_fields, id_of, read_fields, text_fields_of

Item = tuple[str, str, str]  # an id, a title and a text

_ITEM_BYTES = 100  # what a text costs besides its letters and its scores
_LOOKED_AT = 1_000  # records, to see whether they have the classifier's fields


def items_of(
    classifier: Classifier, texts: Iterable[Text], text_fields: Sequence[str], keyed: bool = False
) -> Iterator[Item]:
    """A text with no id is known by its place, counted from 1, unless ids are `keyed` on."""
    rest = map(_plain, as_records(texts, "text"))
    first = list(islice(rest, _LOOKED_AT))
    fields = _fields_for(
        classifier, [each for each in first if not isinstance(each, str)], text_fields
    )
    for number, given in enumerate(chain(first, rest), 1):
        try:
            key = None if isinstance(given, str) else id_of(given)
            if keyed and not key:
                raise InputError("it has no id, so no document can be given its label")
            title, text = ("", given) if isinstance(given, str) else read_fields(given, fields)
        except InputError as error:
            raise InputError(f"text {number}: {error}") from None
        yield key or str(number), title, text


def predict_all(
    classifier: Classifier, items: Iterable[Item], explain: bool = False
) -> Iterator[Prediction]:
    def predict(batch: list[Item]) -> list[Prediction]:
        parts = [part for item in batch for part in item[1:]]
        return classifier.predict([item[0] for item in batch], parts, explain)

    cost = _ITEM_BYTES + classifier.parameters.scorer.biases.size
    batches = in_batches(items, lambda item: len(item[1]) + len(item[2]) + cost)
    first = list(islice(batches, 2))
    each = in_parallel if first[1:] else map  # starting threads takes longer than a short text
    return chain.from_iterable(each(predict, chain(first, batches)))


def _plain(given: Text) -> str | Record:
    if isinstance(given, str | dict | Mapping):
        return given
    if not isinstance(given, Document):
        raise InputError(f"give strings or records to classify, not {given!r:.40}")
    return from_body(given.body)


def _fields_for(
    classifier: Classifier, records: list[Record], named: Sequence[str]
) -> tuple[str, ...]:
    report = classifier.report
    if named and records:
        return check_fields(named, records, report.label_field)
    fields = tuple(report.text_fields)
    if not records or any(any(read_fields(record, fields)) for record in records):
        return fields
    has_fields = any(name in record for record in records for name in fields)
    return fields if has_fields else text_fields_of(records, report.label_field)
