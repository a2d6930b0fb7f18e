"""Which segments and network make up a revision, and how they are found or made again."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

from msgspec import DecodeError

from phil.documents import Document, from_body, to_document
from phil.errors import InputError
from phil.index.files import Arrays, Folder
from phil.index.images import is_still_filed
from phil.index.model import Model
from phil.index.segment import Batch, Segment, analyze, build_segment
from phil.index.snapshot import Part, Snapshot
from phil.index.vectors import Vectors, build_vectors
from phil.kernels import in_batches, in_parallel
from phil.progress import Progress
from phil.store.ledger import Ledger, Revision
from phil.store.networks import load_network
from phil.store.tidying import network_revision
from phil.text.analyzer import Analyzer, analyzer_for
from phil.upkeep.latest import Hesitation, go_ahead
from phil.upkeep.names import Span, network_file, span_of, sweep

SEGMENT_BYTES = 128 * 2**20  # of stored documents; bounds the memory that indexing takes

Numbered = list[tuple[int, Document]]

_log = logging.getLogger("phil")


@dataclass(frozen=True)
class State:
    revision: Revision
    last_number: int
    analyzer: Analyzer
    parts: dict[Span, Part]  # in order; together they cover the numbers from 1 to the last
    network: Revision | None = None
    model: Model | None = None

    @cached_property
    def snapshot(self) -> Snapshot:
        parts = [part for part in self.parts.values() if part.size]
        if not parts:
            return Snapshot(self.analyzer, [Part.whole(build_segment(self.analyzer, []))], None)
        has_concepts = self.model and self.model.network.concepts
        return Snapshot(self.analyzer, parts, self.model if has_concepts else None)

    def files(self) -> set[str]:
        names = {span.file for span in self.parts}
        if self.network:
            names |= {span.vectors_file(self.network) for span in self.parts}
            names.add(network_file(self.network))
        return names

    def has_lost_files(self) -> bool:
        parts = self.parts.values()
        arrays = [part.segment.numbers for part in parts]
        arrays += [part.vectors.concepts.starts for part in parts if part.vectors]
        return not all(map(is_still_filed, arrays + ([self.model.keys] if self.model else [])))

    def sweep(self, folder: Folder) -> None:
        sweep(folder, self.revision.number, self.files())


@dataclass(frozen=True)
class Deriver:
    """Loads derived files, or makes them from the store, within one of its transactions."""

    ledger: Ledger
    folder: Folder
    progress: Progress
    before_making: Hesitation = go_ahead

    @property
    def analyzer(self) -> Analyzer:
        return analyzer_for(self.ledger.language)

    def catch_up(self, known: State | None, mend: bool = False) -> State:
        """Return the latest state, reusing what still holds of an earlier one.

        With `mend`, make any lost file again, even if the revision is the same.
        """
        head, last_number = self.ledger.head()
        if known and known.revision == head and not (mend and known.has_lost_files()):
            return known
        if known and not self.ledger.revisions({known.revision.number}) & {known.revision}:
            known = None  # the store was restored from a copy
        state = State(head, last_number, self.analyzer, self._parts(known, head, last_number))
        if (network := network_revision(self.ledger)) is None:
            return state
        model = known.model if known and known.network == network else None
        if not (model and is_still_filed(model.keys)):
            model = Model.from_arrays(self._filed(network_file(network), head, self.model_arrays))
        return self.with_vectors(replace(state, network=network, model=model))

    def bare(self) -> State:
        return State(*self.ledger.head(), self.analyzer, {})

    def with_vectors(self, state: State) -> State:
        """Give each part the vectors of the state's network."""
        model, network = state.model, state.network
        if not (model and network and model.network.concepts):
            return state
        parts = dict(state.parts)
        total = sum(part.segment.size for part in parts.values())

        def advance(steps: int) -> None:
            self.progress("Finding concepts", steps, total)

        for span, part in state.parts.items():
            held = part.vectors
            if not (held and held.model is model and is_still_filed(held.concepts.starts)):
                build = partial(build_vectors, model, part.segment, advance)
                arrays = self._filed(span.vectors_file(network), state.revision, build)
                parts[span] = replace(part, vectors=Vectors.from_arrays(model, arrays))
        return replace(state, parts=parts)

    def model_arrays(self) -> Arrays:
        return Model.of(self.analyzer, *load_network(self.ledger)).to_arrays()

    def publish(self, span: Span, batches: list[Batch]) -> Part:
        segment = build_segment(self.analyzer, batches)
        return Part.whole(Segment(*self.folder.save(span.file, segment)))

    def publish_all(
        self, first: int, batches: Iterable[Numbered], revision: Revision, last: int = 0
    ) -> dict[Span, Part]:
        """Make segments of documents in order, from number `first`, and up to `last` if given."""
        parts, waiting, size = {}, [], 0
        for batch in in_parallel(self._analyze, batches):
            waiting.append(batch)
            size += sum(map(len, batch.bodies))
            if size >= SEGMENT_BYTES:
                span = Span(first, int(batch.numbers[-1]), revision)
                parts[span] = self.publish(span, waiting)
                first, waiting, size = span.last + 1, [], 0
        if waiting or first <= last:
            span = Span(first, last or int(waiting[-1].numbers[-1]), revision)
            parts[span] = self.publish(span, waiting)
        return parts

    def rebuild(self, first: int, last: int, revision: Revision) -> dict[Span, Part]:
        if first > last:
            return {}
        self.before_making(revision)

        def documents() -> Iterator[tuple[int, Document]]:
            for number, body in self.ledger.scan(first, last):
                try:
                    yield number, to_document(from_body(body))
                except (DecodeError, InputError):  # to stop would also stop it being replaced
                    _log.warning("a damaged document is left out; `phil check` names it")

        def batches() -> Iterator[Numbered]:
            for batch in in_batches(documents(), lambda pair: len(pair[1].body)):
                self.progress("Rebuilding the index", len(batch), None)
                yield batch

        return self.publish_all(first, batches(), revision, last)

    def _analyze(self, numbered: Numbered) -> Batch:
        return analyze(self.analyzer, *zip(*numbered, strict=True))

    def _parts(self, known: State | None, head: Revision, last_number: int) -> dict[Span, Part]:
        earlier = known.parts.items() if known else ()
        held = {span: part for span, part in earlier if is_still_filed(part.segment.numbers)}
        filed = {span for name in self.folder.names() if (span := span_of(name))}
        real = self.ledger.revisions({span.revision.number for span in filed})
        spans = {span for span in filed if span.revision in real} | held.keys()
        parts: dict[Span, Part] = {}
        first = 1
        for span in sorted(spans, key=lambda s: (s.first, -s.last, -s.revision.number)):
            if span.first < first or not (part := held.get(span) or self._load(span)):
                continue
            since = known.revision if known and span in held else span.revision
            parts |= self.rebuild(first, span.first - 1, head)
            parts[span] = part.without(self.ledger.removed_since(since.number, *span[:2]))
            first = span.last + 1
        return parts | self.rebuild(first, last_number, head)

    def _load(self, span: Span) -> Part | None:
        arrays = self.folder.load(span.file)
        return Part.whole(Segment(*arrays)) if arrays else None

    def _filed(self, name: str, head: Revision, build: Callable[[], Arrays]) -> Arrays:
        if arrays := self.folder.load(name):
            return arrays
        self.before_making(head)
        return self.folder.save(name, build())
