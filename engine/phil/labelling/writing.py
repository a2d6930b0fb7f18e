"""Writes predicted labels into the collection's documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Real

from phil.documents import OWN_KEYS, Document, to_document
from phil.errors import InputError, check_name
from phil.kernels import in_batches
from phil.labelling.classifier import Prediction
from phil.labelling.fields import key_of
from phil.store.database import in_chunks
from phil.store.ledger import Ledger
from phil.upkeep.keeper import Keeper

_AT_ONCE = 1_000
_LOOKED_AT = 10_000  # documents, for the letter case in which they have the field


@dataclass(frozen=True)
class Writing:
    name: str  # of the field
    min_probability: float
    overwrite: bool
    must_exist: bool  # if not, a document that was deleted meanwhile is passed over

    def __post_init__(self) -> None:
        check_name("a field's name", self.name)
        if self.name.strip().casefold() in (*OWN_KEYS, "_id"):
            raise InputError(f'"{self.name}" is not a field; write to one such as "label"')
        if not (isinstance(self.min_probability, Real) and 0 <= self.min_probability <= 1):
            raise InputError(f"min_probability must be from 0 to 1, not {self.min_probability!r}")

    def run(self, keeper: Keeper, predictions: Iterable[Prediction]) -> list[Prediction]:
        """Predict first, and then write all or none, into the documents as they are by then."""
        made = list(predictions)
        with keeper.writing() as write, keeper.reading() as ledger:
            write.put(in_batches(self._labelled(ledger, made), lambda document: len(document.body)))
        return made

    def _labelled(self, ledger: Ledger, predictions: list[Prediction]) -> Iterator[Document]:
        records = (
            stored.record() for stored in islice(ledger.scan(1, ledger.head()[1]), _LOOKED_AT)
        )
        spelled = next(filter(None, (key_of(self.name, each) for each in records)), self.name)
        for some in in_chunks(predictions, _AT_ONCE):
            stored = ledger.find([each.id for each in some])
            for each in some:
                each.written = False
                if each.id in stored:
                    yield from self._given(stored[each.id].record(), spelled, each)
                elif self.must_exist:
                    raise InputError(
                        f"no document has the id {each.id!r}, so no label was written; "
                        "index the texts first"
                    )

    def _given(
        self, record: dict[str, object], spelled: str, prediction: Prediction
    ) -> Iterator[Document]:
        name = key_of(self.name, record) or spelled
        held = record.get(name)
        is_free = held in (None, []) or (isinstance(held, str) and not held.strip())
        is_sure = prediction.probability >= self.min_probability
        if (is_free or self.overwrite) and is_sure and not prediction.unknown:
            prediction.written = True
            yield to_document(record | {name: prediction.label}, source=None)
