"""What the upkeep of a whole store asks of the database."""

from sqlalchemy import Connection, delete, select

from phil.store import schema
from phil.store.ledger import Ledger, Revision
from phil.store.networks import last_learned

_NETWORK = schema.networks, schema.terms, schema.compounds, schema.concepts, schema.links


def all_ledgers(connection: Connection) -> dict[str, Ledger]:
    rows = connection.execute(select(schema.collections).order_by(schema.collections.c.id))
    return {name: Ledger(connection, key, language) for key, name, language in rows}


def network_revision(ledger: Ledger) -> Revision | None:
    learned = last_learned(ledger)
    return ledger.revisions({learned.revision}).pop() if learned else None


def forget_network(ledger: Ledger) -> None:
    for table in _NETWORK:
        ledger.connection.execute(delete(table).where(table.c.collection == ledger.collection))
