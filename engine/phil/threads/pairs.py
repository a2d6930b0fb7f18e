"""Compares pairs of documents: are they one story, are they one text, and how far apart in time."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Ints
from phil.kernels import guarded, uint64
from phil.threads.profiles import Profiles, width_of

_CONCEPTS_SHARE = 0.8  # terms tell stories apart, and concepts keep a word's meanings apart
_ECHO_PENALTY = 2  # a follow-up says something new, while a weekly report repeats its phrases
_COPY = 0.6  # the mean of the cosines by terms and by phrases; corrections of a story pass it
_STRIDE = 0.12  # of the collection's time: a thread that spans so much has most of its worth
_STANDING = 0.2  # the worth of a step that takes no time


class Comparison(NamedTuple):
    likeness: Floats  # less for phrases in common, and zero for a copy
    plain: Floats  # by terms and concepts alone
    is_copy: Flags


class Comparer:
    def __init__(self, profiles: Profiles) -> None:
        self._kinds = [(*rows, width_of(rows)) for rows in profiles[:3]]
        self._has_concepts = np.diff(profiles.concepts.starts) > 0

    def __call__(self, sources: Ints, targets: Ints) -> Comparison:
        """Compare each source with its target. It is quickest if equal sources are together."""
        pairs = sources.astype(np.int64), targets.astype(np.int64)
        terms, phrases, concepts = (_products(*kind, *pairs) for kind in self._kinds)
        concepts[~(self._has_concepts[sources] | self._has_concepts[targets])] = 1
        is_copy = terms + phrases >= 2 * _COPY
        plain = terms * (1 - _CONCEPTS_SHARE * (1 - concepts))
        novelty = (1 - phrases).clip(0) ** _ECHO_PENALTY * ~is_copy
        return Comparison(plain * novelty, plain, is_copy)


def clock_of(times: Floats, length: int) -> Floats:
    """Return the times in units of a fair step. Quartiles are not upset by a stray date."""
    early, late = np.quantile(np.unique(times), [0.25, 0.75])
    return np.asarray((times - times[0]) / (2 * (late - early) * _STRIDE / length or 1))


def pace(gaps: Floats) -> Floats:
    """Return the worth of steps, by the clock's time that they take."""
    return 1 - (1 - _STANDING) / (1 + gaps)


@guarded
def _products(
    starts: Ints, columns: Ints, values: Floats, width: int, sources: Ints, targets: Ints
) -> Floats:
    dense, products = np.zeros(width, np.float32), np.empty(len(targets), np.float32)
    held = sources[0] if len(sources) else 0
    for pair, source in enumerate(sources):
        if source != held or not pair:
            for entry in range(starts[held], starts[held + 1]):
                dense[columns[entry]] = 0
            for entry in range(starts[source], starts[source + 1]):
                dense[columns[entry]] = values[entry]
            held = source
        total = np.float32(0)
        for entry in range(uint64(starts[targets[pair]]), uint64(starts[targets[pair] + 1])):
            total += values[entry] * dense[columns[entry]]
        products[pair] = total
    return products
