"""Classifiers to and from the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile

import msgspec

from phil.errors import InputError, StoreError
from phil.labelling.classifier import Classifier, Parameters
from phil.labelling.reports import Report
from phil.readers.columns import listed
from phil.store.classifiers import load_about, load_content, save_classifier, tokens_of
from phil.store.ledger import Ledger
from phil.text.analyzer import analyzer_for


class _DamagedError(StoreError):
    pass


def save(ledger: Ledger, classifier: Classifier) -> None:
    about = msgspec.json.encode(classifier.report).decode()
    save_classifier(ledger, classifier.report.name, about, classifier.parameters.to_bytes())


def load(ledger: Ledger, name: str) -> Classifier:
    with _whole(name):
        parameters = Parameters.from_bytes(load_content(ledger, name))
    return Classifier(analyzer_for(ledger.language), load_report(ledger, name), parameters)


def load_report(ledger: Ledger, name: str) -> Report:
    with _whole(name):
        return msgspec.json.decode(load_about(ledger, name), type=Report)


def token_of(ledger: Ledger, name: str) -> str:
    if name not in (tokens := tokens_of(ledger)):
        raise InputError(
            f'there is no classifier "{name}" (the collection has {listed(tokens)}); '
            "check --name, or make one with `phil classify train`"
        )
    return tokens[name]


def damaged_classifiers(ledger: Ledger) -> Iterator[str]:
    for name in tokens_of(ledger):
        try:
            load(ledger, name)
        except _DamagedError:
            yield f"the classifier {name!r} cannot be read"


@contextmanager
def _whole(name: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, EOFError, NotImplementedError, OSError, RuntimeError, ValueError):
        raise _DamagedError(f'the classifier "{name}" is damaged; train it again') from None
