"""Indexing into Postgres beside SQLite, and searching beside Postgres's own full-text search.

The work is done in a schema of its own in the database at URL, which is dropped afterwards.
"""

import argparse
import os
import random
import secrets
from contextlib import contextmanager
from functools import partial

import psycopg
from psycopg.conninfo import make_conninfo

import phil
from measuring import (
    indexed,
    load_documents,
    load_queries,
    one_by_one,
    print_table,
    race,
    scratch,
    use_threads,
)

TABLE = """CREATE TABLE entries (id text PRIMARY KEY, title text, text text, words tsvector
    GENERATED ALWAYS AS (to_tsvector('english', title || ' ' || text)) STORED)"""
SEARCH = """SELECT id, title, text FROM entries, (SELECT {} AS query) parsed
    WHERE words @@ query ORDER BY ts_rank(words, query) DESC LIMIT 10"""
ALL_WORDS = "plainto_tsquery('english', %s)"
ANY_WORD = f"replace({ALL_WORDS}::text, ' & ', ' | ')::tsquery"


@contextmanager
def empty_schema(url):
    name = f"benchmark_{secrets.token_hex(4)}"
    with psycopg.connect(url, autocommit=True) as connection, scratch() as cache:
        os.environ["XDG_CACHE_HOME"] = str(cache)
        connection.execute(f"CREATE SCHEMA {name}")
        try:
            yield make_conninfo(url, options=f"-csearch_path={name}")
        finally:
            connection.execute(f"DROP SCHEMA {name} CASCADE")


def indexing(documents, url, learn, rounds):
    def on_sqlite():
        with indexed(documents, learn=learn) as collection:
            collection.search("bank")

    def on_postgres():
        with empty_schema(url) as store, phil.open(store) as collection:
            collection.index(documents, learn=learn)
            collection.search("bank")

    sqlite, postgres = race({"SQLite": on_sqlite, "Postgres": on_postgres}, rounds).values()
    name = "With learning" if learn else "Without learning"
    return [name, f"{sqlite:.2f} s", f"{postgres:.2f} s", f"{postgres / sqlite:.2f}x"]


def fill_peer(connection, documents):
    connection.execute(TABLE)
    with connection.cursor().copy("COPY entries (id, title, text) FROM STDIN") as copy:
        for each in documents:
            copy.write_row([each["id"], each.get("title", ""), each.get("text", "")])
    connection.execute("CREATE INDEX ON entries USING gin (words)")
    connection.execute("VACUUM ANALYZE entries")
    connection.execute("SET max_parallel_workers_per_gather = 0")
    connection.execute("SET plan_cache_mode = force_generic_plan")


def searching(documents, queries, url, rounds):
    with (
        empty_schema(url) as store,
        phil.open(store) as collection,
        psycopg.connect(store, autocommit=True) as connection,
    ):
        collection.index(documents)
        fill_peer(connection, documents)
        use_threads(1)

        def of_phil(query, **options):
            hits = collection.search(query, **options).hits
            return [hit.document for hit in hits]

        def of_peer(words, query):
            # One plan for all queries saves planning, but parses the query again for each row.
            prepare = words is ALL_WORDS
            return connection.execute(SEARCH.format(words), [query], prepare=prepare).fetchall()

        rivals = {
            "Phil, keyword": partial(of_phil, mode="keyword", diversity=0),
            "Phil, default": of_phil,
            "ts_rank, any word": partial(of_peer, ANY_WORD),
            "ts_rank, all words": partial(of_peer, ALL_WORDS),
        }
        hits = {name: sum(len(search(q)) for q in queries) for name, search in rivals.items()}
        times = race({name: one_by_one(each, queries) for name, each in rivals.items()}, rounds)
    return [
        [name, f"{hits[name] / len(queries):.1f}", f"{len(queries) / each:,.0f}"]
        + [f"{times[peer] / each:.2f}x" for peer in list(rivals)[2:]]
        for name, each in times.items()
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "queries", "url"):
        parser.add_argument(name)
    parser.add_argument("--sample", type=int, default=3000, help="how many of the queries")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    documents, queries = load_documents(arguments.corpus), load_queries(arguments.queries)
    queries = random.Random(0).sample(queries, min(arguments.sample, len(queries)))
    with indexed(documents[:500]) as collection:
        collection.search("bank")  # loads the kernels
    rows = [indexing(documents, arguments.url, learn, arguments.rounds) for learn in (False, True)]
    print_table(["Indexing", "SQLite", "Postgres", "Against SQLite"], rows)
    header = ["Top ten with text, one thread", "Hits", "Queries a second"]
    rows = searching(documents, queries, arguments.url, arguments.rounds)
    print_table([*header, "Against any word", "Against all words"], rows)


if __name__ == "__main__":
    main()
