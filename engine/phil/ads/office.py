"""Holds the latest revision of a collection's ads, and makes the next."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from phil.ads.balances import Balances
from phil.ads.changes import Changes
from phil.ads.deriving import arrays_of
from phil.ads.stock import Stock
from phil.store.ledger import Ledger, new_revision
from phil.store.market import Market, load_market, save_market
from phil.upkeep.keeper import STALE_SECONDS, Keeper
from phil.upkeep.names import revision_of, stamp_of


class Office:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._latest: tuple[Stock, Balances] | None = None
        self._fresh_until = 0.0
        self._lock = threading.Lock()

    def latest(self) -> tuple[Stock, Balances]:
        """Return what has all of this object's writes, and others' up to a moment ago."""
        state = self._keeper.state()
        with self._lock:
            if not self._latest or time.monotonic() >= self._fresh_until:
                now = time.monotonic()
                with self._keeper.reading() as ledger:
                    self._latest = self._catch_up(ledger)
                self._fresh_until = now + STALE_SECONDS
            stock, balances = self._latest
            if stock.state is not state:
                self._latest = replace(stock, state=state), balances
            return self._latest

    def at(self, ledger: Ledger) -> tuple[Stock, Balances]:
        """Return what one transaction sees."""
        with self._lock:
            self._latest, self._fresh_until = self._catch_up(ledger), 0.0
            return self._latest

    def expire(self) -> None:
        with self._lock:
            self._fresh_until = 0.0

    def write(
        self, plan: Callable[[Ledger, Market], Changes], create: bool = False,
        language: str | None = None,
    ) -> Changes:  # fmt: skip
        """Store the changes to the rows and the market that a plan makes, all or none."""
        with self._keeper.locked(create, language) as ledger:
            stored = load_market(ledger)
            market = structs.replace(stored or Market(secrets.token_hex(32)))
            changes = plan(ledger, market)
            if changes.pairs or market != stored:
                number = (revision_of(f"{market.revision}.") or 0) + 1
                market.revision = stamp_of(new_revision(number))
                if changes.rewords or not stored:
                    market.wording = market.revision
                market.ads += changes.tally["ad", "added"] - changes.tally["ad", "retired"]
                market.unlearned += changes.ads_written
                changes.save(ledger)
                save_market(ledger, market)
                # Readers then find the files made by the time that they see the revision.
                self._keeper.progress("Indexing the ads", 0, None)
                folder = self._keeper.folder(ledger, "ads")
                arrays_of(ledger, market, folder, changes, stored.wording if stored else "")
        self.expire()
        self.latest()[0].sweep()
        return changes

    def _catch_up(self, ledger: Ledger) -> tuple[Stock, Balances]:
        market = load_market(ledger) or Market("")
        stock, balances = self._latest or (None, None)
        if not stock or stock.market.revision != market.revision:
            folder, keeper = self._keeper.folder(ledger, "ads"), self._keeper
            arrays = arrays_of(ledger, market, folder)
            stock, balances = Stock(market, *arrays, keeper.state(), folder, keeper.progress), None
        if not balances or market.turn < balances.turn:  # the store may have been restored
            balances = Balances(stock.standing)
        balances.catch_up(ledger, market.turn, time.time())
        return stock, balances
