"""The likelihood of held-out texts, with links between concepts and without."""

import argparse
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from flat import without_hierarchy
from likelihood import log_likelihoods
from measuring import indexed, load_documents, print_table, unlabelled
from phil.arrays import Rows
from phil.text.bags import count_terms

HELD_OUT = 2_000


def terminals_of(documents, state):
    """Split by the lexicon alone, so that both networks are scored on the same terminals."""
    model, analyzer = state.model, state.analyzer
    tokens = analyzer.split(part for each in documents for part in (each["title"], each["text"]))
    keys, width = analyzer.keys(tokens.spellings())[tokens.words], len(model.keys)
    split = model.lexicon.split(keys, model.terminals_of(keys), tokens.starts, width)
    return Rows(*count_terms(split, tokens.starts, width))


def score_set(path):
    documents = load_documents(path)
    train, test = (unlabelled(documents, split) for split in ("train", "test"))
    row, scores = [path.parent.name], []
    with indexed(train, learn=False) as collection:
        for manner in (without_hierarchy, nullcontext):
            with manner():
                concepts = collection.learn()["concepts"]
            state = collection._keeper.state()
            texts = terminals_of(test[:: len(test) // HELD_OUT + 1], state)
            scores.append(log_likelihoods(state.model.network, texts))
            row += [concepts, f"{scores[-1].mean():.2f}"]
    gains = scores[1] - scores[0]
    return [*row, f"{gains.mean():.2f} ± {gains.std() / np.sqrt(len(gains)):.2f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    rows = list(map(score_set, parser.parse_args().corpora))
    print_table(
        ["Set", "Flat concepts", "Nats a text", "With hierarchy", "Nats a text", "Gain"], rows
    )


if __name__ == "__main__":
    main()
