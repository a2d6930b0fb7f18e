"""Holds the latest revision of a collection's ads, and makes the next."""

import time
from collections.abc import Callable
from typing import NamedTuple

from msgspec import structs

from phil.ads.balances import Balances
from phil.ads.changes import Changes
from phil.ads.deriving import arrays_of
from phil.ads.inventory import Inventory, Standing
from phil.ads.stock import Stock
from phil.index.files import Arrays, Folder
from phil.store.ledger import Ledger, new_revision
from phil.store.market import Market, load_market, new_secret, save_market
from phil.upkeep.keeper import Keeper
from phil.upkeep.latest import Hesitation, go_ahead
from phil.upkeep.names import number_of, stamp_of


class _Holdings(NamedTuple):
    market: Market
    arrays: tuple[Inventory, Arrays, Standing]
    folder: Folder
    balances: Balances


class Office:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._latest = keeper.follow(self._catch_up)
        self._stock: Stock | None = None

    def latest(self) -> tuple[Stock, Balances]:
        """Return what has all of this object's writes, and others' up to a moment ago."""
        return self._stocked(self._latest.get())

    def at(self, ledger: Ledger) -> tuple[Stock, Balances]:
        """Return what one transaction sees."""
        holdings = self._catch_up(ledger, self._latest.known(), go_ahead)
        self._latest.offer(holdings)
        return self._stocked(holdings)

    def prepare(self) -> None:
        stock = self.latest()[0]
        stock.snapshot  # noqa: B018 (it makes the vectors)
        stock.sweep()

    def close(self) -> None:
        self._stock = None

    def write(
        self, plan: Callable[[Ledger, Market], Changes], create: bool = False,
        language: str | None = None,
    ) -> Changes:  # fmt: skip
        """Store the changes to the rows and the market that a plan makes, all or none."""
        with self._keeper.locked(create, language) as ledger:
            stored = load_market(ledger)
            market = structs.replace(stored or Market(new_secret()))
            changes = plan(ledger, market)
            if changes.pairs or market != stored:
                market.ads += changes.tally["ad", "added"] - changes.tally["ad", "retired"]
                market.unlearned += changes.ads_written
                changes.save(ledger)
                self._revise(ledger, market, changes)
        self.latest()  # which sweeps
        return changes

    def rebuild(self) -> None:
        """Make a revision whose files owe nothing to earlier ones."""
        with self._keeper.locked() as ledger:
            if market := load_market(ledger):
                self._revise(ledger, market, None)
        if market:
            self.prepare()

    def _revise(self, ledger: Ledger, market: Market, changes: Changes | None) -> None:
        earlier = market.wording
        market.revision = stamp_of(new_revision(number_of(market.revision) + 1))
        if not (changes and earlier) or changes.rewords:
            market.wording = market.revision
        save_market(ledger, market)
        # Readers then find the files made by the time that they see the revision.
        self._keeper.progress("Indexing the ads", 0, None)
        arrays_of(ledger, market, self._keeper.folder(ledger, "ads"), changes, earlier)

    def _stocked(self, holdings: _Holdings) -> tuple[Stock, Balances]:
        (market, arrays, folder, balances), state = holdings, self._keeper.state()
        stock = self._stock
        is_new = not stock or stock.standing is not arrays[2]
        if not stock or is_new or stock.state is not state:
            stock = self._stock = Stock(market, *arrays, state, folder, self._keeper.progress)
        if is_new:
            stock.sweep()
        return stock, balances

    def _catch_up(self, ledger: Ledger, known: _Holdings | None, hesitate: Hesitation) -> _Holdings:
        market = load_market(ledger) or Market("")
        if known and known.market.revision == market.revision:
            _, arrays, folder, balances = known
        else:
            folder = self._keeper.folder(ledger, "ads")
            arrays = arrays_of(ledger, market, folder, before_making=hesitate)
            balances = Balances(arrays[2])
        if market.turn < balances.turn:  # this transaction is older, or the store was restored
            balances = Balances(arrays[2])
        return _Holdings(
            market, arrays, folder, balances.caught_up(ledger, market.turn, time.time())
        )
