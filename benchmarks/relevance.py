"""nDCG@10 of Phil, bm25s and MiniLM on test collections in BEIR's layout."""

import argparse
import os
from pathlib import Path

import numpy as np

import phil
from measuring import indexed, load_documents, print_table
from peers import Bm25s, MiniLM, text_of
from phil.readers import read_test_set
from phil.search.evaluation import measure


def score_set(folder, encoder):
    documents = load_documents(next(folder.glob("corpus.jsonl*")))
    queries, judgements = read_test_set(folder)
    ids, texts = zip(*queries, strict=True)

    def ndcg(rankings):
        return measure(dict(zip(ids, rankings, strict=True)), judgements)["ndcg@10"]

    def of_phil(**options):
        return ndcg([answer.ids for answer in collection.search_many(texts, **options)])

    def of_rows(rows):
        return ndcg([[documents[row]["id"] for row in each] for each in rows])

    with indexed(documents, learn=False) as collection:
        scores = {"BM25 alone": of_phil(mode="keyword", diversity=0)}
        scores["network off"] = of_phil(diversity=0)
        collection.learn()
        scores["concepts alone"] = of_phil(mode="concept", diversity=0)
        scores["diversity 0"] = of_phil(diversity=0)
        scores["default"] = of_phil()
        scores["sampled"] = of_phil(sample=True)
    found = Bm25s(documents).search_many(list(texts), 100)[0]
    scores["bm25s"] = of_rows(found)
    requests = zip(texts, ([documents[row] for row in rows] for rows in found), strict=True)
    scores["bm25s, reranked"] = ndcg([phil.rerank(*request).ids for request in requests])
    if encoder:
        cosines = encoder.encode(texts) @ encoder.encode(list(map(text_of, documents))).T
        scores["MiniLM"] = of_rows(np.argsort(-cosines)[:, :10])
    return scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="a folder with a folder for each collection")
    parser.add_argument("--no-encoder", action="store_true", help="leave out MiniLM, which is slow")
    arguments = parser.parse_args()
    encoder = None if arguments.no_encoder else MiniLM(os.cpu_count())
    folders = sorted(path.parent for path in arguments.sets.glob("*/qrels.tsv"))
    scores = {folder.name: score_set(folder, encoder) for folder in folders}
    rows = [[name, *each.values()] for name, each in scores.items()]
    means = np.mean([row[1:] for row in rows], axis=0).tolist()
    names = list(scores[folders[0].name])
    print_table(["Set", *names], [*rows, ["mean", *means]])
    mean = dict(zip(names, means, strict=True))
    print(f"The default diversity loses {1 - mean['default'] / mean['diversity 0']:.2%}.")


if __name__ == "__main__":
    main()
