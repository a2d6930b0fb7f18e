"""A collection's classifiers, as descriptions and bytes."""

import secrets

from sqlalchemy import delete, select

from phil.store.database import insert_rows
from phil.store.ledger import Ledger
from phil.store.schema import classifier_parts, classifiers

_PART_BYTES = 2**20


def tokens_of(ledger: Ledger) -> dict[str, str]:
    """Return each classifier's token, which is new whenever it is trained."""
    rows = select(classifiers.c.name, classifiers.c.token).where(
        classifiers.c.collection == ledger.collection
    )
    return dict(sorted(map(tuple, ledger.connection.execute(rows))))


def load_about(ledger: Ledger, name: str) -> str:
    about = select(classifiers.c.about).where(
        classifiers.c.collection == ledger.collection, classifiers.c.name == name
    )
    return str(ledger.connection.scalar(about))


def load_content(ledger: Ledger, name: str) -> bytes:
    parts = classifier_parts.c
    ours = select(parts.content).where(parts.collection == ledger.collection, parts.name == name)
    return b"".join(ledger.connection.scalars(ours.order_by(parts.number)))


def save_classifier(ledger: Ledger, name: str, about: str, content: bytes) -> None:
    remove_classifier(ledger, name)
    key = ledger.collection, name
    insert_rows(ledger.connection, classifiers, [(*key, secrets.token_hex(8), about)])
    for number, start in enumerate(range(0, len(content), _PART_BYTES)):
        part = content[start : start + _PART_BYTES]
        insert_rows(ledger.connection, classifier_parts, [(*key, number, part)])


def remove_classifier(ledger: Ledger, name: str) -> None:
    for table in classifiers, classifier_parts:
        ours = delete(table).where(table.c.collection == ledger.collection, table.c.name == name)
        ledger.connection.execute(ours)
