"""Draws a page at random: each meaning keeps its places, and a k-DPP draws what fills them."""

import numpy as np

from phil.arrays import Floats, Ints
from phil.dpp.finite import DPP
from phil.search.claims import FAR_BEHIND
from phil.search.meanings import Meanings
from phil.search.options import Options

_OWN = 1e-5  # of each candidate is like no other, so that duplicates can come at last


def drawn_order(meanings: Meanings, options: Options) -> Ints:
    """Return candidates up to the end of the page. Each page is drawn given those before it."""
    page, stop = max(options.stop - options.offset, 1), options.stop
    order = meanings.order(stop + -stop % page, options.diversity)
    members, strict = meanings.members, meanings.claims.strict
    places = order[: len(members)]
    meaning_of, quality = meanings.of_candidates, meanings.qualities(options.diversity)
    is_sure = len(order) and np.count_nonzero(strict > strict[order[0]] * FAR_BEHIND) == 1
    for meaning in np.unique(meaning_of[places]).tolist():
        own = np.flatnonzero(meaning_of[members] == meaning)
        seats = np.flatnonzero(meaning_of[places] == meaning)
        sure = np.flatnonzero((members[own] == order[0]) & is_sure)
        random = np.random.default_rng([options.seed or 0, meaning + 1])
        similarity = meanings.similarity[np.ix_(own, own)]
        drawn = _draw(similarity, quality[own], sure, seats // page, random)
        order[seats] = members[own[drawn]]
    return order[:stop]


def _draw(
    similarity: Floats, quality: Floats, sure: Ints, pages: Ints, random: np.random.Generator
) -> Ints:
    """Return an item for each seat, given the seats' pages. A page's best come first."""
    kernel = similarity + _OWN * np.eye(len(quality))
    dpp, drawn = DPP.from_kernel(kernel, np.sqrt(quality)), sure
    for size in np.unique(pages, return_counts=True)[1].cumsum().tolist():
        new = np.setdiff1d(dpp.condition(drawn).sample(size, seed=random), drawn)
        drawn = np.append(drawn, new[np.argsort(-quality[new], kind="stable")])
    return drawn
