"""Learning, coherence and inference on a labelled set with a test split, beside tomotopy's LDA."""

import argparse
import re
import sys
import time
from importlib import import_module
from pathlib import Path

import numpy as np
import Stemmer
import tomotopy
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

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
from phil.arrays import Rows
from phil.network.inference import infer
from phil.text.bags import count_terms

CONCEPTS, ITERATIONS, TOP = 500, 200, 10
STEMMER = Stemmer.Stemmer("english")


def stems_of(text):
    words = re.findall(r"\b\w\w+\b", text.lower())
    return STEMMER.stemWords([word for word in words if word not in ENGLISH_STOP_WORDS])


def lda(documents, topics, threads):
    model = tomotopy.LDAModel(k=topics, min_df=5, seed=0)
    for stems in filter(None, (stems_of(text_of(each)) for each in documents)):
        model.add_doc(stems)
    start = time.perf_counter()
    model.train(ITERATIONS, workers=threads)
    return time.perf_counter() - start, model


def top_stems(terms):
    """Return the first ten distinct stems, counting each word of a compound as one."""
    return list(dict.fromkeys(stems_of(" ".join(terms))))[:TOP]


class Coherence:
    """NPMI by the documents that two words share. A pair that shares none scores -1."""

    def __init__(self, documents):
        counter = CountVectorizer(analyzer=stems_of, binary=True, dtype=np.float64)
        self._held = counter.fit_transform([*map(text_of, documents)]).tocsc()
        self._column = counter.vocabulary_

    def row(self, name, topics):
        words = [word for topic in topics for word in topic]
        npmi = np.mean([self._npmi(topic) for topic in topics if len(topic) > 1])
        return [name, len(topics), float(npmi), len(set(words)) / len(words)]

    def _npmi(self, words):
        held = self._held[:, [self._column.get(word, 0) for word in words]]
        held = csr_matrix(held.multiply([word in self._column for word in words]))
        joint = (held.T @ held).toarray() / held.shape[0]
        first, second = np.triu_indices(len(words), 1)
        both, apart = joint[first, second], joint[first, first] * joint[second, second]
        seen = both > 0
        scores = np.log(both[seen] / apart[seen]) / -np.log(both[seen])
        return (scores.sum() - np.count_nonzero(~seen)) / len(both)


def learning(collection, train):
    rows = []
    for threads in (2, 1):
        use_threads(threads)
        ours = race({"": lambda: collection.learn(CONCEPTS)}, rounds=3)[""]
        theirs, model = lda(train, CONCEPTS, threads)
        rows.append([threads, ours, theirs, f"{theirs / ours:.1f}x"])
    print_table(["Threads", "Phil's learn, s", "tomotopy's train, s", "Ratio"], rows)
    return model


def coherence(collection, peer, train, test):
    model, measure = collection._keeper.state().model, Coherence(test)
    concepts = range(model.network.concepts)
    links = model.network.to_terminals.transposed(len(concepts))
    by_weight = (links.row(each) for each in concepts)
    by_weight = [row.columns[np.argsort(-row.values)[: 2 * TOP]] for row in by_weight]
    rows = [
        measure.row("Phil", [top_stems(concept.terms) for concept in collection.concepts()]),
        measure.row("Phil, by weight alone", [top_stems(model.spellings(t)) for t in by_weight]),
    ]
    for each in (peer, lda(train, len(concepts), 2)[1]):
        topics = [[word for word, _ in each.get_topic_words(k, TOP)] for k in range(each.k)]
        rows.append(measure.row("tomotopy", topics))
    print_table(["Top ten words of", "Concepts", "NPMI", "Share of distinct words"], rows)


def inference(collection, train, test, sketch):
    state, texts = collection._keeper.state(), [text_of(each) for each in test]
    model, analyzer = state.model, state.analyzer
    tokens = analyzer.split(part for each in test for part in (each["title"], each["text"]))
    keys = analyzer.keys(tokens.spellings())[tokens.words]
    terminals = model.terminals_of(keys)
    split = model.read(keys, terminals, tokens.starts)[0]
    bags = Rows(*count_terms(split, tokens.starts, len(model.keys)))
    rivals = {
        "Phil, from terminals": lambda: infer(model.network, bags),
        "Phil, choosing compounds too": lambda: model.read(keys, terminals, tokens.starts),
        "Phil's `concepts`, singly from raw text": one_by_one(collection.concepts, texts),
    }
    if sketch:
        sys.path.append(str(sketch.parent))
        peer, counter = import_module(sketch.stem), CountVectorizer(analyzer=stems_of, min_df=5)
        network = peer.learn(counter.fit_transform(map(text_of, train)), CONCEPTS)
        counts = counter.transform(texts)
        rivals["The reference, from terms"] = lambda: peer.infer(network, counts)
    rows = [[name, f"{len(test) / seconds:,.0f}"] for name, seconds in race(rivals).items()]
    print_table(["Inference, one thread", "Texts a second"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--reference", type=Path, help="a flat network with `learn` and `infer`")
    arguments = parser.parse_args()
    documents = load_documents(arguments.corpus)
    train, test = (unlabelled(documents, split) for split in ("train", "test"))
    with indexed(train) as collection:  # which also compiles
        coherence(collection, learning(collection, train), train, test)
        inference(collection, train, test, arguments.reference)


if __name__ == "__main__":
    main()
