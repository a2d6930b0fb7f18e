"""Classifiers on labelled sets, beside scikit-learn: accuracy, calibration and speed."""

import argparse
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from measuring import (
    indexed,
    load_documents,
    one_by_one,
    print_table,
    race,
    unlabelled,
    use_threads,
)
from peers import text_of
from phil.classify import MultinomialSumOfProducts

LANGUAGES = {"10kgnad": "german", "thucnews-titles": "chinese"}
FEW, DRAWS, SINGLY = 10, 3, 300
ALPHAS = 0.01, 0.03, 0.1, 0.3, 1


def tf_idf(language):
    letters = {"analyzer": "char", "ngram_range": (1, 2)} if language == "chinese" else {}
    return TfidfVectorizer(sublinear_tf=True, **letters)


def labels_of(documents):
    return np.array([each["label"] for each in documents])


def svm_of(train, language):
    return make_pipeline(tf_idf(language), LinearSVC()).fit(map(text_of, train), labels_of(train))


def phil_on(collection, train, test, model="blend"):
    """Return the test accuracy, the calibration error, and the cross-validated accuracy."""
    examples = [u | {"label": e["label"]} for u, e in zip(unlabelled(train), train, strict=True)]
    report = collection.classify.train(examples, label_field="label", model=model)
    predictions = collection.classify.predict(unlabelled(test))
    right = np.array([each.label for each in predictions]) == labels_of(test)
    sureness = np.array([each.probability for each in predictions])
    gaps = np.bincount((10 * sureness).astype(int).clip(max=9), right - sureness)
    return right.mean(), np.abs(gaps).sum() / len(test), report.accuracy


def with_few(collection, train, test, language):
    labels, results = labels_of(train), []
    for draw in range(DRAWS):
        rng = np.random.default_rng(draw)
        places = [
            rng.permutation(np.flatnonzero(labels == each))[:FEW] for each in np.unique(labels)
        ]
        few = [train[at] for at in np.concatenate(places)]
        svm = svm_of(few, language).score(map(text_of, test), labels_of(test))
        accuracy, error, _ = phil_on(collection, few, test)
        results.append([accuracy, svm, error])
    return np.mean(results, axis=0).tolist()


def on_tf_idf(train, test, language):
    """Naive Bayes gets the `alpha` that is best on each test set, which flatters it."""
    weigher = tf_idf(language)
    seen = weigher.fit_transform(map(text_of, train)), labels_of(train)
    unseen = weigher.transform(map(text_of, test)), labels_of(test)
    bayes = [MultinomialNB(alpha=alpha).fit(*seen).score(*unseen) for alpha in ALPHAS]
    variants = {}, {"n_hidden": 1}, {"discriminative": False}
    sums = [MultinomialSumOfProducts(**each).fit(*seen).score(*unseen) for each in variants]
    return [*sums, bayes[-1], max(bayes)]


def speed(collection, svm, test):
    texts, ratios = [*map(text_of, test)], []
    for threads in 1, 2:
        use_threads(threads)
        times = race(
            {"phil": lambda: collection.classify.predict(texts), "svm": lambda: svm.predict(texts)}
        )
        ratios.append(times["svm"] / times["phil"])
    singly = race(
        {
            "phil": one_by_one(collection.classify.predict, texts[:SINGLY]),
            "svm": one_by_one(lambda text: svm.predict([text]), texts[:SINGLY]),
        }
    )
    return [
        len(texts) / times["phil"],
        len(texts) / times["svm"],
        *ratios,
        singly["svm"] / singly["phil"],
    ]


def measure(folder):
    documents, language = load_documents(folder / "corpus.jsonl.gz"), LANGUAGES.get(folder.name)
    train, test = ([d for d in documents if d["split"] == split] for split in ("train", "test"))
    with indexed(unlabelled(documents), language=language) as collection:
        few = with_few(collection, train, test, language)
        models = "sum-of-products", "naive-bayes", "svm"
        others = [phil_on(collection, train, test, model)[0] for model in models]
        start = time.perf_counter()
        accuracy, error, validated = phil_on(collection, train, test)
        middle = time.perf_counter()
        svm = svm_of(train, language)
        theirs = svm.score(map(text_of, test), labels_of(test))
        times = [middle - start, time.perf_counter() - middle]
        main = [accuracy, theirs, validated, error, *others, *times]
        return main, few, on_tf_idf(train, test, language), speed(collection, svm, test)


HEADERS = [
    "Phil|SVM|Cross-validated|Calibration error|sum-of-products|naive-bayes|svm|Phil, s|SVM, s",
    f"Phil, {FEW} a class|SVM|Calibration error",
    "Sum of products on tf-idf|One unit|EM alone|Naive Bayes|At its best alpha",
    "Texts a second|SVM|Ratio on one thread|On two|Singly",
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+", help="folders with a corpus.jsonl.gz")
    folders = parser.parse_args().sets
    names = [*(folder.name for folder in folders), "Mean"]
    for header, rows in zip(HEADERS, zip(*map(measure, folders), strict=True), strict=True):
        rows = [*rows, np.mean(rows, axis=0).tolist()]
        print_table(
            ["Set", *header.split("|")], [[n, *r] for n, r in zip(names, rows, strict=True)]
        )
