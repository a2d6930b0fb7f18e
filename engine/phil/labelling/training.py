"""From labelled records to a classifier, with what the collection's other texts teach."""

import numpy as np

from phil.documents import from_body
from phil.errors import InputError
from phil.index.learning import SAMPLE_TEXTS, model_from, sample_size
from phil.index.model import Model
from phil.index.snapshot import Snapshot
from phil.kernels import in_batches, in_parallel
from phil.labelling.classifier import Classifier, Parameters
from phil.labelling.concepts import Concepts
from phil.labelling.examples import Examples
from phil.labelling.fields import Record, key_of, read_fields
from phil.labelling.fitting import fit
from phil.labelling.folds import folds_of
from phil.labelling.keys import Keyed, Spellings, tokens_in
from phil.labelling.members import MEMBERS
from phil.labelling.options import Kind
from phil.labelling.reports import Report, results_of
from phil.labelling.vocabulary import Counted
from phil.progress import Progress
from phil.text.analyzer import Analyzer, Tokens, join_tokens


def train(
    name: str,
    kind: Kind,
    examples: Examples,
    label_field: str,
    analyzer: Analyzer,
    snapshot: Snapshot | None,
    seed: int,
    progress: Progress,
) -> Classifier:
    rng, members, classes = np.random.default_rng(seed), MEMBERS[kind], examples.classes
    records = _sample_of(snapshot) if snapshot else []
    known = set(examples.texts)
    texts = (read_fields(record, examples.text_fields) for record in records)
    labelled = _split(examples.texts)
    if not len(labelled.words):
        raise InputError("the examples' texts have no words; check --text-field")
    unlabelled = _split([text for text in texts if any(text) and text not in known])
    everything = join_tokens([labelled, unlabelled])
    shared = _usable_model(snapshot, records, label_field, len(classes))
    model = shared or model_from(analyzer, everything, None, seed, progress)
    spellings = Spellings.of(keyed := Keyed.of(analyzer, labelled))
    concepts = Concepts.of(model, Keyed.of(analyzer, everything, spellings), rng)
    units = len(examples.labels) * max(member.units for member in members)
    counted = Counted.of(keyed, Keyed.of(analyzer, unlabelled, spellings), concepts, units)
    fitted = fit(
        counted, classes, folds_of(classes, examples.firsts(), rng), members, seed, progress
    )
    report = Report(
        name,
        str(kind),
        label_field,
        list(examples.text_fields),
        examples.fields_named,
        len(classes),
        examples.unlabelled,
        examples.multilabelled,
        examples.textless,
        model.network.concepts,
        shared is None,
        *results_of(examples.labels, classes, fitted.guesses),
    )
    return Classifier(analyzer, report, Parameters(spellings, *fitted[:4]))


def _sample_of(snapshot: Snapshot) -> list[Record]:
    positions = snapshot.by_id()[: sample_size(snapshot.mean_length, SAMPLE_TEXTS)]
    places = map(snapshot.locate, positions.tolist())
    return [from_body(segment.body(document)) for segment, document in places]


def _usable_model(
    snapshot: Snapshot | None, records: list[Record], label_field: str, examples: int
) -> Model | None:
    """Return the collection's network, unless a new one would be better.

    Fields are indexed, so one that has read the labels would make cross-validation too hopeful.
    """
    if not snapshot or snapshot.documents < examples:
        return None
    return None if any(key_of(label_field, record) for record in records) else snapshot.model


def _split(texts: list[tuple[str, str]]) -> Tokens:
    def split(batch: list[tuple[str, str]]) -> Tokens:
        return tokens_in(text for pair in batch for text in pair)

    batches = in_batches(texts, lambda pair: len(pair[0]) + len(pair[1]))
    return join_tokens([*in_parallel(split, batches)] or [split([])])
