"""The generalised second-price auction, in whole numbers.

Offers are taken by bid × quality, one for each advertiser, while their meaning has slots left.
Slots that are left over go to the best of the rest. A winner pays the least that keeps its slot.
"""

from collections.abc import Sequence
from typing import NamedTuple

UNIT_QUALITY = 1_000_000


class Offers(NamedTuple):
    """In order of bid × quality, highest first."""

    bids: Sequence[int]
    qualities: Sequence[int]
    advertisers: Sequence[int]
    meanings: Sequence[int]


def run_auction(
    offers: Offers, quotas: Sequence[int], k: int, reserve: int
) -> list[tuple[int, int]]:
    """Return the place among the offers and the price of each slot's winner."""
    _, _, advertisers, meanings = offers
    left, winners = list(quotas), dict[int, int]()
    for offer, advertiser in enumerate(advertisers):
        if len(winners) == k:
            break
        if advertiser not in winners and left[meanings[offer]]:
            winners[advertiser] = offer
            left[meanings[offer]] -= 1
    by_quota = set(winners.values())
    for offer, advertiser in enumerate(advertisers):
        if len(winners) == k:
            break
        winners.setdefault(advertiser, offer)

    def price_of(winner: int) -> int:
        """Beat the next ad shown, or any better one that would take the slot."""
        for offer in range(winner + 1, len(advertisers)):
            would_take = winner not in by_quota or meanings[offer] == meanings[winner]
            if winners.get(advertisers[offer], offer if would_take else -1) == offer:
                to_beat = offers.bids[offer] * offers.qualities[offer]
                return min(
                    max(-(-to_beat // offers.qualities[winner]), reserve), offers.bids[winner]
                )
        return reserve

    return [(winner, price_of(winner)) for winner in sorted(winners.values())]
