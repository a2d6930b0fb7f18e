"""A collection's network as rows of terms, compounds, concepts and links."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import TableClause, delete, select, update

from phil.arrays import rows_from
from phil.network.model import Network, network_of, prior_of
from phil.store import schema
from phil.store.database import insert_rows
from phil.store.ledger import Ledger
from phil.text.vocabulary import Vocabulary


class Learned(NamedTuple):
    revision: int  # that stored the network
    last_number: int  # of the documents that there were when it was learned
    documents: int  # how many there were
    concepts: int | None  # the most that were asked for


class Recipe(NamedTuple):
    """What was asked of learning, which holds when the network is learned again unasked."""

    concepts: int | None
    lessons: Sequence[tuple[str, str]]  # more titles and texts


def last_learned(ledger: Ledger) -> Learned | None:
    columns = _read(ledger, schema.networks)[: len(Learned._fields)]
    return Learned(*(column[0] for column in columns)) if columns[0] else None


def last_recipe(ledger: Ledger) -> Recipe:
    learned, (_, titles, texts) = last_learned(ledger), _read(ledger, schema.lessons)
    return Recipe(learned.concepts if learned else None, list(zip(titles, texts, strict=True)))


def save_lessons(ledger: Ledger, lessons: Sequence[tuple[str, str]]) -> None:
    _replace(ledger, schema.lessons, range(len(lessons)), *zip(*lessons, strict=True))


def save_network(
    ledger: Ledger, learned: Learned, vocabulary: Vocabulary, network: Network
) -> None:
    terminals, links = network.terminals, network.links
    nodes = range(terminals + network.concepts)
    stems, words, shares, repeats, clean, gains, texts = vocabulary
    children, parents = links.row_of_each().tolist(), (links.columns + terminals).tolist()
    figures = (column.tolist() for column in (shares, network.universal, repeats, clean))
    header, compounds = (*learned, texts, *network.lengths.tolist()), np.flatnonzero(gains)
    _replace(ledger, schema.networks, *([value] for value in header))
    _replace(ledger, schema.terms, nodes[:terminals], stems, words, *figures)
    _replace(ledger, schema.compounds, compounds.tolist(), gains[compounds].tolist())
    _replace(ledger, schema.concepts, nodes[terminals:], *network.prior.T[1:].tolist())
    _replace(ledger, schema.links, children, parents, links.values.tolist())
    ours = schema.markets.c.collection == ledger.collection
    ledger.connection.execute(update(schema.markets).where(ours).values(unlearned=0))


def load_network(ledger: Ledger) -> tuple[Vocabulary, Network]:
    *_, texts, length, spread = (column[0] for column in _read(ledger, schema.networks))
    _, stems, words, shares, universal, repeats, clean = _read(ledger, schema.terms)
    compounds, compound_gains = _read(ledger, schema.compounds)
    concepts, *levels = _read(ledger, schema.concepts)
    children, parents, weights = _read(ledger, schema.links)
    links = rows_from(
        np.array(children, np.int64),
        np.array(parents, np.int64) - len(stems),
        np.array(weights),
        height=len(stems) + len(concepts),
    )
    gains = np.zeros(len(stems))
    gains[compounds] = compound_gains
    prior, lengths = prior_of(np.array(levels).T), np.array([length, spread])
    vocabulary = Vocabulary(
        stems, words, np.array(shares), np.array(repeats), np.array(clean), gains, texts
    )
    return vocabulary, network_of(links, np.array(universal), prior, lengths)


def _replace(ledger: Ledger, table: TableClause, *columns: Any) -> None:
    ledger.connection.execute(delete(table).where(table.c.collection == ledger.collection))
    insert_rows(ledger.connection, table, list(zip(repeat(ledger.collection), *columns)))


def _read(ledger: Ledger, table: TableClause) -> list[list[Any]]:
    collection, *columns = table.c
    ordered = select(*columns).where(collection == ledger.collection).order_by(*columns[:2])
    rows = ledger.connection.execute(ordered).all()
    return [[row[place] for row in rows] for place in range(len(columns))]
