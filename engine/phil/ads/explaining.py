"""Says what stopped or placed an ad, by asking the steps of a match in turn."""

from typing import Any

import numpy as np

from phil.ads.auction import UNIT_QUALITY
from phil.ads.balances import Balances
from phil.ads.candidates import Candidates, Matcher
from phil.ads.inventory import AD, ADVERTISER, zone_of
from phil.ads.matching import Outcome, by_auction, qualities_of
from phil.ads.tree import NOUNS, Line
from phil.campaigns import MICROS, amount_of

Verdict = tuple[str, str]  # a reason, and a sentence

_LISTED = 8


def explain(matcher: Matcher, balances: Balances, line: Line, k: int) -> dict[str, Any]:
    stock, (ad, _, campaign, _) = matcher.stock, line
    facts = dict.fromkeys(("keyword", "relevance", "quality", "bid_micros", "slot", "price_micros"))
    stopped = standstill(line, balances.today(campaign.number))
    if not (verdict := ("status", stopped[1]) if stopped else _by_negative(matcher, line)):
        found = matcher.of_ad(stock.position_of(ad.number))
        if len(found.positions):
            facts |= _facts_of(matcher, balances, found)
        verdict = _by_match(matcher, balances, line, facts)
    if not verdict:
        verdict = _by_rank(matcher, by_auction(matcher, balances, k), line, facts)
    shown = facts["slot"] is not None
    return {"ad": ad.name, "shown": shown, "reason": verdict[0], "detail": verdict[1], **facts}


def standstill(line: Line, today: str) -> tuple[str, str] | None:
    """Say in a word and in a sentence what keeps an ad from serving for any query today."""
    ad, now = line[0], f"it is {today} in {zone_of(line[2])}"
    for row in line:
        subject = "The ad" if row is ad else f"Its {NOUNS[type(row)]} {row.name!r}"
        start, end = getattr(row, "start_date", None), getattr(row, "end_date", None)
        if (status := row.state) != "active":
            return "parent " * (row is not ad) + status, f"{subject} is {status}."
        if start and today < start:
            return "not started", f"{subject} has the start date {start}; {now}."
        if end and end < today:
            return "ended", f"{subject} ended with the date {end}; {now}."
    return None if ad.in_stock else ("out of stock", "The product is out of stock.")


def _by_negative(matcher: Matcher, line: Line) -> Verdict | None:
    rows, table = {row.number: row for row in line}, matcher.stock.inventory.keywords
    for place in matcher.negatives.tolist():
        if row := rows.get(table.parents.item(place)):
            keyword, owner = table.written(place), f"{NOUNS[type(row)]} {row.name!r}"
            return "negative", f"The query has the negative keyword {keyword} of the {owner}."
    return None


def _facts_of(matcher: Matcher, balances: Balances, found: Candidates) -> dict[str, Any]:
    stock, keyword = matcher.stock, found.keywords.item()
    quality = qualities_of(found, stock.standing.lineage[found.positions, AD], balances).item()
    return {
        "keyword": stock.inventory.keywords.written(keyword) if keyword >= 0 else None,
        "relevance": found.relevance.item(),
        "quality": quality / UNIT_QUALITY,
        "bid_micros": found.bids.item(),
    }


def _by_match(
    matcher: Matcher, balances: Balances, line: Line, facts: dict[str, Any]
) -> Verdict | None:
    stock, campaign = matcher.stock, line[2]
    if facts["relevance"] is None:
        table = stock.inventory.keywords
        own = np.flatnonzero(
            np.isin(table.parents, (line[0].number, line[1].number)) & ~table.negative
        )
        listed = ", ".join(map(table.written, own[:_LISTED].tolist())) + ", …" * (
            len(own) > _LISTED
        )
        return (
            "match type",
            f"None of its active keywords matches the query: {listed or 'it has none'}.",
        )
    if facts["relevance"] < stock.floor:
        return (
            "floor",
            f"Its relevance, {facts['relevance']:.3f}, is under the floor, {stock.floor}.",
        )
    if not balances.funded[campaign.number]:
        budget = f"daily budget of {amount_of(campaign.daily_budget or 0)}"
        until = f"until midnight in {zone_of(campaign)}"
        return "budget", f"Its campaign {campaign.name!r} has spent its {budget}, {until}."
    if facts["bid_micros"] < stock.reserve:
        bid, reserve = amount_of(facts["bid_micros"]), amount_of(stock.reserve)
        return "rank", f"Its bid, {bid}, is under the reserve price, {reserve}."
    return None


def _by_rank(matcher: Matcher, outcome: Outcome, line: Line, facts: dict[str, Any]) -> Verdict:
    """Also fill in the slot and the price, if it won one."""
    stock, (ad, _, _, advertiser) = matcher.stock, line
    entrants = stock.standing.lineage[outcome.entrants.positions]
    score = f"bid × quality, {facts['bid_micros'] * facts['quality'] / MICROS:.4g}"
    for slot, (place, price) in enumerate(outcome.winners, 1):
        if entrants[place, AD] == ad.number:
            facts |= {"slot": slot, "price_micros": price}
            cost = f"A click costs {amount_of(price or 0)}."
            return "rank", f"It is shown in slot {slot} by its {score}. {cost}"
        if entrants[place, ADVERTISER] == advertiser.number:
            other = stock.name(entrants.item(place, AD))
            return "rank", f"An advertiser gets one slot, and its ad {other!r} has slot {slot}."
    if ad.number not in entrants[:, AD]:
        return "rank", "Ads that are nearer to the query were taken for the auction."
    place, slots = entrants[:, AD].tolist().index(ad.number), len(outcome.winners)
    if any(place < winner for winner, _ in outcome.winners):
        return (
            "rank",
            f"Higher offers than its {score}, took the slots of its meaning of the query.",
        )
    return "rank", f"Its {score}, ranks {place + 1} of {len(entrants)}; slots: {slots}."
