"""Threads beside k-means on time slices, by the topics of a dated collection, and their time."""

import argparse
import json
from collections import Counter
from itertools import combinations, count
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from measuring import PHIL, indexed, load_documents, print_table, race, run, scratch
from peers import text_of

THREADS, LENGTH = 10, 8
MEASURES = [
    "Purity",
    "Purity, no topic a miss",
    "Purity, no topic a topic",
    "Overlap",
    "Main topics",
    "Main topics, no topic a topic",
    "All topics",
    "Days",
]


def time_slices(documents, seed, by_time):
    """Cluster each slice, take each cluster's most central story, and match up the slices.

    This is the baseline of Gillenwater, Kulesza and Taskar (2012). Documents are in time order.
    """
    weigher = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2)
    vectors = weigher.fit_transform(map(text_of, documents))
    clock = days_of(documents) if by_time else np.arange(len(documents))
    cuts = clock.searchsorted(np.linspace(clock[0], clock[-1], LENGTH + 1)[1:-1])
    columns, previous = [], None
    for rows in np.split(np.arange(len(documents)), cuts):
        if len(rows) < THREADS:
            continue
        means = KMeans(THREADS, n_init=3, random_state=seed).fit(vectors[rows])
        centres, order = normalize(means.cluster_centers_), np.arange(THREADS)
        cosines = np.where(means.labels_[:, None] == order, vectors[rows] @ centres.T, -1)
        if previous is not None:
            order = linear_sum_assignment(previous @ centres.T, maximize=True)[1]
        columns.append(rows[cosines.argmax(axis=0)[order]])
        previous = centres[order]
    return [[documents[row]["id"] for row in thread] for thread in np.transpose(columns)]


def days_of(documents):
    return np.array([each["date"] for each in documents], "datetime64[s]").astype(float) / 86_400


def measure(threads, labelled):
    """Return the `MEASURES` of some threads, which are lists of ids."""
    topics = [[set(labelled[key]["topics"]) for key in thread] for thread in threads]
    filled = [[each or {"no topic"} for each in thread] for thread in topics]
    (mains, holders), (mains_filled, holders_filled) = commonest(topics), commonest(filled)
    stories = [each for thread in topics for each in thread]
    shared = [
        bool(one & other)
        for first, second in combinations(topics, 2)
        for one in filter(None, first)
        for other in filter(None, second)
    ]
    return [
        holders / sum(map(bool, stories)),
        holders / len(stories),
        holders_filled / len(stories),
        np.mean(shared),
        len(mains),
        len(mains_filled),
        len(set().union(*stories)),
        np.median([np.ptp(days_of([labelled[key] for key in thread])) for thread in threads]),
    ]


def commonest(threads):
    """Return the threads' commonest topics, and how many stories have their own thread's."""
    counts = [Counter(topic for each in thread for topic in sorted(each)) for thread in threads]
    best = [pair for each in counts for pair in each.most_common(1)]
    return {topic for topic, _ in best}, sum(holders for _, holders in best)


def compare(documents, labelled, seeds):
    results = {"Phil": [], "k-means, slices of equal size": [], "k-means, slices of equal time": []}
    for seed in range(seeds):
        with indexed(documents, seed=seed) as collection:
            found = collection.threads("date", THREADS, length=LENGTH, seed=seed)
        theirs = (time_slices(documents, seed, by_time) for by_time in (False, True))
        rivals = [[thread.documents for thread in found], *theirs]
        for scores, threads in zip(results.values(), rivals, strict=True):
            scores.append(measure(threads, labelled))
    columns = [
        [f"{each.mean():.3g} ± {each.std():.2g}" for each in np.transpose(scores)]
        for scores in results.values()
    ]
    print_table(["Measure", *results], zip(MEASURES, *columns, strict=True))


def time_commands(documents):
    with scratch() as folder:
        source, stores = folder / "news.jsonl", (folder / f"{number}.db" for number in count())
        source.write_text("".join(json.dumps(each) + "\n" for each in documents), encoding="utf-8")
        times = race(
            {
                "phil index": lambda: run(PHIL, "index", source, "--db", next(stores)),
                "phil threads": lambda: run(
                    PHIL, "threads", "--date-field", "date", "--db", folder / "0.db"
                ),
                "k-means, once loaded": lambda: time_slices(documents, 0, by_time=False),
            }
        )
    print_table(["Work", "Seconds"], times.items())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="has corpus.jsonl.gz, with ISO dates and topics")
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    stories = sorted(load_documents(options.folder / "corpus.jsonl.gz"), key=lambda d: d["date"])
    documents = [{name: each[name] for name in ("id", "title", "text", "date")} for each in stories]
    compare(documents, {each["id"]: each for each in stories}, options.seeds)
    time_commands(documents)


if __name__ == "__main__":
    main()
