"""Keeps the best of the sampled paths.

A path's quality in the DPP sees one link at a time, so it misses a thread that drifts off its story
or comes back to a copy. Here every two documents of a path are compared.
"""

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.sparse import add_cosines, summed
from phil.threads.interest import interest_of
from phil.threads.links import links_of
from phil.threads.pairs import Comparer, clock_of, pace
from phil.threads.profiles import Profiles, width_of
from phil.threads.sampling import Sampler

_KEPT = 10  # of one draw, which has about a dozen paths for each
_PATIENCE = 3  # draws in a row that hold no story
_UNRELATED = 0.02  # added to each likeness, so that one unlike pair does not rule out a path
# A path is two stories if its start and its rest, or one document and the rest, are less alike
# than this, or than this share of its mean likeness. Any looser, and 300 wire stories gave jumbles.
_LOOSEST, _SEAM = 0.02, 0.3
_REPULSION = 2  # a power; at 1 a large story took a second thread before a small one had any
_SAME_STORY = 0.5  # the cosine of two threads


def choose_paths(profiles: Profiles, times: Floats, k: int, length: int, seed: int) -> Ints:
    """Return up to `k` rows of documents, which share none, as they were chosen."""
    chosen: Ints = np.zeros((0, length), np.int64)
    if length > len(times):
        return chosen
    compare, clock = Comparer(profiles), clock_of(times, length)
    interest = interest_of(profiles, compare)
    links = links_of(profiles.terms, interest > 0, clock, compare, length)
    sampler = Sampler(profiles, links, interest, length, seed)
    failures = 0
    while len(chosen) < k and failures < _PATIENCE and len(paths := sampler.draw()):
        worth = _coherence(paths, compare) * pace(np.diff(clock[paths])).mean(axis=1)
        worth *= interest[paths].mean(axis=1)
        failures = 0 if worth.any() else failures + 1
        chosen = _extended(chosen, paths, worth, profiles)
        sampler.withdraw(chosen)
    return chosen[:k]


def _pooled(rows: Rows, paths: Ints) -> Rows:
    """Return the sum of each path's rows."""
    members = rows.take(paths.ravel())
    owners = members.row_of_each() // paths.shape[1]
    return summed(owners, members.columns, members.values, len(paths), width_of(members))


def _coherence(paths: Ints, compare: Comparer) -> Floats:
    """Return the geometric mean of the likenesses within each path, or 0 for a bad one."""
    earlier, later = np.triu_indices(paths.shape[1], 1)
    pairs = compare(paths[:, earlier].ravel(), paths[:, later].ravel())
    likeness, is_copy = (each.reshape(len(paths), -1) for each in pairs)
    cuts = [(earlier < place) & (later >= place) for place in range(1, paths.shape[1])]
    cuts += [(earlier == place) | (later == place) for place in range(paths.shape[1])]
    seam = np.min([likeness[:, across].mean(axis=1) for across in cuts], axis=0)
    is_whole = seam >= np.maximum(_LOOSEST, _SEAM * likeness.mean(axis=1))
    coherence = np.exp(np.log(likeness + _UNRELATED).mean(axis=1))
    return np.where(is_whole & ~is_copy.any(axis=1), coherence, 0)


def _extended(chosen: Ints, paths: Ints, worth: Floats, profiles: Profiles) -> Ints:
    """Add paths in turn, each the best once its likeness to the nearest thread is taken off."""
    every, kept = np.concatenate([paths, chosen]), list[Ints]()
    cosines = np.zeros((len(every), len(every)), np.float32)
    kinds = [
        _pooled(rows, every) for rows in (profiles.concepts, profiles.terms) if len(rows.columns)
    ]
    for rows in kinds:
        add_cosines(*rows, width_of(rows), 1 / len(kinds), cosines)
    nearest = cosines[len(paths) :, : len(paths)].max(axis=0, initial=0)
    is_new = False
    while len(kept) < _KEPT and worth.any():
        best = (worth * (1 - nearest).clip(1e-3) ** _REPULSION).argmax()
        if is_new and nearest[best] > _SAME_STORY:
            break  # the next draw may bring a story that has no thread yet
        is_new = nearest[best] <= _SAME_STORY
        kept.append(paths[best])
        worth = worth * ~np.isin(paths, paths[best]).any(axis=1)
        nearest = np.maximum(nearest, cosines[best, : len(paths)])
    return np.vstack([chosen, *kept])
