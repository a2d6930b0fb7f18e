"""Ads: the ranking, the floor and the speed of a match, beside bm25s + MiniLM + FAISS."""

import argparse
import csv
import os
from contextlib import contextmanager
from pathlib import Path
from random import Random

import faiss
import numpy as np
from sklearn.metrics import roc_auc_score

import phil
from measuring import load_documents, load_queries, one_by_one, print_table, race, scratch
from peers import Bm25s, GluedStack, MiniLM, text_of
from phil.readers import read_queries, read_test_set
from phil.search.evaluation import measure

ADVERTISERS = 5_000


@contextmanager
def imported(ads):
    with scratch() as folder, phil.open(folder / "phil.db") as collection:
        collection.ads.import_(ads, default_bid=1)
        yield collection


def vectors_of(folder, documents, cache):
    path = cache / f"{folder.name}.npy"
    if not path.exists():
        np.save(path, MiniLM(os.cpu_count()).encode(list(map(text_of, documents))))
    return np.load(path)


def ranking(folder, collection, documents, keyword, vectors):
    queries, judgements = read_test_set(folder)
    ids, texts = zip(*queries, strict=True)
    encoder, rankings = MiniLM(os.cpu_count()), {"bm25s": [], "MiniLM": [], "Both": []}
    for text, vector in zip(texts, encoder.encode(texts), strict=True):
        bm25, cosines = keyword.scores(text), vectors @ vector
        both = bm25 / (bm25.max() or 1) + 2.2 * cosines
        for rows, scores in zip(rankings.values(), (bm25, cosines, both), strict=True):
            best = np.argpartition(-scores, 10)[:10]
            rows.append([documents[row]["id"] for row in best[np.argsort(-scores[best])]])
    ours = [collection.ads.match(text, 10, auction=False).ids for text in texts]
    return {
        name: measure(dict(zip(ids, each, strict=True)), judgements)["ndcg@10"]
        for name, each in ({"Phil": ours} | rankings).items()
    }


def floor(folder, collection, documents, keyword):
    """Score each judged pair, and as many random ones."""
    texts = {query.id: query.text for query in read_queries(next(folder.glob("queries.jsonl*")))}
    rows, judged = {each["id"]: row for row, each in enumerate(documents)}, {}
    with (folder / "qrels.tsv").open() as file:
        for query, ad, score in list(csv.reader(file, delimiter="\t"))[1:]:
            judged.setdefault(texts[query], []).append((rows[ad], int(score) > 0))
    truth = np.array([good for pairs in judged.values() for _, good in pairs])
    if truth.all():
        return None
    stock, rng = collection.ads._office.latest()[0], np.random.default_rng(0)
    ours, theirs, random = [], [], []
    for text, pairs in judged.items():
        asked, chosen = stock.judge.ask(text), np.array([row for row, _ in pairs])
        ours += stock.judge.relevance(asked, chosen).tolist()
        random += stock.judge.relevance(asked, rng.integers(len(rows), size=len(pairs))).tolist()
        theirs += keyword.scores(text)[chosen].tolist()
    passed = np.array(ours) >= stock.floor
    areas = [roc_auc_score(truth, scores) for scores in (ours, theirs)]
    shares = truth.mean(), truth[passed].mean(), passed[truth].mean()
    return [folder.name, *areas, *shares, f"{np.mean(np.array(random) >= stock.floor):.2%}"]


def speed(folder, documents, vectors):
    rng = Random(0)

    def campaign_of(row):
        terms = {"bid": round(rng.lognormvariate(-0.5, 0.7), 2) + 0.01, "daily_budget": 50}
        return row | terms | {"advertiser": str(rng.randrange(ADVERTISERS))}

    queries = load_queries(next(folder.glob("queries.jsonl*")))
    stack = GluedStack(documents, vectors)
    faiss.omp_set_num_threads(1)
    with imported(map(campaign_of, documents)) as collection:
        for slate in map(collection.ads.match, queries[::20]):
            for ad in slate[:1]:
                collection.ads.click(ad.click_token)

        def ours():
            for query in queries:
                collection.ads.match(query).to_dict()
            collection.ads.close()  # writes the impressions that are still waiting

        rivals = {"Phil": ours, "bm25s + MiniLM + FAISS": one_by_one(stack.fused, queries)}
        *_, theirs = (times := race(rivals, rounds=3)).values()
    rows = [[name, 1000 * t / len(queries), f"{theirs / t:.2f}x"] for name, t in times.items()]
    print_table([f"{folder.name}, {len(documents):,} ads", "ms a query", "Ratio"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="a folder with a folder for each set of ads")
    parser.add_argument("vectors", type=Path, help="a folder that keeps MiniLM's slow work")
    parser.add_argument("--only", choices=["relevance", "speed"])
    arguments = parser.parse_args()
    scores, floors = {}, []
    for folder in sorted(path.parent for path in arguments.sets.glob("*/qrels.tsv")):
        documents = load_documents(next(folder.glob("corpus.jsonl*")))
        vectors = vectors_of(folder, documents, arguments.vectors)
        if arguments.only != "relevance":
            speed(folder, documents, vectors)
        if arguments.only != "speed":
            with imported(documents) as collection:
                keyword = Bm25s(documents)
                scores[folder.name] = ranking(folder, collection, documents, keyword, vectors)
                floors.append(floor(folder, collection, documents, keyword))
    if scores:
        rows = [[name, *each.values()] for name, each in scores.items()]
        means = np.mean([row[1:] for row in rows], axis=0).tolist()
        print_table(["nDCG@10", *scores[folder.name]], [*rows, ["mean", *means]])
        names = ["AUC", "BM25's AUC", "Relevant", "Precision", "Recall", "Random pairs passed"]
        print_table(["The floor", *names], list(filter(None, floors)))


if __name__ == "__main__":
    main()
