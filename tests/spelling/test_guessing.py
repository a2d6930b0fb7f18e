"""The pruned search for guesses, against scoring every word."""

import random
from collections import Counter
from functools import cache
from math import log

import pytest

from phil.documents import to_document
from phil.index.segment import analyze, build_segment
from phil.index.snapshot import Part, Snapshot
from phil.spelling import dictionary, mistakes
from phil.text.analyzer import analyzer_for

COSTS = mistakes.cost_tables()


def slot(letter):
    return mistakes.SLOTS[ord(letter)] if letter else 0


def lone(table, word, at):
    before, after = word[:at][-1:], word[at + 1 : at + 2]
    if before == word[at]:
        return mistakes.DOUBLING
    return min(COSTS[table, slot(word[at]), slot(each)] for each in (before, after))


def cost_of(typed, word):
    @cache
    def cost(i, j):
        ways = [] if i or j else [0]
        if i:
            ways.append(cost(i - 1, j) + lone(mistakes.ADDING, typed, i - 1))
        if j:
            ways.append(cost(i, j - 1) + lone(mistakes.OMITTING, word, j - 1))
        if i and j:
            replaced = COSTS[mistakes.REPLACING, slot(typed[i - 1]), slot(word[j - 1])]
            ways.append(cost(i - 1, j - 1) + replaced * (typed[i - 1] != word[j - 1]))
        if i > 1 and j > 1 and typed[i - 2 : i] == word[j - 2 : j][::-1]:
            ways.append(cost(i - 2, j - 2) + mistakes.TRANSPOSED)
        return min(ways)

    first = mistakes.FIRST_MOVED if typed[:2] == word[1::-1] else mistakes.FIRST_WRONG
    return cost(len(typed), len(word)) + first * (typed[0] != word[0])


def is_searched(typed, word):
    growth = abs(len(typed) - len(word))
    return growth <= 3 if typed[0] == word[0] else growth <= 1 and typed[-1] == word[-1]


def test_pruning_loses_no_guess():
    rng, analyzer, limit = random.Random(0), analyzer_for("none"), 8.5  # under three replacements

    def made():
        return "".join(rng.choices("aecstl", k=rng.randint(4, 6)))

    uses = Counter({made(): rng.choice([1, 1, 2, 5, 40]) for _ in range(900)})
    document = to_document({"id": "a", "text": " ".join(uses.elements())})
    part = Part.whole(build_segment(analyzer, [analyze(analyzer, [1], [document])]))
    words = dictionary.Dictionary(Snapshot(analyzer, [part], None))
    for typed in sorted({made() for _ in range(60)} - uses.keys()):
        scores = sorted(
            cost + dictionary._RARITY * log(uses.total() / count)
            for word, count in uses.items()
            if is_searched(typed, word) and (cost := cost_of(typed, word)) <= limit
        )
        worst = dictionary._NEW_WORD + dictionary._NEW_LETTER * len(typed)
        wanted = [score for score in scores if score < worst and score <= scores[0] + 1.25][:6]
        found = [score for score, _ in words.guesses(typed.encode(), limit, 1.25)]
        assert found == pytest.approx(wanted, abs=1e-4)
