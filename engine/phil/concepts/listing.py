"""The concepts of a network or of a text, and its compounds, in words that people can read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phil.arrays import Ints, Rows
from phil.index.model import Model
from phil.text.analyzer import Analyzer

TERMS = 10
_LEAST_BELIEF = 0.02
_WORDS = 10


@dataclass(frozen=True)
class Concept:
    id: int
    label: str
    terms: list[str]  # the words and compounds that tell most of it
    parents: list[int]  # the stronger first
    belief: float  # that it is active in the text, or with no text, in any one
    words: list[str]  # of the text, that raised it


class _Reading(NamedTuple):
    terminals: Ints  # of the text, in order
    written: list[str]  # how the text spells each
    beliefs: Rows


def of_network(model: Model) -> list[Concept]:
    """Return every concept, each before its children."""
    chances = model.network.chance.tolist()
    return [_concept(model, number, chance, []) for number, chance in enumerate(chances)]


def of_text(model: Model, analyzer: Analyzer, title: str, text: str) -> list[Concept]:
    """Return the concepts that a text raises, likeliest first."""
    terminals, written, (_, concepts, beliefs) = _read(model, analyzer, title, text)
    believed = dict(zip(concepts.tolist(), beliefs.tolist(), strict=True))
    spelling = dict(zip(terminals.tolist()[::-1], written[::-1], strict=True))
    evidence = _evidence(model, np.unique(terminals), believed)
    found = []
    for number in sorted(believed, key=lambda number: (-round(believed[number], 3), -number)):
        if believed[number] >= _LEAST_BELIEF:
            best = sorted(evidence[number], key=evidence[number].__getitem__, reverse=True)
            words = [spelling[terminal] for terminal in best[:_WORDS]]
            found.append(_concept(model, number, believed[number], words))
    return found


def compounds_of(model: Model) -> list[str]:
    """Return the lexicon, commonest first."""
    compounds = model.lexicon.compounds
    return model.spellings(compounds[np.argsort(-model.rates[compounds], kind="stable")])


def compounds_in(model: Model, analyzer: Analyzer, title: str, text: str) -> list[str]:
    return [term for term in _read(model, analyzer, title, text).written if " " in term]


def as_tree(concepts: Sequence[Concept]) -> Iterator[tuple[int, Concept]]:
    """Yield each concept and its depth, below the first of its parents that is among them."""
    ids, below = {concept.id for concept in concepts}, defaultdict(list)
    for concept in concepts:
        below[next(filter(ids.__contains__, concept.parents), None)].append(concept)
    waiting = [(0, concept) for concept in reversed(below[None])]
    while waiting:
        depth, concept = waiting.pop()
        yield depth, concept
        waiting += [(depth + 1, child) for child in reversed(below[concept.id])]


def _concept(model: Model, number: int, belief: float, words: list[str]) -> Concept:
    label, terms, parents = model.outline(number)
    return Concept(number, label, terms[:TERMS], [*parents], belief, words)


def _read(model: Model, analyzer: Analyzer, title: str, text: str) -> _Reading:
    tokens = analyzer.split([title, text])
    spellings = tokens.spellings()
    keys = analyzer.keys(spellings)[tokens.words]
    split, beliefs = model.read(keys, model.terminals_of(keys), tokens.starts)
    places, words = np.flatnonzero(split < len(model.keys)), tokens.words.tolist()
    spans = zip(places.tolist(), model.words.take(split[places]), strict=True)
    typed = [spellings[word] for word in words]
    written = [b" ".join(typed[at : at + 1 + term.count(b" ")]).decode() for at, term in spans]
    return _Reading(split[places], written, beliefs)


def _evidence(
    model: Model, terminals: Ints, believed: dict[int, float]
) -> dict[int, dict[int, float]]:
    """Return the log odds that terminals give each concept, directly or through a child."""
    links = model.network.links._replace(values=model.network.evidence).take(terminals)
    links = links.keep(np.isin(links.columns, list(believed)))
    evidence: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    entries = terminals[links.row_of_each()], links.columns, links.values
    for terminal, concept, odds in zip(*(column.tolist() for column in entries), strict=True):
        evidence[concept][terminal] = odds
    for child in sorted(believed, reverse=True):
        for parent in model.outline(child).parents:
            for terminal, odds in evidence[child].items():
                evidence[parent][terminal] += odds * believed[child] / 2
    return evidence
