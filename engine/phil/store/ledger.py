"""One collection's documents and revisions, within one transaction."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import DecodeError
from sqlalchemy import Connection, delete, func, insert, select

from phil.documents import UNSTORABLE, Document, from_body
from phil.errors import StoreError
from phil.store.database import in_chunks, insert_rows, is_postgres
from phil.store.schema import collections, deletions, documents, revisions

# Until it has statistics of a collection, Postgres would read all of it for each `id IN (…)`.
_LOOK_UP_EACH = f"""SELECT found.* FROM unnest(%b::text[]) wanted, LATERAL (
    SELECT id, number, body FROM {documents.name} WHERE collection = %s AND id = wanted LIMIT 1
) found"""


class Revision(NamedTuple):
    number: int
    token: str


class Stored(NamedTuple):
    number: int
    body: str

    def record(self) -> dict[str, Any]:
        try:
            return from_body(self.body)
        except DecodeError:
            raise StoreError("a stored document is damaged; `phil check` names it") from None


class Ledger:
    def __init__(self, connection: Connection, collection: int, language: str) -> None:
        self.connection = connection
        self.collection = collection
        self.language = language

    def head(self) -> tuple[Revision, int]:
        """Return the latest revision, and the last document number given out by then."""
        latest = (
            select(revisions.c.revision, revisions.c.token, revisions.c.last_number)
            .where(revisions.c.collection == self.collection)
            .order_by(revisions.c.revision.desc())
            .limit(1)
        )
        number, token, last_number = self.connection.execute(latest).one()
        return Revision(number, token), last_number

    def revisions(self, numbers: set[int]) -> set[Revision]:
        found = select(revisions.c.revision, revisions.c.token).where(
            revisions.c.collection == self.collection, revisions.c.revision.in_(numbers)
        )
        return {Revision(*row) for row in self.connection.execute(found)}

    def record(self, revision: Revision, last_number: int) -> None:
        insert_rows(self.connection, revisions, [(self.collection, *revision, last_number)])

    def next_number(self) -> int:
        """Return a document number above all that any collection has used."""
        latest = (
            select(revisions.c.last_number)
            .where(revisions.c.collection == collections.c.id)
            .order_by(revisions.c.revision.desc())
            .limit(1)
        )
        highest = select(func.max(latest.scalar_subquery())).select_from(collections)
        return int(self.connection.scalar(highest)) + 1

    def find(self, ids: Sequence[str]) -> dict[str, Stored]:
        ids = [key for key in ids if not UNSTORABLE.search(key)]
        found: dict[str, Stored] = {}
        for some in in_chunks(ids):
            found |= {key: Stored(*rest) for key, *rest in self._with_ids(some)}
        return found

    def scan(self, first: int, last: int) -> Iterator[Stored]:
        """Yield the documents that have numbers in a range, in order."""
        # "+ 0" keeps SQLite on the primary key; the index of ids would make it sort every body.
        ours = documents.c.collection + 0 == self.collection
        page = select(documents.c.number, documents.c.body).order_by(documents.c.number).limit(500)
        while rows := self.connection.execute(
            page.where(ours, documents.c.number.between(first, last))
        ).all():
            yield from map(Stored._make, rows)
            first = rows[-1].number + 1

    def add(self, first: int, added: Sequence[Document]) -> None:
        rows = [
            (number, self.collection, document.id, document.body.decode())
            for number, document in enumerate(added, first)
        ]
        insert_rows(self.connection, documents, rows)

    def remove(self, numbers: Sequence[int], revision: Revision) -> None:
        for some in in_chunks(numbers):
            self.connection.execute(delete(documents).where(documents.c.number.in_(some)))
        rows = [(self.collection, revision.number, number) for number in numbers]
        insert_rows(self.connection, deletions, rows)

    def removed_since(self, revision: int, first: int, last: int) -> list[int]:
        """Return the numbers in a range that were deleted after a revision."""
        removed = select(deletions.c.number).where(
            deletions.c.collection == self.collection,
            deletions.c.revision > revision,
            deletions.c.number.between(first, last),
        )
        return list(self.connection.scalars(removed))

    def _with_ids(self, ids: Sequence[str]) -> Iterable[Sequence[Any]]:
        if is_postgres(self.connection):
            return self.connection.exec_driver_sql(_LOOK_UP_EACH, (ids, self.collection)).all()
        rows = select(documents.c.id, documents.c.number, documents.c.body).where(
            documents.c.collection == self.collection, documents.c.id.in_(ids)
        )
        return self.connection.execute(rows)


def new_revision(number: int) -> Revision:
    return Revision(number, secrets.token_hex(8))


def find_ledger(connection: Connection, name: str) -> Ledger | None:
    named = select(collections.c.id, collections.c.language).where(collections.c.name == name)
    row = connection.execute(named).one_or_none()
    return Ledger(connection, *row) if row else None


def start_ledger(connection: Connection, name: str, language: str) -> None:
    key = (connection.scalar(select(func.max(collections.c.id))) or 0) + 1
    connection.execute(insert(collections).values(id=key, name=name, language=language))
    Ledger(connection, key, language).record(new_revision(0), last_number=0)


def collection_names(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(collections.c.name)))
