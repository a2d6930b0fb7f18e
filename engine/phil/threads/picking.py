"""Picks good paths that are unlike each other and share no document."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from phil.arrays import Floats, Ints
from phil.sparse import add_cosines
from phil.threads.paths import pooled
from phil.threads.profiles import Profiles, width_of
from phil.threads.sampling import Sampler

Rater = Callable[[Ints], Floats]

_KEPT = 10  # of one draw, which has about a dozen paths for each
_PATIENCE = 3  # draws in a row that hold no story
_REPULSION = 2  # a power; at 1 a large story took a second thread before a small one had any
_SAME_STORY = 0.5  # the cosine of two threads


def gather(sampler: Sampler, rate: Rater, profiles: Profiles, count: int) -> Ints:
    """Draw until at least `count` paths are picked, or the stories run out."""
    chosen: Ints = np.zeros((0, sampler.length), np.int64)
    failures = 0
    while len(chosen) < count and failures < _PATIENCE and len(paths := sampler.draw()):
        worth, is_new = rate(paths), False
        failures = 0 if worth.any() else failures + 1
        for path, nearest in islice(_in_turn(chosen, paths, worth, profiles), _KEPT):
            if is_new and nearest > _SAME_STORY:
                break  # the next draw may bring a story that has no thread yet
            is_new, chosen = nearest <= _SAME_STORY, np.vstack([chosen, path])
        sampler.withdraw(chosen)
    return chosen


def best_of(paths: Ints, rate: Rater, profiles: Profiles, count: int) -> Ints:
    if not len(paths):
        return paths
    picks = islice(_in_turn(paths[:0], paths, rate(paths), profiles), count)
    return np.vstack([paths[:0], *(path for path, _ in picks)])


def _in_turn(
    chosen: Ints, paths: Ints, worth: Floats, profiles: Profiles
) -> Iterator[tuple[Ints, float]]:
    """Yield the best path once its cosine to the nearest thread is taken off, and that cosine."""
    every = np.concatenate([paths, chosen])
    cosines = np.zeros((len(every), len(every)), np.float32)
    kinds = [
        pooled(rows, every) for rows in (profiles.concepts, profiles.terms) if len(rows.columns)
    ]
    for rows in kinds:
        add_cosines(*rows, width_of(rows), 1 / len(kinds), cosines)
    nearest = cosines[len(paths) :, : len(paths)].max(axis=0, initial=0)
    while worth.any():
        best = (worth * (1 - nearest).clip(1e-3) ** _REPULSION).argmax()
        yield paths[best], float(nearest[best])
        worth = worth * ~np.isin(paths, paths[best]).any(axis=1)
        nearest = np.maximum(nearest, cosines[best, : len(paths)])
