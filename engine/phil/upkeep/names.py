"""The names of derived files, which say all that is needed to trust or discard them.

A name starts with the revision that the file reflects. There is no manifest to keep in step: a
file counts once the store holds its revision's token, so committing publishes it.
"""

import re
from typing import NamedTuple

from phil.store.ledger import Revision

_SEGMENT = re.compile(r"(\d{1,9})-([0-9a-f]+)\.(\d+)-(\d+)\.segment")


class Span(NamedTuple):
    """Names the segment of all the documents in a range of numbers, as of a revision."""

    first: int
    last: int
    revision: Revision

    @property
    def file(self) -> str:
        return f"{stamp_of(self.revision)}.{self.first}-{self.last}.segment"

    def vectors_file(self, network: Revision) -> str:
        earlier, later = sorted([self.revision, network])
        return f"{stamp_of(later)}.{stamp_of(earlier)}.{self.first}-{self.last}.vectors"


def network_file(revision: Revision) -> str:
    return f"{stamp_of(revision)}.network"


def span_of(name: str) -> Span | None:
    match = _SEGMENT.fullmatch(name)
    return match and Span(int(match[3]), int(match[4]), Revision(int(match[1]), match[2]))


def revision_of(name: str) -> int | None:
    match = re.match(r"(\d+)-[0-9a-f]{16}\.", name)
    return int(match[1]) if match else None


def stamp_of(revision: Revision) -> str:
    return f"{revision.number}-{revision.token}"
