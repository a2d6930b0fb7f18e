"""Chooses the threads' documents: by a close search, and where that is not enough, a wide one."""

import numpy as np

from phil.arrays import Floats, Ints
from phil.threads.interest import Interest, interest_of
from phil.threads.judging import Judge
from phil.threads.kinship import kinship_of
from phil.threads.links import links_of, without_side_roads
from phil.threads.pairs import Comparer, clock_of, pace
from phil.threads.paths import is_whole, seams, within
from phil.threads.picking import best_of, gather
from phil.threads.profiles import Profiles
from phil.threads.revising import Reviser
from phil.threads.sampling import Sampler

FEW = 2_000  # documents; so few may have no close stories, and are quick to search again
_UNRELATED = 0.02  # added to each likeness, so that one unlike pair does not rule out a path
_DRAFTS = 2  # for each thread


def choose_paths(profiles: Profiles, times: Floats, k: int, length: int, seed: int) -> Ints:
    """Return up to `k` rows of documents, which share none, as they were chosen."""
    if length > len(times):
        return np.zeros((0, length), np.int64)
    clock, interest = clock_of(times, length), interest_of(profiles, Comparer(profiles))
    close = _close_paths(profiles, interest.overall, clock, k, length, seed)
    originals = np.count_nonzero(interest.prose)
    if len(close) >= k and originals > max(FEW, len(times) / 2):
        return close[:k]
    return _wide_paths(profiles, interest, clock, close, k, seed)


def _close_paths(
    profiles: Profiles, interest: Floats, clock: Floats, k: int, length: int, seed: int
) -> Ints:
    """Return paths on the main subjects, in which every step is a strong link and none a copy."""
    compare = Comparer(profiles)

    def rate(paths: Ints) -> Floats:
        likeness, _, is_copy = within(paths, compare)
        coherence = np.exp(np.log(likeness + _UNRELATED).mean(axis=1))
        worth = coherence * pace(np.diff(clock[paths])).mean(axis=1) * interest[paths].mean(axis=1)
        is_story = is_whole(seams(likeness, length), likeness.mean(axis=1)) & ~is_copy.any(axis=1)
        return np.where(is_story, worth, 0)

    links = links_of(profiles.terms, interest > 0, clock, compare, length)
    sampler = Sampler(profiles, without_side_roads(links, clock), interest, length, seed)
    return gather(sampler, rate, profiles, k)


def _wide_paths(
    profiles: Profiles, interest: Interest, clock: Floats, close: Ints, k: int, seed: int
) -> Ints:
    """Return the best of the close paths and of those that run through kin, copies included."""
    length, size, is_original = close.shape[1], len(clock), interest.prose > 0
    kinship = kinship_of(profiles, is_original, length)
    kin, judge = kinship.profiles, Judge(profiles, kinship, interest.prose, clock)
    links = links_of(kin.terms, np.ones(size, np.bool_), clock, Comparer(kin), length)
    sampler = Sampler(profiles, links, np.ones(size), length, seed)
    loose = gather(sampler, judge, kin, _DRAFTS * k)
    drafts = best_of(np.concatenate([close, loose]), judge, kin, _DRAFTS * k)
    revise = Reviser(profiles, kin, links, is_original, clock, sampler, judge)
    chosen = best_of(np.concatenate([drafts[:0], *map(revise, drafts)]), judge, kin, k)
    if len(chosen) < min(k, len(drafts)):  # revised paths can overlap where their drafts did not
        sampler = Sampler(profiles, links, np.ones(size), length, seed)
        sampler.withdraw(chosen)
        chosen = np.concatenate([chosen, gather(sampler, judge, kin, k - len(chosen))])
    return chosen[:k]
