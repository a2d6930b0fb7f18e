"""Writes to the books: impressions in batches, and each click in a transaction of its own."""

import logging
import os
import threading
from collections import deque
from collections.abc import Iterable
from typing import Any

from phil.ads.balances import day_in
from phil.ads.inventory import zone_of
from phil.ads.tokens import Ticket
from phil.errors import InputError, StoreError
from phil.store import books
from phil.store.books import Event
from phil.store.ledger import Ledger
from phil.store.market import (
    AdRow,
    CampaignRow,
    KeywordRow,
    load_market,
    load_rows,
    save_market,
)
from phil.upkeep.keeper import Keeper

_FLUSH_SECONDS = 1.0
_MOST_WAITING = 1_000_000  # while the store cannot be written to; then the oldest are dropped

_log = logging.getLogger("phil")


class Impressions:
    """Holds impressions for a second, and then writes them on a thread of their own."""

    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._timer: threading.Timer | None
        self._start()

    def add(self, events: Iterable[Event]) -> None:
        self._leave_parent()
        self._waiting.extend(events)
        with self._timing:
            if self._timer is None and self._waiting:
                # It is no daemon, so a program that ends without closing still waits for it.
                self._timer = threading.Timer(_FLUSH_SECONDS, self._on_time)
                self._timer.daemon = False
                self._timer.start()

    def flush(self) -> None:
        self._leave_parent()
        with self._flushing:
            events = [self._waiting.popleft() for _ in range(len(self._waiting))]
            try:
                if events:
                    with self._keeper.noting() as ledger:
                        _record(ledger, events)
            except StoreError as error:
                _log.warning("impressions are not recorded yet: %s", error)
                self._waiting.extend(events)

    def close(self) -> None:
        self.flush()
        with self._timing:
            timer, self._timer = self._timer, None
        if timer:
            timer.cancel()

    def _on_time(self) -> None:
        with self._flushing, self._timing:  # so that timers do not pile up behind a long write
            self._timer = None
        self.flush()

    def _leave_parent(self) -> None:
        if self._process != os.getpid():  # after a fork, what was waiting is the parent's
            self._start()

    def _start(self) -> None:
        self._process, self._waiting = os.getpid(), deque[Event](maxlen=_MOST_WAITING)
        self._flushing, self._timing = threading.Lock(), threading.Lock()
        self._timer = None


def charge(ledger: Ledger, ticket: Ticket, arrived: float, now: float) -> dict[str, Any]:
    """Charge a click, unless it has been. The caller holds the store's only write lock."""
    ad = next(iter(load_rows(ledger, AdRow, number=[ticket.ad])), None)
    campaign = next(iter(load_rows(ledger, CampaignRow, number=[ticket.campaign])), None)
    if ad is None or campaign is None:
        raise InputError("the token's ad is not in this copy of the store; nothing was charged")
    replayed, micros = books.was_clicked(ledger, ticket.nonce.hex()), 0
    if not replayed:
        if arrived > ticket.expires:
            raise InputError("the click token has expired; nothing was charged")
        day, micros = day_in(zone_of(campaign), now).isoformat(), ticket.price
        if campaign.daily_budget is not None:
            spent = books.spent(
                ledger, day, campaign.number, campaign.parent, campaign.shared_budget
            )
            micros = max(min(micros, campaign.daily_budget - spent), 0)
        event = Event(day, ticket.term, campaign.number, ad.number, clicks=1, micros=micros)
        books.add_click(ledger, ticket.nonce.hex(), now, event)
        _record(ledger, [event])
    keywords = load_rows(ledger, KeywordRow, number=[ticket.keyword])
    urls = [row.url for row in keywords if row.url and row.parent in (ad.number, ad.parent)]
    return {
        "ad": ad.name,
        "campaign": campaign.name,
        "url": urls[0] if urls else ad.url,
        "charged_micros": micros,
        "replayed": replayed,
    }


def _record(ledger: Ledger, events: list[Event]) -> None:
    if market := load_market(ledger):
        market.turn += 1
        books.record(ledger, events, market.turn)
        save_market(ledger, market)
