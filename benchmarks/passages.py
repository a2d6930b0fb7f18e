"""Binds a test collection's documents into books, a page each, and finds them by its queries."""

import argparse
import random
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from measuring import indexed, load_documents, print_table
from phil.readers import read_test_set

PAGES = 300
WAYS = {
    "default": {},
    "keyword": {"mode": "keyword", "diversity": 0},
    "concept": {"mode": "concept", "diversity": 0},
}


@contextmanager
def shelved(documents, bound):
    """Index the first documents as books. Give a search that names the documents on hits' pages."""
    books = {f"book {at}": documents[at : min(at + PAGES, bound)] for at in range(0, bound, PAGES)}
    records = [
        {"id": key, "text": "".join(f"{each['title']}\n{each['text']}\f" for each in pages)}
        for key, pages in books.items()
    ]

    def found(hit):
        return books[hit.id][hit.page - 1]["id"] if hit.id in books else hit.id

    with indexed(records + documents[bound:]) as collection:
        yield lambda text, **way: [*map(found, collection.search(text, **way))]


def score(search, queries, judgements):
    """Return how often the first hit is relevant, and how often any of the first ten is."""
    hits = [[judgements[key].get(each, 0) > 0 for each in search(text)] for key, text in queries]
    return " / ".join(f"{np.mean([any(each[:k]) for each in hits]):.2f}" for k in (1, 10))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a collection in BEIR's layout")
    folder = parser.parse_args().folder
    documents = load_documents(next(folder.glob("corpus.jsonl*")))
    random.Random(0).shuffle(documents)
    queries, judgements = read_test_set(folder)
    some = 4 * PAGES
    first = {each["id"] for each in documents[:some]}
    inside = [query for query in queries if judgements[query.id].keys() <= first]
    outside = [query for query in queries if first.isdisjoint(judgements[query.id])]
    print(f"The first four books answer {len(inside)} queries, and the rest {len(outside)}.")
    layouts = {"no books": 0, "four books among the rest": some, "all in books": len(documents)}
    rows = []
    for layout, bound in layouts.items():
        with shelved(documents, bound) as search:
            for name, asked in {"first four": inside, "rest": outside}.items():
                shares = [score(partial(search, **way), asked, judgements) for way in WAYS.values()]
                rows.append([layout, name, *shares])
    print_table(["Layout", "Answers in", *WAYS], rows)


if __name__ == "__main__":
    main()
