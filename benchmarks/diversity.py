"""How well meanings are found and shown: on another engine's results, and on Phil's own."""

import argparse
import random
import re
import runpy
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
import pyversity

import phil
from measuring import indexed, load_documents, print_table
from peers import MiniLM, text_of
from phil.readers import read_requests

MEASURES = ["alpha_ndcg", "recall", "proportional", "ari"]
WORD = re.compile("[a-z]{4,}", re.IGNORECASE)


def reranking(sets, scorer):
    encoder = MiniLM(threads=1)

    def by_pyversity(query, candidates):
        vectors = encoder.encode(list(map(text_of, candidates)))
        scores = 1 - np.arange(len(candidates)) / len(candidates)
        chosen = pyversity.diversify(vectors, scores, 10, strategy="dpp", diversity=0.5).indices
        return [candidates[place] for place in chosen]

    methods = {
        "The engine's order": lambda query, candidates: candidates,
        "pyversity DPP on MiniLM": by_pyversity,
        "Phil": lambda query, candidates: phil.rerank(query, candidates, 100).to_dict()["hits"],
    }
    rows = []
    for name, method in methods.items():
        scores = []
        for path in sorted(sets.glob("*/requests.jsonl")):
            answers = [{"id": key, "hits": method(*rest)} for key, *rest in read_requests(path)]
            scores.append(scorer["score"](path.parent, answers))
        rows.append([name, *(fmean(each[measure] for each in scores) for measure in MEASURES)])
    print_table(["Reranked by", *MEASURES], rows)


def merge_words(documents, queries=60):
    """Make ambiguous words, each by merging two to four words that belong to different labels.

    Return the changed documents, and for each new word the old word of each document that has it.
    """
    labels = defaultdict(Counter)
    for document in documents:
        for word in set(WORD.findall(text_of(document).lower())):
            labels[word][document["label"]] += 1
    words = [
        (word, counts.most_common(1)[0][0])
        for word, counts in sorted(labels.items())
        if 8 <= counts.total() <= 40 and max(counts.values()) > 0.85 * counts.total()
    ]
    random.Random(7).shuffle(words)
    merged, truth = {}, defaultdict(dict)
    for number in range(queries):
        chosen = {}
        while len(chosen) < 2 + number % 3:
            word, label = words.pop()
            chosen[label] = word
        merged |= dict.fromkeys(
            chosen.values(), f"zq{chr(97 + number // 26)}{chr(97 + number % 26)}x"
        )

    def rewrite(document):
        def replace(match):
            if (word := match[0].lower()) in merged:
                truth[merged[word]][document["id"]] = {word}
            return merged.get(word, match[0])

        return {"id": document["id"], "text": WORD.sub(replace, text_of(document))}

    return list(map(rewrite, documents)), truth


def network_on_and_off(labelled, scorer):
    rows = []
    for name in ("20newsgroups", "search-snippets"):
        documents, truth = merge_words(load_documents(labelled / name / "corpus.jsonl.gz"))
        for learn in (False, True):
            with indexed(documents, learn=learn) as collection:
                scores = [
                    scorer["score_query"](collection.search(word, 100).to_dict()["hits"], labels)
                    for word, labels in truth.items()
                ]
            means = [fmean(each[measure] for each in scores) for measure in MEASURES]
            rows.append([name, "on" if learn else "off", *means])
    print_table(["Merged words in", "Network", *MEASURES], rows)


def made_collection(size, seed):
    """Return documents that all say "jaguar", in three subjects with shares of 60/30/10."""
    rng = random.Random(seed)
    subjects = [0] * (6 * size // 10) + [1] * (3 * size // 10) + [2] * (size // 10)

    def words(prefix, count):
        return [
            f"{prefix}{chr(97 + n // 5)}{'aeiou'[n % 5]}k" for n in rng.choices(range(40), k=count)
        ]

    return [
        {
            "id": f"{subject}-{number}",
            "text": " ".join(["jaguar", *words("bcd"[subject], 12), *words("z", 4)]),
        }
        for number, subject in enumerate(subjects)
    ]


def proportion():
    rows = []
    for size in (50, 100, 1000):
        splits = Counter()
        for seed in range(20):
            with indexed(made_collection(size, seed)) as collection:
                shown = Counter(key[0] for key in collection.search("jaguar").ids)
            splits["/".join(str(shown[subject]) for subject in "012")] += 1
        rows.append([size, ", ".join(f"{split} ({n})" for split, n in splits.most_common())])
    print_table(["Documents at 60/30/10", "Top ten (collections of 20)"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds diversity/ and labelled/")
    parser.add_argument("scorer", help="the script that defines the measures")
    arguments = parser.parse_args()
    scorer = runpy.run_path(arguments.scorer)
    reranking(arguments.data / "diversity", scorer)
    network_on_and_off(arguments.data / "labelled", scorer)
    proportion()


if __name__ == "__main__":
    main()
