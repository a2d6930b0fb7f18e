"""A collection's network as rows of terms, concepts and links."""

from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import TableClause, delete, select

from phil.arrays import rows_from
from phil.network.model import Network, Vocabulary, network_of, prior_of
from phil.store import schema
from phil.store.database import insert_rows
from phil.store.ledger import Ledger


class Learned(NamedTuple):
    revision: int  # that stored the network
    last_number: int  # of the documents that there were when it was learned


def last_learned(ledger: Ledger) -> Learned | None:
    columns = _read(ledger, schema.networks)
    return Learned(*(column[0] for column in columns)) if columns[0] else None


def save_network(
    ledger: Ledger, learned: Learned, vocabulary: Vocabulary, network: Network
) -> None:
    terminals, links = network.terminals, network.links
    nodes = range(terminals + network.concepts)
    stems, words, shares = vocabulary
    children, parents = links.row_of_each().tolist(), (links.columns + terminals).tolist()
    universal = network.universal.tolist()
    _replace(ledger, schema.networks, *([value] for value in learned))
    _replace(ledger, schema.terms, nodes[:terminals], stems, words, shares.tolist(), universal)
    _replace(ledger, schema.concepts, nodes[terminals:], *network.prior.T[1:].tolist())
    _replace(ledger, schema.links, children, parents, links.values.tolist())


def load_network(ledger: Ledger) -> tuple[Vocabulary, Network]:
    _, stems, words, shares, universal = _read(ledger, schema.terms)
    concepts, *levels = _read(ledger, schema.concepts)
    children, parents, weights = _read(ledger, schema.links)
    links = rows_from(
        np.array(children, np.int64),
        np.array(parents, np.int64) - len(stems),
        np.array(weights),
        height=len(stems) + len(concepts),
    )
    network = network_of(links, np.array(universal), prior_of(np.array(levels).T))
    return Vocabulary(stems, words, np.array(shares)), network


def _replace(ledger: Ledger, table: TableClause, *columns: Any) -> None:
    ledger.connection.execute(delete(table).where(table.c.collection == ledger.collection))
    insert_rows(ledger.connection, table, list(zip(repeat(ledger.collection), *columns)))


def _read(ledger: Ledger, table: TableClause) -> list[list[Any]]:
    collection, *columns = table.c
    ordered = select(*columns).where(collection == ledger.collection).order_by(*columns[:2])
    rows = ledger.connection.execute(ordered).all()
    return [[row[place] for row in rows] for place in range(len(columns))]
