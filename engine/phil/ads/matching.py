"""The path of a query: candidates, their quality, the slots of each meaning, and the auction."""

from typing import NamedTuple

import numpy as np

from phil.ads.auction import UNIT_QUALITY, Offers, run_auction
from phil.ads.balances import Balances
from phil.ads.candidates import Candidates, Matcher
from phil.ads.inventory import AD, ADVERTISER, CAMPAIGN
from phil.ads.meanings import meanings_for, quotas_of
from phil.arrays import Ints


class Outcome(NamedTuple):
    entrants: Candidates  # best first
    qualities: list[int]
    winners: list[tuple[int, int | None]]  # the place among the entrants, and the price


def by_relevance(matcher: Matcher, balances: Balances, k: int) -> Outcome:
    found = matcher.candidates(balances.running, floor=0.0, enough=k or 1)
    found = found.keep(np.lexsort((found.positions, -found.relevance))[:k])
    qualities = qualities_of(found, matcher.stock.standing.lineage[found.positions, AD], balances)
    return Outcome(found, qualities.tolist(), [(place, None) for place in range(len(qualities))])


def by_auction(matcher: Matcher, balances: Balances, k: int) -> Outcome:
    stock = matcher.stock
    found = matcher.candidates(balances.running, stock.floor)
    lineage = stock.standing.lineage[found.positions]
    qualities = qualities_of(found, lineage[:, AD], balances)
    order = np.lexsort((found.positions, -(found.bids * qualities.astype(np.float64))))
    order = order[(balances.funded[lineage[:, CAMPAIGN]] & (found.bids >= stock.reserve))[order]]
    found, advertisers = found.keep(order), lineage[order, ADVERTISER].tolist()
    meanings, quotas = [0] * len(order), [k]
    is_contested = len(order) > k > 1 and len(set(advertisers)) > 1
    if is_contested and (split := meanings_for(stock, matcher.asked.question, found.positions)):
        meanings, likelihoods = split[0].tolist(), split[1]
        present = [meaning for meaning, _ in set(zip(meanings, advertisers, strict=True))]
        rivals = np.bincount(present, minlength=len(likelihoods))
        quotas = quotas_of(rivals, likelihoods, meanings[0], k)
    offers = Offers(found.bids.tolist(), qualities[order].tolist(), advertisers, meanings)
    return Outcome(found, [*offers.qualities], [*run_auction(offers, quotas, k, stock.reserve)])


def qualities_of(found: Candidates, ads: Ints, balances: Balances) -> Ints:
    qualities = found.relevance * (UNIT_QUALITY * balances.responses(ads))
    return np.maximum(qualities.astype(np.int64), 1)
