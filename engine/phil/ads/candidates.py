"""Finds the ads that a query reaches, with their relevance and the keywords that set their bids."""

from typing import NamedTuple

import numpy as np

from phil.ads.inventory import any_among
from phil.ads.keywords import BROAD
from phil.ads.misspellings import mended
from phil.ads.relevance import FLOOR
from phil.ads.stock import Stock
from phil.ads.wording import content_of
from phil.arrays import Flags, Floats, Ints, gather, spanned

# An advertiser's own keyword is worth the default floor, and up to this much of the rest.
_KEYWORD_WORTH = 0.6
_RELATED = 0.3  # of a broad keyword's words, which the query must have or imply
# A ranking is taken so many times as deep while 3 of its last 10 ads pass the floor. On three sets
# with random bids, over 99% of the winners were then those of a depth of 2,000.
DEPTH, _DEEPER, _TAIL, _PASSING = 40, 4, 10, 3
_NONE: Ints = np.zeros(0, np.int64)


class Candidates(NamedTuple):
    positions: Ints
    relevance: Floats
    keywords: Ints  # -1 for an ad that is matched on its text
    bids: Ints

    def keep(self, chosen: Flags | Ints) -> "Candidates":
        return Candidates._make(column[chosen] for column in self)


class Matcher:
    """One query, against one revision of the ads."""

    def __init__(self, stock: Stock, query: str) -> None:
        self.stock, self.asked = stock, stock.judge.ask(query)
        self._positives = self.negatives = _NONE
        table = stock.inventory.keywords
        if len(table.parents):
            words = stock.wording.words(query)
            found, self._size = table.find(words), len(content_of(words))
            if (meant := mended(stock, words)) != words:
                found = np.append(found, table.find(meant))
            negative = table.negative[found]
            self._positives, self.negatives = found[~negative], found[negative]

    def candidates(self, running: Flags, floor: float, enough: int | None = None) -> Candidates:
        """Return the running ads that pass the negatives and the floor: all, or the best few.

        A ranking is followed for as long as its ads pass the floor, since any may bid the most.
        """
        judge, among = self.stock.judge, self.stock.retrievable
        depth, parts = max(DEPTH, enough or 0), []
        if len(self._positives):
            parts.append(self._eligible(self.by_keyword(), running, floor))
        # An ad that a keyword has matched is not judged again.
        judged = dict.fromkeys(parts[0].positions.tolist(), 1.0) if parts else {}
        rankings = judge.rankings(self.asked, among) if among.documents else []
        while rankings:
            lists = [ranking(min(depth, among.documents)).tolist() for ranking in rankings]
            new = sorted(set().union(*lists).difference(judged))
            plain = self._plain(np.array(new, np.int64))
            judged.update(zip(new, plain.relevance.tolist(), strict=True))
            parts.append(self.by_concept(self._eligible(plain, running, floor)))
            if enough and sum(len(part.positions) for part in parts) >= enough:
                break
            rankings = [
                ranking
                for ranking, best in zip(rankings, lists, strict=True)
                if len(best) == depth
                and sum(judged[ad] >= floor for ad in best[-_TAIL:]) >= _PASSING
            ]
            depth *= _DEEPER
        return _joined(parts or [self.by_keyword()])

    def of_ad(self, position: int) -> Candidates:
        """Return one ad as a candidate whatever its standing, unless its keywords rule it out."""
        if position in (literal := self.by_keyword()).positions:
            return literal.keep(literal.positions == position)
        return self.by_concept(self._plain(np.array([position])))

    def by_keyword(self) -> Candidates:
        """Return the ads that have a keyword whose words, or their close variants, are asked."""
        if not len(self._positives):
            return Candidates(_NONE, np.zeros(0), _NONE, _NONE)
        inventory, table = self.stock.inventory, self.stock.inventory.keywords
        starts, members = gather(inventory.member_starts, table.parents[self._positives])
        keywords, ads = np.repeat(self._positives, np.diff(starts)), inventory.members[members]
        bids = self._bids(ads, keywords)
        order, firsts = _best_of_each(ads, table.matches[keywords], -bids)
        sizes = table.term_starts[keywords + 1] - table.term_starts[keywords]
        sizes[table.matches[keywords] == 0] = self._size
        # The longest keyword tells the relevance, so that it does not depend on any bid.
        longest, best = np.maximum.reduceat(sizes[order], firsts), order[firsts]
        doubt = (1 - FLOOR) * (1 - _KEYWORD_WORTH * np.minimum(longest / self._size, 1))
        # A broad "apple" does not vouch for a phone when the query is "apple pie".
        lone = np.flatnonzero((longest == 1) & (table.matches[keywords[best]] == BROAD))
        if len(lone) and self._size > 1:
            doubt[lone[self.stock.judge.is_elsewhere(self.asked, ads[best[lone]])]] = 1
        relevance = 1 - doubt * (1 - self.stock.judge.relevance(self.asked, ads[best]))
        return Candidates(ads[best], relevance, keywords[best], bids[best])

    def by_concept(self, found: Candidates) -> Candidates:
        """Keep the ads that have no keywords, and those that have a broad one near the query."""
        inventory, table = self.stock.inventory, self.stock.inventory.keywords
        free = inventory.by_text[found.positions]
        if free.all():
            return found
        others = found.keep(~free)
        parents = self.stock.standing.lineage[others.positions, :2].ravel()
        lows = table.parents.searchsorted(parents)
        starts, keywords = spanned(lows, table.parents.searchsorted(parents, "right") - lows)
        owners = np.repeat(np.arange(len(parents)) // 2, np.diff(starts))
        broad = (table.matches[keywords] == BROAD) & ~table.negative[keywords]
        keywords, owners = keywords[broad], owners[broad]
        nearness = self._nearness(keywords)
        bids = self._bids(others.positions[owners], keywords)
        order, firsts = _best_of_each(owners, -nearness, -bids)
        best = order[firsts][nearness[order[firsts]] >= _RELATED]
        related = others.keep(owners[best])._replace(keywords=keywords[best], bids=bids[best])
        return _joined([found.keep(free), related])

    def _nearness(self, keywords: Ints) -> Floats:
        table = self.stock.inventory.keywords
        starts, terms = gather(table.term_starts, keywords)
        keys, places = np.unique(table.terms[terms], return_inverse=True)
        support = self.stock.judge.support(self.asked, keys)[places] if len(keys) else np.zeros(0)
        sizes = np.diff(starts)
        sums = np.bincount(np.repeat(np.arange(len(sizes)), sizes), support, len(sizes))
        return np.asarray(sums / np.maximum(sizes, 1))

    def _plain(self, positions: Ints) -> Candidates:
        relevance = self.stock.judge.relevance(self.asked, positions)
        keywords = np.full(len(positions), -1)
        return Candidates(positions, relevance, keywords, self.stock.bids[positions])

    def _bids(self, ads: Ints, keywords: Ints) -> Ints:
        own = self.stock.inventory.keywords.bids[keywords]
        return np.where(own < 0, self.stock.bids[ads], own)

    def _eligible(self, found: Candidates, running: Flags, floor: float) -> Candidates:
        if not len(found.positions):
            return found
        passes = running[found.positions] & (found.relevance >= floor)
        if len(self.negatives):
            barred = self.stock.inventory.keywords.parents[self.negatives]
            passes &= ~any_among(self.stock.standing.lineage[found.positions], barred)
        return found.keep(passes)


def _best_of_each(owners: Ints, first: Ints | Floats, second: Ints) -> tuple[Ints, Ints]:
    """Return an order by owner and then by two keys, and where each owner starts in it."""
    order = np.lexsort((second, first, owners))
    return order, np.flatnonzero(np.diff(owners[order], prepend=-1))


def _joined(parts: list[Candidates]) -> Candidates:
    if len(parts) == 1:
        return parts[0]
    return Candidates._make(map(np.concatenate, zip(*parts, strict=True)))
