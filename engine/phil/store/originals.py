"""What documents were before labels were written into them, so that reading a file keeps those."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import sha256

from sqlalchemy import delete, select

from phil.documents import Document
from phil.store.database import in_chunks, insert_rows
from phil.store.ledger import Ledger, Stored
from phil.store.schema import originals


class Originals:
    """Keeps, through one write, a digest of each amended document's body as it was given."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._connection = ledger, ledger.connection
        self._ours = originals.c.collection == ledger.collection

    def settle(
        self, given: Mapping[str, Document], stored: Mapping[str, Stored], first: int
    ) -> set[str]:
        """Return the ids that are unchanged. The others will have the numbers from `first`."""
        same = {key for key, row in stored.items() if row.body.encode() == given[key].body}
        digests = self._of([row.number for row in stored.values()])
        outdated = []
        for key, row in stored.items() if digests else ():
            if row.number not in digests or (document := given[key]).source is None:
                continue
            if key in same:  # the labels have now been given too
                outdated.append(row.number)
            elif document.source and _digest(document.body) == digests[row.number]:
                same.add(key)
        self.remove(outdated)
        if amended := {key for key in stored.keys() - same if given[key].source is None}:
            rows = []
            for number, key in enumerate((key for key in given if key not in same), first):
                if key in amended:
                    digest = digests.get(stored[key].number) or _digest(stored[key].body.encode())
                    rows.append((self._ledger.collection, number, digest))
            insert_rows(self._connection, originals, rows)
            self._has_any = True
        return same

    def remove(self, numbers: Sequence[int]) -> None:
        for some in in_chunks(numbers) if numbers and self._has_any else ():
            self._connection.execute(
                delete(originals).where(self._ours, originals.c.number.in_(some))
            )

    def _of(self, numbers: Sequence[int]) -> dict[int, str]:
        rows = select(originals.c.number, originals.c.digest).where(self._ours)
        return {
            number: digest
            for some in (in_chunks(numbers) if numbers and self._has_any else ())
            for number, digest in self._connection.execute(rows.where(originals.c.number.in_(some)))
        }

    @cached_property
    def _has_any(self) -> bool:
        """Most collections have none, and so pay one query a write."""
        one = select(originals.c.number).where(self._ours).limit(1)
        return self._connection.scalar(one) is not None


def _digest(body: bytes) -> str:
    return sha256(body).hexdigest()[:32]
