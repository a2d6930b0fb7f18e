"""The rules that a store's rows keep, each as a query for the rows that break it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from sqlalchemy import Connection, TableClause, func, inspect, select, text

from phil.store import schema
from phil.store.database import is_postgres
from phil.store.ledger import Ledger

_MOST_REPORTED = 5
_TABLES = [each for each in vars(schema).values() if isinstance(each, TableClause)]
_OURS = "collection = :collection"
_HEAD = f"(SELECT max(revision) FROM phil_revisions WHERE {_OURS})"
_TERMS = f"(SELECT count(*) FROM phil_terms WHERE {_OURS})"
_NODES = f"({_TERMS} + (SELECT count(*) FROM phil_concepts WHERE {_OURS}))"
_TURN = f"coalesce((SELECT turn FROM phil_markets WHERE {_OURS}), 0)"
_LEVELS = "phil_advertisers", "phil_campaigns", "phil_ad_groups", "phil_ads"


def _rows(table: str, condition: str = "1 = 1", columns: str = "1") -> str:
    return f"SELECT {columns} FROM {table} WHERE {_OURS} AND ({condition})"


def _all(*queries: str) -> str:
    return " UNION ALL ".join(queries)


def _unless_in(table: str, column: str, others: str) -> str:
    """Select the values of a column that another query lacks. NOT IN can take quadratic time."""
    return f"{_rows(table, columns=column)} EXCEPT SELECT * FROM ({others}) AS others"


def _unbalanced(keys: str, **amounts: str) -> str:
    """Select the keys for which two tables' amounts have different sums."""
    (one, first), (other, second) = amounts.items()
    plus = _rows(one, columns=f"{keys}, {first} AS amount")
    both = _all(plus, _rows(other, columns=f"{keys}, -({second})"))
    return f"SELECT 1 FROM ({both}) AS sums GROUP BY {keys} HAVING sum(amount) <> 0"


def _numbers(*tables: str, condition: str = "1 = 1") -> str:
    return _all(*(_rows(table, condition, "number") for table in tables))


_TREE = f"({_numbers(*_LEVELS)}) AS tree"
_LIVE = "status <> 'removed'"
_DOCUMENTS = {
    "a revision is missing": f"""SELECT count(*) FROM phil_revisions WHERE {_OURS}
        HAVING count(*) <> coalesce(max(revision), 0) + 1""",
    "a revision has fewer document numbers than the one before": f"""SELECT 1 FROM (SELECT
        last_number - lag(last_number) OVER (ORDER BY revision) AS growth
        FROM phil_revisions WHERE {_OURS}) AS steps WHERE growth < 0""",
    "a document has a number that no revision gave out": _rows(
        "phil_documents",
        f"number NOT BETWEEN 1 AND ({_rows('phil_revisions', columns='max(last_number)')})",
    ),
    "a document is both stored and deleted": " INTERSECT ".join(
        map(_numbers, ["phil_documents", "phil_deletions"])
    ),
    "a deletion is of no revision": _rows("phil_deletions", f"revision > {_HEAD}"),
    "a digest has outlived its document": _unless_in(
        "phil_originals", "number", _numbers("phil_documents")
    ),
}
_NETWORK = {
    "the network is of no revision": _rows("phil_networks", f"revision > {_HEAD}"),
    "the network has nodes but no header": f"""SELECT 1 WHERE {_NODES} > 0
        AND NOT EXISTS ({_rows("phil_networks")})""",
    "the network's nodes have a gap": _all(
        _rows("phil_terms", f"node NOT BETWEEN 0 AND {_TERMS} - 1"),
        _rows("phil_concepts", f"node NOT BETWEEN {_TERMS} AND {_NODES} - 1"),
    ),
    "a compound is no term": _rows("phil_compounds", f"node NOT BETWEEN 0 AND {_TERMS} - 1"),
    # Each concept comes before its children, so there is no cycle.
    "a link does not go from a concept to a term or a later concept": _rows(
        "phil_links",
        f"""parent NOT BETWEEN {_TERMS} AND {_NODES} - 1 OR child NOT BETWEEN 0 AND {_NODES} - 1
        OR child BETWEEN {_TERMS} AND parent""",
    ),
    "a weight or a probability of the network is out of range": _all(
        _rows("phil_links", "NOT (weight >= 0 AND weight < 1e30)"),
        _rows(
            "phil_terms", "NOT (share > 0 AND share <= 1 AND universal > 0 AND universal < 1e30)"
        ),
        _rows("phil_concepts", "NOT (low >= 0 AND middle >= 0 AND high BETWEEN 0 AND 1)"),
    ),
}
_ADS = {
    "the numbers of the ads' tree have a gap or a repeat": f"""SELECT count(*) FROM {_TREE}
        HAVING count(*) <> coalesce(max(number), 0) OR count(*) <> count(DISTINCT number)""",
    **{
        f"a row of {table} has no parent": _unless_in(table, "parent", _numbers(above))
        for above, table in pairwise(_LEVELS)
    },
    **{
        f"a row of {table} has outlived its parent": f"""{_rows(table, _LIVE, "parent")}
            INTERSECT {_numbers(above, condition=f"NOT {_LIVE}")}"""
        for above, table in pairwise(_LEVELS)
    },
    "a keyword has no parent": _unless_in("phil_keywords", "parent", _numbers(*_LEVELS)),
    "an ad, a keyword or a parent has an unknown status": _all(
        *(
            _rows(table, "coalesce(status, '') NOT IN ('active', 'paused', 'removed')")
            for table in (*_LEVELS, "phil_keywords")
        )
    ),
    "two ads have one id": f"{_rows('phil_ads')} GROUP BY name HAVING count(*) > 1",
    "the count of ads is wrong": f"""SELECT 1 WHERE ({_rows("phil_ads", _LIVE, "count(*)")})
        <> coalesce(({_rows("phil_markets", columns="ads")}), 0)""",
}
_BOOKS = {
    "a campaign's spend is not the sum of its clicks' charges": _unbalanced(
        "campaign", phil_spend="micros", phil_clicks="charge"
    ),
    "a day's spend is not that of its traffic": _unbalanced(
        "day, campaign", phil_spend="micros", phil_traffic="micros"
    ),
    "an ad's clicks are not those of its traffic": _unbalanced(
        "campaign, ad", phil_clicks="1", phil_traffic="clicks"
    ),
    "an ad's clicks are not those of its responses": _unbalanced(
        "ad", phil_clicks="1", phil_responses="clicks"
    ),
    "the books name an ad that is not stored": _unless_in(
        "phil_responses", "ad", _numbers("phil_ads")
    ),
    "the books name a campaign that is not stored": _unless_in(
        "phil_traffic", "campaign", _numbers("phil_campaigns")
    ),
    "the books are ahead of their turn": _all(
        _rows("phil_spend", f"turn > {_TURN}"), _rows("phil_responses", f"turn > {_TURN}")
    ),
}


_CLASSIFIERS = {
    "a classifier has arrays but no report": _unless_in(
        "phil_classifier_parts", "name", _rows("phil_classifiers", columns="name")
    )
}


def broken_rules(ledger: Ledger) -> Iterator[str]:
    for rule, query in (_DOCUMENTS | _NETWORK | _ADS | _BOOKS | _CLASSIFIERS).items():
        counting = text(f"SELECT count(*) FROM ({query}) AS broken")
        if count := ledger.connection.scalar(counting, {"collection": ledger.collection}):
            yield rule + f" ({count:,} times)" * (count > 1)


def broken_pages(connection: Connection) -> list[str]:
    """Return what SQLite finds wrong with its file. Postgres has no such check built in."""
    if is_postgres(connection):
        return []
    found = connection.exec_driver_sql(f"PRAGMA integrity_check({_MOST_REPORTED})").scalars()
    return [f"SQLite reports: {' '.join(each.split())}" for each in found if each != "ok"]


def missing_tables(connection: Connection) -> list[str]:
    present = inspect(connection).get_table_names()
    return [table.name for table in _TABLES if table.name not in present]


def broken_store_rules(connection: Connection) -> Iterator[str]:
    def figure(expression: Any, table: TableClause) -> int:
        return connection.scalar(select(expression).select_from(table)) or 0

    for table in _TABLES:
        if "collection" in table.c:
            strays = select(table.c.collection).except_(select(schema.collections.c.id))
            if connection.execute(strays).first():
                yield f"{table.name} has rows of no collection"
    # Collections draw on one series of numbers, and each number is then stored or deleted.
    given = figure(func.max(schema.revisions.c.last_number), schema.revisions)
    known = figure(func.count(), schema.documents) + figure(func.count(), schema.deletions)
    if known != given:
        yield f"{given:,} documents were written, but {known:,} are stored or known to be deleted"


def stored_documents(ledger: Ledger) -> Iterator[tuple[str, str]]:
    """Yield the id and the body of each document."""
    table = schema.documents
    page = select(table.c.id, table.c.body).where(table.c.collection == ledger.collection)
    page, last = page.order_by(table.c.id).limit(500), None
    while rows := ledger.connection.execute(
        page if last is None else page.where(table.c.id > last)
    ).all():
        yield from ((key, body) for key, body in rows)
        last = rows[-1].id
