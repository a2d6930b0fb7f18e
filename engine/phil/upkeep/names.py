"""The names of derived files, which say all that is needed to trust or discard them.

A name starts with the revision that the file reflects. There is no manifest to keep in step: a
file counts once the store holds its revision's token, so committing publishes it.
"""

import re
from typing import NamedTuple

from phil.index.files import Folder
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


def is_published(name: str) -> bool:
    """Tell a derived file from a draft of one, and from whatever else is in its folder."""
    return revision_of(name) is not None and not name.endswith(".draft")


def stamp_of(revision: Revision) -> str:
    return f"{revision.number}-{revision.token}"


def number_of(stamp: str) -> int:
    return revision_of(f"{stamp}.") or 0


def sweep(folder: Folder, head: int, used: set[str]) -> None:
    """Remove the unused files of revisions up to the head. Later ones may be a writer's."""

    def is_unwanted(name: str) -> bool:
        revision = revision_of(name)
        return revision is not None and revision <= head and name not in used

    folder.remove(is_unwanted)
