"""How well clusters agree with labels, by NMI, beside k-means on LSA."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

from measuring import indexed, load_documents, print_table, race, unlabelled
from peers import text_of


def lsa(documents, k):
    weigher = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2)
    points = TruncatedSVD(100, random_state=0).fit_transform(
        weigher.fit_transform(map(text_of, documents))
    )
    return KMeans(k, n_init=8, random_state=0).fit_predict(normalize(points))


def score_set(path):
    labelled = load_documents(path)
    documents, labels = unlabelled(labelled), [each["label"] for each in labelled]
    k = len(set(labels))

    def agreement(clusters):
        cluster_of = {key: each.id for each in clusters for key in each.documents}
        return normalized_mutual_info_score(labels, [cluster_of[each["id"]] for each in documents])

    with indexed(documents) as collection:
        given, chosen = collection.cluster(k), collection.cluster()
        times = race({"Phil": lambda: collection.cluster(k), "LSA": lambda: lsa(documents, k)}, 3)
    theirs = normalized_mutual_info_score(labels, lsa(documents, k))
    return [
        path.parent.name,
        agreement(given),
        theirs,
        agreement(chosen),
        k,
        len(chosen),
        *times.values(),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    rows = list(map(score_set, parser.parse_args().corpora))
    means = np.mean([row[1:4] for row in rows], axis=0).tolist()
    header = ["Set", "Phil", "LSA", "Phil, k chosen", "True k", "Chosen k", "Phil, s", "LSA, s"]
    print_table(header, [*rows, ["mean", *means]])


if __name__ == "__main__":
    main()
