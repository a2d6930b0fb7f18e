"""The whole job with default settings, beside bm25s + MiniLM + FAISS + pyversity."""

import argparse
import os
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path

import faiss
import numpy as np
from scipy.sparse import csr_matrix

import phil
from measuring import (
    PHIL,
    indexed,
    load_documents,
    load_queries,
    one_by_one,
    peak_gigabytes,
    print_table,
    race,
    run,
    scratch,
)
from peers import GluedStack, MiniLM, text_of
from phil.search.pool import ask

SAMPLE = 2_000


def indexing(corpus, documents, store):
    run(PHIL, "demo")  # compiles
    start = time.perf_counter()
    gigabytes = peak_gigabytes(PHIL, "index", corpus, "--db", store)
    ours = time.perf_counter() - start
    encoder, texts = MiniLM(os.cpu_count()), list(map(text_of, spread(documents)))
    theirs = race({"": lambda: encoder.encode(texts)}, rounds=1)[""] * len(documents) / len(texts)
    row = [
        f"{ours:.1f} s",
        f"{gigabytes:.2f} GB",
        f"{theirs:,.0f} s",
        f"{theirs / ours:.0f}x",
    ]
    print_table(["phil index", "Its memory", "MiniLM, from a sample", "Ratio"], [row])


def searching(collection, stack, queries):
    faiss.omp_set_num_threads(1)
    rivals = {
        "Phil, with ids": one_by_one(lambda query: collection.search(query).ids, queries),
        "Phil, with labels and snippets": one_by_one(
            lambda q: collection.search(q).to_dict(), queries
        ),
        "bm25s + MiniLM + FAISS + pyversity": one_by_one(stack.search, queries),
    }
    *_, theirs = (times := race(rivals)).values()
    rows = [
        [name, 1000 * each / len(queries), f"{theirs / each:.2f}x"] for name, each in times.items()
    ]
    print_table(["Default search, one thread", "ms a query", "Ratio"], rows)


def faiss_recall(collection, queries):
    """Compare concept search with scoring every document. Ties at the tenth place all count."""
    snapshot = collection._keeper.state().snapshot
    starts, concepts, values = snapshot.concepts(np.arange(snapshot.documents))
    vectors = csr_matrix(
        (values, concepts, starts), (snapshot.documents, snapshot.model.network.concepts)
    )
    recalls = []
    for query in queries:
        exact = vectors @ ask(snapshot, query, use_network=True).reading.dense
        if (tenth := np.partition(exact, -10)[-10]) > 0:
            hits = collection.search(query, mode="concept", diversity=0).hits
            recalls.append(sum(hit.score >= tenth - 1e-6 for hit in hits) / 10)
    print_table(["FAISS recall@10", "Queries"], [[float(np.mean(recalls)), len(recalls)]])


def small_writes(large, documents):
    numbers = count()

    def add_ten(collection):
        collection.index([{**each, "id": f"new-{next(numbers)}"} for each in documents[500:510]])

    with indexed(spread(documents)) as small:
        sizes = {f"{each.info()['documents']:,}": each for each in (small, large)}
        times = race({size: partial(add_ten, each) for size, each in sizes.items()}, rounds=21)
    print_table(["Adding ten documents to", "ms"], [[n, 1000 * each] for n, each in times.items()])


def processes(store):
    rivals = {
        "phil --help": lambda: run(PHIL, "--help"),
        "phil search bank": lambda: run(PHIL, "search", "bank", "--db", store),
        "import numpy, numba, faiss, sqlalchemy": lambda: run(
            sys.executable, "-c", "import numpy, numba, faiss, sqlalchemy"
        ),
    }
    *_, imports = (times := race(rivals, rounds=11)).values()
    rows = [[name, each, f"{each / imports:.2f}x"] for name, each in times.items()]
    print_table(["Whole process", "Seconds", "Of the imports' time"], rows)


def spread(items):
    return items[:: len(items) // SAMPLE + 1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("queries")
    parser.add_argument("vectors", type=Path, help="a .npy file that keeps MiniLM's slow work")
    arguments = parser.parse_args()
    documents, queries = load_documents(arguments.corpus), spread(load_queries(arguments.queries))
    if not arguments.vectors.exists():
        np.save(arguments.vectors, MiniLM(os.cpu_count()).encode(list(map(text_of, documents))))
    with scratch() as folder:
        store = str(folder / "phil.db")
        indexing(arguments.corpus, documents, store)
        with phil.open(store) as collection:
            searching(collection, GluedStack(documents, np.load(arguments.vectors)), queries)
            faiss_recall(collection, queries)
            processes(store)
            small_writes(collection, documents)


if __name__ == "__main__":
    main()
