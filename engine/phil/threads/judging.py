"""What a path is worth as a thread, when looser paths and near-copies compete with close ones."""

import numpy as np

from phil.arrays import Flags, Floats, Ints
from phil.sparse import add_cosines, row_sums, strongest
from phil.threads.kinship import Kinship
from phil.threads.pairs import Comparer, Comparison, pace
from phil.threads.paths import is_whole, rifts, seams, shared_terms, within
from phil.threads.profiles import Profiles, width_of

_PLAINEST = 10  # times the background; with no limit, tables in rare words came first
_EVENNESS = 1.5  # a power; at 1 a stranger with one word of a story got into it
_CHANCE = 0.04  # a path's mean likeness; unrelated documents reach it by a word here and there
_STRANGER = 0.02  # a seam; below it, short stories were padded to length with strangers
_PROSE = 1.5  # a power; at 1 more chains of notices came before news
_QUIET = 0.005  # added to the background, so that rare words alone do not make a story
# The least novelty and prose, which a copy has. Chosen so that updates from a template come after
# stories in their own words, and before filler.
_REPEAT, _DULL = 0.1, 0.5
_KEY_TERMS, _LEAST_BOND, _MOST_DOUBT = 4, 0.05, 3


class Judge:
    """Favours paths whose documents are far more like each other than like the rest."""

    def __init__(self, profiles: Profiles, kinship: Kinship, prose: Floats, clock: Floats) -> None:
        terms = self._terms = profiles.terms
        self._compare, self._compare_kin = Comparer(profiles), Comparer(kinship.profiles)
        self._nearest, self._clock = kinship.nearest, clock
        self._holders = terms.transposed(width_of(terms))
        self._prose = np.maximum(prose, _DULL * profiles.wordiness**4)
        others = np.bincount(terms.columns, terms.values)[terms.columns] - terms.values
        self._background = row_sums(terms._replace(values=terms.values * others)) / terms.height

    def __call__(self, paths: Ints) -> Floats:
        """Return each path's worth, or 0 if it is not one story."""
        pairs, length = within(paths, self._compare), paths.shape[1]
        plain = _unpadded(pairs)
        likeness = plain.mean(axis=1).clip(1e-9)
        background = self._background[paths].mean(axis=1) + _QUIET
        seam = seams(plain, length)
        contrast = (
            np.minimum(likeness / background, _PLAINEST) ** 2 * (seam / likeness) ** _EVENNESS
        )
        novelty = pairs.likeness.mean(axis=1) / likeness * ~pairs.is_copy.any(axis=1)
        # The larger the crowd that a path was picked from, the more of its likeness may be luck.
        crowd = len(self._clock) * background / likeness
        bond = self._bond(paths) ** np.log2(crowd / length).clip(0, _MOST_DOUBT)
        worth = (
            contrast
            * bond
            * np.sqrt(novelty.clip(_REPEAT))
            * self._prose[paths].mean(axis=1) ** _PROSE
        )
        worth *= pace(np.diff(self._clock[paths])).mean(axis=1)
        earlier, later = (self._clock[paths[:, each]] for each in np.triu_indices(length, 1))
        has_twins = (pairs.is_copy & (earlier == later)).any(axis=1)
        is_related = (likeness >= _CHANCE) & (seam >= _STRANGER)
        return np.where(is_related & self._are_kin(paths) & ~has_twins, worth, 0)

    def _are_kin(self, paths: Ints) -> Flags:
        # Stories from one template are alike too, but each document has a far closer one.
        likeness, length = within(paths, self._compare_kin).plain, paths.shape[1]
        usual = np.maximum(likeness.mean(axis=1), self._nearest[paths].mean(axis=1))
        return is_whole(np.minimum(seams(likeness, length), rifts(likeness, length)), usual)

    def _bond(self, paths: Ints) -> Floats:
        """Return the mean correlation of each path's key terms, over the whole collection.

        A story's words bring each other along. Words that filler shares by chance do not.
        """
        keys = strongest(shared_terms(self._terms, paths), _KEY_TERMS)
        terms, places = np.unique(keys.columns, return_inverse=True)
        holders, size = self._holders.take(terms), self._terms.height
        cosines = np.zeros((len(terms), len(terms)), np.float32)
        add_cosines(*holders[:2], np.ones_like(holders.values), size, 1.0, cosines)
        shares = np.diff(holders.starts) / (size + 1)
        chance, room = (np.sqrt(np.outer(each, each)) for each in (shares, 1 - shares))
        correlations = (cosines - chance) / room
        np.fill_diagonal(correlations, 0)
        bonds = [
            correlations[np.ix_(each, each)].sum() / max(len(each) * (len(each) - 1), 1)
            for each in np.split(places, keys.starts[1:-1])
        ]
        return np.asarray(np.maximum(bonds, _LEAST_BOND))


def _unpadded(pairs: Comparison) -> Floats:
    """Return the plain likenesses. Copies count as an average pair, unless there is no other."""
    others = (~pairs.is_copy).sum(axis=1, keepdims=True)
    average = (pairs.plain * ~pairs.is_copy).sum(axis=1, keepdims=True) / others.clip(1)
    return np.where(pairs.is_copy & (others > 0), average, pairs.plain)
