"""What a match returns."""

import os
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, json
from msgspec.structs import asdict

from phil.ads.auction import UNIT_QUALITY
from phil.ads.balances import Balances, examined
from phil.ads.keywords import Keywords
from phil.ads.matching import Outcome
from phil.ads.stock import Stock
from phil.ads.tokens import Ticket, sign
from phil.documents import UNSTORABLE
from phil.store.books import Event

_TERM_CHARACTERS = 200
_NONCE_BYTES = 12


class ShownAd(Struct, gc=False):
    id: str
    advertiser: str
    campaign: str
    title: str
    text: str
    url: str | None
    fields: dict[str, Any]
    keyword: str | None  # that set the bid, or None if the ad was matched on its text
    relevance: float
    quality: float
    price_micros: int | None
    click_token: str | None


class Slate(Struct, gc=False):
    """A query's ads, from the first slot down."""

    query: str
    ads: list[ShownAd]
    id: str | None = None  # of the query, when it came from a file

    def __iter__(self) -> Iterator[ShownAd]:
        return iter(self.ads)

    def __len__(self) -> int:
        return len(self.ads)

    def __getitem__(self, slot: int) -> ShownAd:
        return self.ads[slot]

    @property
    def ids(self) -> list[str]:
        return [ad.id for ad in self.ads]

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "query": self.query, "ads": [*map(asdict, self.ads)]}


def slate_of(
    stock: Stock, balances: Balances, query: str, outcome: Outcome, now: float | None
) -> tuple[Slate, list[Event]]:
    """Return the winners. Given the time, also sign their tokens and return their impressions."""
    (positions, relevances, keywords, _), qualities, winners = outcome
    term = UNSTORABLE.sub("\ufffd", " ".join(query.lower().split())[:_TERM_CHARACTERS])
    ads, impressions = [], []
    for slot, (place, price) in enumerate(winners, 1):
        position, keyword, token = positions.item(place), keywords.item(place), None
        ad, _, campaign, advertiser = stock.standing.lineage[position].tolist()
        shown, relevance = json.decode(stock.inventory.ads.body(position)), relevances.item(place)
        number, text, url = _keyword_at(stock.inventory.keywords, keyword)
        if now is not None and price is not None:
            nonce, expires = os.urandom(_NONCE_BYTES), now + stock.token_seconds
            ticket = Ticket(nonce, expires, ad, campaign, number, price, term)
            token, exposure = sign(ticket, stock.market.secret), examined(slot) * relevance
            impressions.append(Event(balances.today(campaign), term, campaign, ad, exposure))
        ads.append(
            ShownAd(
                stock.name(ad), stock.name(advertiser), stock.name(campaign),
                shown["title"], shown["text"], url or shown["url"], shown["fields"],
                text, relevance, qualities[place] / UNIT_QUALITY, price, token,
            )
        )  # fmt: skip
    return Slate(query, ads), impressions


def _keyword_at(table: Keywords, place: int) -> tuple[int, str | None, str | None]:
    if place < 0:
        return 0, None, None
    return table.numbers.item(place), table.written(place), table.urls.at(place).decode()
