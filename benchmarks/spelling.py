"""Spelling correction, beside symspellpy with the same collection's words."""

import argparse
import re
import time
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from symspellpy import SymSpell, Verbosity
from symspellpy.editdistance import DistanceAlgorithm, EditDistance

from measuring import indexed, load_documents, one_by_one, print_table, race, use_threads

WORD = re.compile(r"[^\W\d_]+")


class Symspell:
    """Allows two edits, with its compiled distance, and asks only for the best guess."""

    def __init__(self, counts):
        self.index = SymSpell(distance_comparer=EditDistance(DistanceAlgorithm.DAMERAU_OSA_FAST))
        for word, count in counts.items():
            self.index.create_dictionary_entry(word, count)

    def word(self, word):
        return self.index.lookup(word.lower(), Verbosity.TOP, include_unknown=True)[0].term

    def text(self, text):
        return WORD.sub(lambda match: self.word(match[0]), text)


def load_pairs(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def accuracies(spell, pairs):
    """Return the share of right first guesses: in all, in the odd lines and in the even ones."""
    right = [spell(wrong).lower() == meant.lower() for wrong, meant in pairs]
    return [sum(some) / len(some) for some in (right, right[::2], right[1::2])]


def kept_words(text, meant):
    """Return the places among the words that were meant of those that a text has."""
    matcher = SequenceMatcher(None, text.lower().split(), meant.lower().split(), autojunk=False)
    return {
        at for _, first, size in matcher.get_matching_blocks() for at in range(first, first + size)
    }


def mending(spell, pairs):
    """Count the wrong words, those mended, the right words, and those spoiled."""
    totals = Counter()
    for wrong, meant in pairs:
        before, after = kept_words(wrong, meant), kept_words(spell(wrong), meant)
        totals.update(wrong=len(meant.split()) - len(before), mended=len(after - before))
        totals.update(right=len(before), spoiled=len(before - after))
    return list(totals.values())


def first_guesses(collection, symspell, pairs):
    words = [wrong for wrong, _ in pairs]
    times = race(
        {
            "Phil spell": one_by_one(collection.spell, words),
            "Phil spell_many": lambda: collection.spell_many(words),
            "symspellpy": one_by_one(symspell.word, words),
        }
    )
    spells = collection.spell, lambda word: collection.spell_many([word])[0], symspell.word
    return [
        [
            name,
            *accuracies(spell, pairs),
            f"{len(words) / each:,.0f}",
            f"{times['symspellpy'] / each:.2f}x",
        ]
        for (name, each), spell in zip(times.items(), spells, strict=True)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("spelling", type=Path, help="has wikipedia.tsv and holbrook-sentences.tsv")
    arguments = parser.parse_args()
    use_threads(1)
    documents = load_documents(arguments.corpus)
    words = load_pairs(arguments.spelling / "wikipedia.tsv")
    sentences = load_pairs(arguments.spelling / "holbrook-sentences.tsv")
    texts = (f"{each.get('title', '')} {each['text']}".lower() for each in documents)
    counts = Counter(word for text in texts for word in WORD.findall(text))
    symspell, its_start = timed(lambda: Symspell(counts))
    with indexed(documents, learn=False) as collection:
        _, start = timed(lambda: collection.spell("mispeling"))
        print(f"Phil's first call: {start:.2f} s; symspellpy's build: {its_start:.2f} s\n")
        header = [
            "First guess",
            "All",
            "Odd lines",
            "Even lines",
            "Words a second",
            "Against symspellpy",
        ]
        print_table(header, first_guesses(collection, symspell, words))
        rows = [["symspellpy, word by word", *mending(symspell.text, sentences)]]
        rows.append(["Phil, no network", *mending(collection.spell, sentences)])
        collection.learn()
        rows.append(["Phil", *mending(collection.spell, sentences)])
    print_table(["Sentences", "Wrong words", "Mended", "Right words", "Spoiled"], rows)


if __name__ == "__main__":
    main()
