"""A DPP over items that can be listed (Kulesza and Taskar, 2012)."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from phil.arrays import Floats, Ints
from phil.dpp.blas import threads_for
from phil.dpp.checks import Seed, as_items, as_log_quality, as_matrix, as_random
from phil.dpp.choosing import as_costs, choose_greedily, filled
from phil.dpp.eigenvectors import Eigenvectors, decompose
from phil.dpp.gram import of_kernel
from phil.dpp.sampling import Sampler
from phil.dpp.similarity import Features, Similarity
from phil.dpp.spectrum import Spectrum
from phil.errors import InputError, check_whole

_NO_ITEMS, _NO_LOGS = np.zeros(0, np.int64), np.zeros(0)


class DPP:
    """A distribution over sets Y of the items 0 to N - 1, with P(Y) in proportion to det L[Y].

    Make one with `from_features` or `from_kernel`. It keeps the matrix given, not a copy, so
    leave that unchanged. Giving a method `k` asks about the k-DPP: the sets of exactly k items.
    """

    def __init__(
        self, similarity: Similarity, log_quality: Floats = _NO_LOGS,
        included: Ints = _NO_ITEMS, excluded: Ints = _NO_ITEMS,
    ) -> None:  # fmt: skip
        if not isinstance(similarity, Similarity):
            raise InputError("make a DPP with DPP.from_kernel or DPP.from_features")
        self._similarity, self._log_quality = similarity, log_quality
        self._included, self._excluded = included, excluded

    @classmethod
    def from_features(
        cls,
        features: ArrayLike,
        quality: ArrayLike | None = None,
        *,
        log_quality: ArrayLike | None = None,
        normalize: bool = True,
    ) -> "DPP":
        """L[i, j] is quality[i] × quality[j] × the cosine of rows i and j.

        Unless `normalize`, the rows' inner product takes the place of their cosine.
        """
        similarity = Features(as_matrix("features", features))
        logs = as_log_quality(quality, log_quality, len(similarity.scales))
        return cls(similarity, logs if normalize else logs + similarity.log_lengths())

    @classmethod
    def from_kernel(
        cls,
        kernel: ArrayLike,
        quality: ArrayLike | None = None,
        *,
        log_quality: ArrayLike | None = None,
        repair: bool = False,
    ) -> "DPP":
        """L[i, j] is quality[i] × quality[j] × kernel[i, j], which is positive semi-definite.

        With `repair`, a kernel that is not gives way to the nearest that is.
        """
        similarity = of_kernel(as_matrix("kernel", kernel), repair)
        logs = as_log_quality(quality, log_quality, len(similarity.scales))
        return cls(similarity, logs + similarity.log_lengths())

    def __len__(self) -> int:
        return len(self._log_quality)

    def __repr__(self) -> str:
        given = f", {len(self._included)} included, {len(self._excluded)} excluded"
        return (
            f"<DPP of {len(self)} items{given * bool(self._included.size + self._excluded.size)}>"
        )

    @property
    def rank(self) -> int:
        """The size of the largest set that has a probability."""
        return self._spectrum.rank + len(self._included)

    def log_normalizer(self, k: int | None = None) -> float:
        """Return the log of the sum of det L[Y] over the sets. Over all, that is det(L + I)."""
        if k is not None:
            check_whole("k", k)
            if (k := int(k) - len(self._included)) < 0:
                return -np.inf
        return self._log_weight(self._included) + self._spectrum.log_normalizer(k)

    def log_probability(self, items: Iterable[int], k: int | None = None) -> float:
        """Return the log of the probability that a sample is exactly these items."""
        chosen = as_items("items", items, len(self))
        self._to_draw(k)
        is_allowed = k in (None, len(chosen)) and np.isin(self._included, chosen).all()
        if not is_allowed or len(chosen) > self.rank:
            return -np.inf
        return min(self._log_weight(chosen) - self.log_normalizer(k), 0.0)

    def probability(self, items: Iterable[int], k: int | None = None) -> float:
        return float(np.exp(self.log_probability(items, k)))

    def marginals(self, k: int | None = None) -> Floats:
        """Return each item's probability of being in a sample. They add up to the mean size."""
        shares = self._spectrum.shares(self._to_draw(k))
        with threads_for(self._similarity.matrix):
            parts = [squares @ shares for squares in self._vectors.squares()]
        found = np.concatenate([np.zeros(0), *parts])
        found[self._included] = 1
        return np.asarray(np.minimum(found, 1))

    def marginal_kernel(self, items: Iterable[int]) -> Floats:
        """Return these items' rows and columns of K = L (L + I)⁻¹."""
        chosen = as_items("items", items, len(self))
        rows = self._vectors.of(chosen) * np.sqrt(self._spectrum.shares(None))
        return np.asarray(rows @ rows.T + np.diag(np.isin(chosen, self._included)))

    def inclusion_probability(self, items: Iterable[int], k: int | None = None) -> float:
        """Return the probability that a sample has all of these items, and perhaps others."""
        chosen = np.union1d(as_items("items", items, len(self)), self._included)
        self._to_draw(k)
        if self._log_weight(chosen) == -np.inf:
            return 0.0
        if k is None:
            return float(np.clip(np.linalg.det(self.marginal_kernel(chosen)), 0, 1))
        log_share = self.condition(chosen).log_normalizer(k) - self.log_normalizer(k)
        return float(np.exp(min(log_share, 0)))

    def condition(self, include: Iterable[int] = (), exclude: Iterable[int] = ()) -> "DPP":
        """Return the DPP of the sets that have some items and lack others.

        Items keep their numbers. Its sets hold the included items, and `k` counts them.
        """
        included = np.union1d(self._included, as_items("include", include, len(self), once=False))
        excluded = np.union1d(self._excluded, as_items("exclude", exclude, len(self), once=False))
        if (both := np.intersect1d(included, excluded)).size:
            raise InputError(f"item {both[0]} is both included and excluded")
        log_quality = self._log_quality.copy()
        log_quality[excluded] = -np.inf
        return DPP(self._similarity, log_quality, included, excluded)._if_possible()

    def reweighted(
        self, quality: ArrayLike | None = None, *, log_quality: ArrayLike | None = None
    ) -> "DPP":
        """Return this DPP with each item's quality multiplied by another."""
        logs = self._log_quality + as_log_quality(quality, log_quality, len(self))
        return DPP(self._similarity, logs, self._included, self._excluded)._if_possible()

    def sample(self, k: int | None = None, *, seed: Seed = None) -> Ints:
        """Draw a set exactly, and return its items in rising order.

        No set above the rank has a probability. For such a `k`, a set as large as the rank is
        drawn, and then other items in proportion to L[i, i].
        """
        random, size = as_random(seed), k
        if k is not None:
            check_whole("k", k)
            if k > (available := len(self) - len(self._excluded)):
                raise InputError(f"k is {k:,}, but there are only {available:,} items to draw")
            size = min(k := int(k), self.rank)
        drawn = self._sampler.draw(self._spectrum.choose(self._to_draw(size), random), random)
        items = np.concatenate((self._included, drawn))
        if k is not None and len(items) < k:
            items = filled(
                items, self._by(2 * self._log_quality + random.gumbel(size=len(self))), k
            )
        items.sort()
        return items

    def greedy(
        self,
        k: int | None = None,
        *,
        costs: ArrayLike | None = None,
        budget: float | None = None,
        fill: bool = True,
    ) -> Ints:
        """Return a probable set, in the order in which its items were chosen.

        It grows until it has `k` items or no more fit the budget, by quality alone once the rank
        has run out. With no limit, or unless `fill`, it stops when no item makes it more probable.
        """
        fill = bool(fill) and (k is not None or budget is not None)
        k = len(self) if k is None else min(self._checked(k), len(self))
        limit = as_costs(costs, budget, len(self))
        items = choose_greedily(
            self._similarity, self._log_quality, self._included, k, *limit, fill
        )
        if fill and len(items) < k:
            return filled(items, self._by(self._log_quality), k, *limit)
        return items

    @cached_property
    def _decomposed(self) -> tuple[Spectrum, Eigenvectors]:
        with threads_for(self._similarity.matrix):
            logs, vectors = decompose(self._similarity, self._log_quality, self._included)
        return Spectrum(logs), vectors

    @property
    def _spectrum(self) -> Spectrum:
        return self._decomposed[0]

    @property
    def _vectors(self) -> Eigenvectors:
        return self._decomposed[1]

    @cached_property
    def _sampler(self) -> Sampler:
        with threads_for(self._similarity.matrix):
            return Sampler(self._vectors, self._spectrum.rank)

    def _log_weight(self, items: Ints) -> float:
        if not len(items):
            return 0.0
        return 2 * float(self._log_quality[items].sum()) + self._similarity.log_volume(items)

    def _if_possible(self) -> "DPP":
        if self._log_weight(self._included) == -np.inf:
            raise InputError(
                f"no set with the items {self._included.tolist()!r:.80} has a probability: "
                "one has no quality, or is a duplicate or a combination of the others"
            )
        return self

    def _checked(self, k: int) -> int:
        check_whole("k", k)
        if k < len(self._included):
            raise InputError(f"k is {k}, but {len(self._included)} items are included")
        return int(k)

    def _to_draw(self, k: int | None) -> int | None:
        """Return how many items a set of `k` has besides the included ones."""
        if k is None:
            return None
        if self._checked(k) > self.rank:
            raise InputError(f"no set of {k:,} has a probability, since the rank is {self.rank:,}")
        return int(k) - len(self._included)

    def _by(self, keys: Floats) -> Ints:
        """Return the items that are not excluded, highest key first."""
        order = np.argsort(-keys, kind="stable")
        return order[~np.isin(order, self._excluded)]
