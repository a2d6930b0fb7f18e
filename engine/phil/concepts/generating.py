"""Texts made by running the network forward."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from phil.errors import InputError
from phil.index.model import Model
from phil.network.generation import Sampler

_TRIES = 100  # a draw in which nothing fires is no text


@dataclass(frozen=True)
class Generated:
    text: str
    terms: list[str]  # the same, word by word and compound by compound
    concepts: list[int]  # that were active


def generate(model: Model, concept: int | None, count: int, seed: int) -> list[Generated]:
    last = model.network.concepts - 1
    if concept is not None and not (isinstance(concept, Integral) and 0 <= concept <= last):
        raise InputError(f"there is no concept {concept!r}; `phil concepts` lists 0 to {last}")
    sampler = Sampler(model.network, np.random.default_rng(seed))
    return [_draw(model, sampler, concept) for _ in range(count)]


def _draw(model: Model, sampler: Sampler, start: int | None) -> Generated:
    for _ in range(_TRIES):
        terminals, concepts = sampler.text(sampler.scale(), None if start is None else int(start))
        if len(terminals):
            break
    terms = model.spellings(terminals)
    return Generated(" ".join(terms), terms, concepts)
