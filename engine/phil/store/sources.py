"""Which file each document came from.

A file's documents get numbers in a row, so one row of the table serves for a run of them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import delete, func, select

from phil.documents import Document
from phil.store.database import in_chunks, insert_rows
from phil.store.ledger import Ledger, Stored
from phil.store.schema import documents, sources

_FIRST, _LAST = sources.c.first_number, sources.c.last_number


class Run(NamedTuple):
    first: int
    last: int
    path: str


class Sources:
    """Gathers the sources of one write. A document has that of the last write that gave it."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._new: list[Run] = []
        self._restated: dict[int, str] = {}  # of documents that were stored already
        self._heirs: dict[int, int] = {}  # new numbers that keep the source of an old one

    def note(
        self,
        given: Mapping[str, Document],
        stored: Mapping[str, Stored],
        added: Sequence[Document],
        first: int,
    ) -> None:
        """Note a batch, of which `added` are new or changed and have the numbers from `first`."""
        for key, row in stored.items():
            if (path := given[key].source) is not None:
                self._restated[row.number] = path
        for number, document in enumerate(added if stored else (), first):
            if document.source is None and document.id in stored:
                self._heirs[number] = stored[document.id].number
        self._new += _joined(
            (n, n, each.source) for n, each in enumerate(added, first) if each.source
        )

    def save(self, removed: Iterable[int]) -> None:
        changes = self._restated | dict.fromkeys(removed, "")
        held = self._runs_over(min(changes), max(changes)) if changes else []
        runs = held + self._new
        for heir, number in self._heirs.items():
            at = bisect_right(runs, number, key=lambda run: run.first) - 1
            if at >= 0 and number <= runs[at].last:
                changes.setdefault(heir, runs[at].path)
        restated = ((number, number, path) for number, path in changes.items())
        wanted = set(_joined(sorted([*_without(runs, sorted(changes)), *restated])))
        ledger, ours = self._ledger, sources.c.collection == self._ledger.collection
        for some in in_chunks([run.first for run in held if run not in wanted]):
            ledger.connection.execute(delete(sources).where(ours, _FIRST.in_(some)))
        if fresh := sorted(wanted.difference(held)):
            insert_rows(ledger.connection, sources, [(ledger.collection, *run) for run in fresh])

    def _runs_over(self, first: int, last: int) -> list[Run]:
        ours = sources.c.collection == self._ledger.collection
        start = select(func.max(_FIRST)).where(ours, first >= _FIRST)
        return runs_of(self._ledger, self._ledger.connection.scalar(start) or first, last)


def runs_of(ledger: Ledger, first: int = 0, last: int = 2**62) -> list[Run]:
    """Return the runs that start in a range of numbers, in order."""
    runs = select(_FIRST, _LAST, sources.c.path).order_by(_FIRST)
    runs = runs.where(sources.c.collection == ledger.collection, _FIRST.between(first, last))
    return [*map(Run._make, ledger.connection.execute(runs))]


def ids_in(ledger: Ledger, runs: Sequence[Run]) -> Iterator[str]:
    ids = select(documents.c.id).join(sources, documents.c.number.between(_FIRST, _LAST))
    for some in in_chunks([run.first for run in runs]):
        chosen = ids.where(sources.c.collection == ledger.collection, _FIRST.in_(some))
        yield from ledger.connection.scalars(chosen).all()


def _without(runs: Iterable[Run], numbers: list[int]) -> Iterator[Run]:
    for first, last, path in runs:
        inside = numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]
        for before, after in zip([first - 1, *inside], [*inside, last + 1], strict=True):
            if after - before > 1:
                yield Run(before + 1, after - 1, path)


def _joined(pieces: Iterable[tuple[int, int, str | None]]) -> Iterator[Run]:
    """Join neighbouring pieces of one file, and drop those of none."""
    start, end, current = 0, 0, None
    for first, last, path in pieces:
        if path != current or first != end + 1:
            if current:
                yield Run(start, end, current)
            start, current = first, path
        end = last
    if current:
        yield Run(start, end, current)
