"""One write: a transaction that makes the next revision and its files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from phil.documents import Document
from phil.index.model import Model
from phil.network.model import Network
from phil.store.ledger import new_revision
from phil.store.networks import (
    Learned,
    Recipe,
    last_learned,
    last_recipe,
    save_lessons,
    save_network,
)
from phil.store.originals import Originals
from phil.store.sources import Sources
from phil.store.tidying import forget_network, network_revision
from phil.text.vocabulary import Vocabulary
from phil.upkeep.merging import merge
from phil.upkeep.names import network_file, stamp_of
from phil.upkeep.state import Deriver, Numbered, State


class Write:
    def __init__(self, deriver: Deriver, state: State) -> None:
        self.added = self.replaced = self.unchanged = 0
        self._deriver, self.ledger, self._before = deriver, deriver.ledger, state
        self._revision = new_revision(state.revision.number + 1)
        self._state = replace(state, revision=self._revision)
        self._removed: list[int] = []
        self._sources = Sources(deriver.ledger)
        self._originals = Originals(deriver.ledger)

    def put(self, batches: Iterable[list[Document]]) -> None:
        """Add or replace documents. Of several with one id, the last stands."""
        state = self._state
        new = self._deriver.publish_all(state.last_number + 1, self._store(batches), self._revision)
        if new:
            self._state = replace(state, parts=state.parts | new, last_number=max(new).last)

    def delete(self, ids: Sequence[str]) -> set[str]:
        """Delete documents, and return the ids that were found."""
        stored = self.ledger.find(ids)
        self._remove([row.number for row in stored.values()])
        return set(stored)

    def set_network(
        self, vocabulary: Vocabulary, network: Network, learned_at: State, recipe: Recipe
    ) -> None:
        documents = learned_at.snapshot.documents
        learned = Learned(self._revision.number, learned_at.last_number, documents, recipe.concepts)
        save_lessons(self.ledger, recipe.lessons)
        save_network(self.ledger, learned, vocabulary, network)
        arrays = Model.of(self._deriver.analyzer, vocabulary, network).to_arrays()
        model = Model.from_arrays(self._deriver.folder.save(network_file(self._revision), arrays))
        self._state = replace(self._state, network=self._revision, model=model)

    def is_overtaken(self, learned_at: State, recipe: Recipe | None) -> bool:
        """Say whether the stored network knows later documents, or has another recipe than this."""
        stored = last_learned(self.ledger)
        if stored and stored.last_number > learned_at.last_number:
            return True
        return recipe is not None and recipe != last_recipe(self.ledger)

    def rebuild(self) -> None:
        """Make every file again from the rows, with no deleted document in it."""
        deriver, state = self._deriver, self._state
        parts, model = deriver.rebuild(1, state.last_number, self._revision), None
        if network := network_revision(self.ledger):
            arrays = deriver.folder.save(network_file(network), deriver.model_arrays())
            model = Model.from_arrays(arrays)
        self._state = replace(state, parts=parts, network=network, model=model)

    def drop_network(self) -> None:
        forget_network(self.ledger)
        parts = {span: replace(part, vectors=None) for span, part in self._state.parts.items()}
        self._state = replace(self._state, parts=parts, network=None, model=None)

    def discard(self) -> None:
        """Remove this write's files, after it has failed."""
        self._deriver.folder.remove(lambda name: name.startswith(stamp_of(self._revision)))

    def finish(self) -> State:
        """Publish the revision's files, and return the state that a commit makes real."""
        self._sources.save(self._removed)
        state = self._state
        if not self._removed and state.files() == self._before.files():
            return self._before
        parts = {
            span: part.without([n for n in self._removed if span.first <= n <= span.last])
            for span, part in state.parts.items()
        }
        self.ledger.record(self._revision, state.last_number)
        merged = merge(self._deriver, parts, self._revision)
        return self._deriver.with_vectors(replace(state, parts=merged))

    def _remove(self, numbers: Sequence[int]) -> None:
        self.ledger.remove(numbers, self._revision)
        self._originals.remove(numbers)
        self._removed += numbers

    def _store(self, batches: Iterable[list[Document]]) -> Iterator[Numbered]:
        """Write the rows of the new and changed documents, and yield those with their numbers."""
        number, was_empty = self.ledger.next_number(), not self._before.parts
        seen: set[str] = set()
        for batch in batches:
            latest = {document.id: document for document in batch}
            stored = self.ledger.find([*seen.intersection(latest)] if was_empty else [*latest])
            same = self._originals.settle(latest, stored, number)
            self._remove([row.number for key, row in stored.items() if key not in same])
            changed = [document for key, document in latest.items() if key not in same]
            self.ledger.add(number, changed)
            self._sources.note(latest, stored, changed, number)
            self._count(latest.keys() - seen, stored, same)
            seen.update(latest)
            self._deriver.progress("Indexing", len(batch), None)
            if changed:
                yield list(enumerate(changed, number))
            number += len(changed)

    def _count(self, ids: set[str], stored: Iterable[str], same: set[str]) -> None:
        known, unchanged = len(ids.intersection(stored)), len(ids & same)
        self.added += len(ids) - known
        self.replaced += known - unchanged
        self.unchanged += unchanged
