"""The front door to a collection's classifiers: one method for each `classify` command."""

import builtins
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypedDict, Unpack, overload

from phil.documents import Document, Text
from phil.errors import NoStoreError, check_name, check_whole
from phil.index.snapshot import Snapshot
from phil.labelling import shelf
from phil.labelling.classifier import Classifier, Prediction
from phil.labelling.fields import Record
from phil.labelling.options import DEFAULT_NAME, Kind, kind_named
from phil.labelling.predicting import batches_of, predict_all
from phil.labelling.reports import Report
from phil.store.classifiers import remove_classifier, tokens_of
from phil.store.failures import retried
from phil.text.analyzer import analyzer_for
from phil.text.languages import DEFAULT_LANGUAGE, language_named
from phil.upkeep.keeper import Keeper


class _Options(TypedDict, total=False):
    name: str
    text_fields: Sequence[str]
    explain: bool
    write: str | None
    min_probability: float
    overwrite: bool


class Classifiers:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._tokens = keeper.follow(lambda ledger, *_: tokens_of(ledger))
        self._held: dict[str, tuple[str, Classifier]] = {}

    def train(
        self,
        examples: Iterable[Record] | None = None,
        *,
        label_field: str,
        name: str = DEFAULT_NAME,
        model: str = Kind.BLEND,
        text_fields: Sequence[str] = (),
        language: str | None = None,
        seed: int = 0,
    ) -> Report:
        """Learn from labelled records, or else from the collection's, and store the classifier."""
        from phil.labelling.examples import examples_of
        from phil.labelling.training import train

        check_name("a classifier's name", name)
        check_name("the label's field", label_field)
        check_whole("the seed", seed)
        kind, language = kind_named(model), language and language_named(language)
        records = self._keeper.records() if examples is None else examples
        found = examples_of(records, label_field, _listed(text_fields))
        snapshot = self._snapshot(language)
        analyzer = snapshot.analyzer if snapshot else analyzer_for(language or DEFAULT_LANGUAGE)
        progress = self._keeper.progress
        classifier = train(name, kind, found, label_field, analyzer, snapshot, seed, progress)
        with self._keeper.locked(create=True, language=analyzer.language) as ledger:
            shelf.save(ledger, classifier)
        return classifier.report

    @overload
    def predict(self, texts: Text, **options: Unpack[_Options]) -> Prediction: ...  # type: ignore[overload-overlap]
    @overload
    def predict(
        self, texts: Iterable[Text] | None = None, **options: Unpack[_Options]
    ) -> builtins.list[Prediction]: ...
    def predict(
        self, texts: Text | Iterable[Text] | None = None, **options: Unpack[_Options]
    ) -> Prediction | builtins.list[Prediction]:
        """Label a string or a record, several, or else the collection's documents."""
        if isinstance(texts, str | Mapping | Document):
            return next(self.predict_each([texts], **options))
        return list(self.predict_each(texts, **options))

    def predict_each(
        self,
        texts: Iterable[Text] | None = None,
        *,
        name: str = DEFAULT_NAME,
        text_fields: Sequence[str] = (),
        explain: bool = False,
        write: str | None = None,
        min_probability: float = 0.0,
        overwrite: bool = False,
    ) -> Iterator[Prediction]:
        """Yield what `predict` returns, without holding it all.

        `write` names a field, in which the documents with the texts' ids get each label that has
        `min_probability`. A document that has a value there keeps it, unless `overwrite`.
        """
        classifier = self._classifier(name)
        given = self._keeper.records() if texts is None else texts
        batches = batches_of(classifier, given, _listed(text_fields), keyed=write is not None)
        if write is None:
            return predict_all(classifier, batches, explain)
        from phil.labelling.writing import Writing

        writing = Writing(write, min_probability, overwrite, must_exist=texts is not None)
        return iter(writing.run(self._keeper, predict_all(classifier, batches, explain)))

    @retried
    def list(self) -> builtins.list[Report]:
        with self._keeper.reading() as ledger:
            return [shelf.load_report(ledger, name) for name in tokens_of(ledger)]

    def delete(self, name: str) -> None:
        with self._keeper.locked() as ledger:
            shelf.token_of(ledger, name)
            remove_classifier(ledger, name)
        self._held.pop(name, None)

    @retried
    def _classifier(self, name: str) -> Classifier:
        held = self._held.get(name)
        if not held or held[0] != self._tokens.get().get(name):
            with self._keeper.reading() as ledger:
                held = self._held[name] = shelf.token_of(ledger, name), shelf.load(ledger, name)
        return held[1]

    def _snapshot(self, language: str | None) -> Snapshot | None:
        try:
            with self._keeper.reading(language):
                pass  # so that a wrong language is refused before the work
            return self._keeper.state().snapshot
        except NoStoreError:
            return None


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
