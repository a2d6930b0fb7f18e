"""Reports ids that one input gives more than once."""

import logging
from collections.abc import Iterable, Iterator

from phil.documents import Document

_SHOWN = 5

_log = logging.getLogger("phil")


class Repeats:
    def __init__(self, outcome: str = "the last stands") -> None:
        self._outcome, self._count = outcome, 0

    def note(self, key: str, place: str, first_place: str) -> None:
        self._count += 1
        if self._count <= _SHOWN:
            warning = "%s repeats the id %r of %s; %s"
            _log.warning(warning, place, key, first_place, self._outcome)

    def finish(self) -> None:
        if self._count > _SHOWN:
            _log.warning("ids were repeated %s times in all", f"{self._count:,}")


def reporting_repeats(documents: Iterable[Document]) -> Iterator[Document]:
    """Pass documents on, and report repeats by their numbers."""
    repeats, firsts = Repeats(), dict[str, int]()
    for number, document in enumerate(documents, 1):
        if (first := firsts.setdefault(document.id, number)) != number:
            repeats.note(document.id, f"document {number}", f"document {first}")
        yield document
    repeats.finish()
