"""Keyword indexing and search, beside tantivy-py and bm25s."""

import argparse
import os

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
from peers import Bm25s, Tantivy


def indexing(documents, threads):
    """Time each engine from documents in memory to a stored index that has answered a query."""

    def of_phil():
        with indexed(documents, learn=False) as collection:
            collection.search("bank", mode="keyword", diversity=0)

    def of_tantivy():
        with scratch() as folder:
            Tantivy(documents, folder, threads).search("bank")

    def of_bm25s():
        with scratch() as folder:
            # Its Numba backend searches faster, but compiles anew for each index.
            Bm25s(documents, folder, backend="numpy").search_many(["bank"])

    use_threads(threads)
    times = race({"Phil": of_phil, "tantivy-py": of_tantivy, "bm25s": of_bm25s})
    ratios = [f"{times[peer] / times['Phil']:.2f}x" for peer in ("tantivy-py", "bm25s")]
    return [threads, *(f"{each:.2f} s" for each in times.values()), *ratios]


def searching(documents, queries):
    use_threads(1)
    with indexed(documents, learn=False) as collection, scratch() as folder:
        tantivy, bm25s = Tantivy(documents, folder, threads=1), Bm25s(documents)
        queries = [query for query in queries if Tantivy.plain(query)]

        def in_a_batch():
            for answer in collection.search_many(queries, mode="keyword", diversity=0):
                answer.ids  # noqa: B018

        def singly(query):
            return collection.search(query, mode="keyword", diversity=0).ids

        rivals = {
            "Phil search_many, with ids": in_a_batch,
            "Phil search, with ids": one_by_one(singly, queries),
            "bm25s, in a batch": lambda: bm25s.search_many(queries),
            "tantivy-py": one_by_one(tantivy.search, list(map(Tantivy.plain, queries))),
        }
        times = race(rivals)
    return [
        [name, f"{len(queries) / each:,.0f}", f"{times['tantivy-py'] / each:.2f}x"]
        for name, each in times.items()
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("queries")
    arguments = parser.parse_args()
    documents = load_documents(arguments.corpus)
    rows = searching(documents, load_queries(arguments.queries))
    print_table(["Top ten, one thread", "Queries a second", "Against tantivy-py"], rows)
    header = ["Threads", "Phil", "tantivy-py", "bm25s", "Against tantivy-py", "Against bm25s"]
    print_table(header, [indexing(documents, threads) for threads in (1, os.cpu_count())])


if __name__ == "__main__":
    main()
