"""The front door to a collection's ads: one short method a command."""

import builtins
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from phil.ads.bookkeeping import Impressions, charge
from phil.ads.candidates import Matcher
from phil.ads.changes import Changes
from phil.ads.matching import by_auction, by_relevance
from phil.ads.office import Office
from phil.ads.options import SLOTS, Breakdown
from phil.ads.slate import Slate, slate_of
from phil.ads.tokens import verify
from phil.ads.tree import Tree, line_of
from phil.documents import as_ids, to_id
from phil.errors import InputError, check_whole
from phil.index.snapshot import Snapshot
from phil.search.options import check_query
from phil.store.failures import retried
from phil.store.ledger import Ledger
from phil.store.market import AdRow, KeywordRow, Market, load_rows
from phil.upkeep.keeper import Keeper

Record = dict[str, Any]
Amount = float | str
Source = str | os.PathLike[str]

_UNAUCTIONED = 10


class Ads:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper, self._office, self._impressions = keeper, Office(keeper), Impressions(keeper)

    def import_(
        self,
        ads: Source | Iterable[Source] | Iterable[Mapping[str, Any]],
        *,
        sync: bool = False,
        whole_account: bool = False,
        dry_run: bool = False,
        default_bid: Amount | None = None,
        daily_budget: Amount | None = None,
        advertiser: str | None = None,
        time_zone: str | None = None,
        encoding: str | None = None,
        language: str | None = None,
        learn: bool = True,
        seed: int = 0,
    ) -> Record:
        """Add or update ads from files or flat records, all or none, and return what changed."""
        from phil.ads import intake
        from phil.ads.importing import Request

        check_whole("the seed", seed)
        defaults = intake.defaults_of(default_bid, daily_budget, time_zone)
        entries, skipped = intake.read(ads, encoding, advertiser)
        request = Request(entries, advertiser, sync or whole_account, whole_account, *defaults)
        changes = intake.take_in(self._keeper, self._office, request, language, dry_run)
        if learn and not dry_run:
            intake.learn_if_due(self._keeper, self._office, seed)
        if not dry_run:
            self.prepare()
        counts = changes.counts() | {"skipped": skipped}
        return counts | {"changes": changes.described()} if dry_run else counts

    def match(
        self, query: str, k: int | None = None, *, auction: bool = True, preview: bool = False
    ) -> Slate:
        """Return the ads that win `k` slots, with their prices and click tokens.

        A preview has no tokens and counts no impressions. Without the auction, ads come by
        relevance alone, with no floor and no prices.
        """
        check_query(query)
        check_whole("k", k := (SLOTS if auction else _UNAUCTIONED) if k is None else k)
        stock, balances = self._office.latest()
        outcome = (by_auction if auction else by_relevance)(Matcher(stock, query), balances, int(k))
        now = None if preview else time.time()
        slate, impressions = slate_of(stock, balances, query, outcome, now)
        self._impressions.add(impressions)
        return slate

    @retried
    def why(self, query: str, ad: str, k: int = SLOTS) -> Record:
        """Say what stops or places an ad for a query. It counts no impression."""
        from phil.ads.explaining import explain

        check_query(query)
        check_whole("k", k)
        with self._keeper.reading() as ledger:
            stock, balances = self._office.at(ledger)
            line = line_of(ledger, to_id(ad))
        return {"query": query} | explain(Matcher(stock, query), balances, line, int(k))

    def click(self, token: str) -> Record:
        """Charge for a click, once, and return the charge and the ad's URL."""
        arrived = time.time()
        ticket = verify(token, self._office.latest()[0].market.secret)
        self._impressions.flush()
        with self._keeper.locked() as ledger:
            return charge(ledger, ticket, arrived, time.time())

    @retried
    def report(
        self,
        by: str = "campaign",
        *,
        since: str | None = None,
        until: str | None = None,
        advertiser: str | None = None,
    ) -> list[Record]:
        """Add up the books by campaign, ad, search term or day, between two days inclusive."""
        from phil.ads.reports import report

        if by not in list(Breakdown):
            raise InputError(f"a report is by one of {', '.join(Breakdown)}, not {by!r}")
        self._impressions.flush()
        with self._keeper.reading() as ledger:
            return report(ledger, by, since, until, advertiser)

    @retried
    def list(
        self,
        *,
        advertiser: str | None = None,
        campaign: str | None = None,
        ad_group: str | None = None,
    ) -> list[Record]:
        from phil.ads.listing import summary_of

        with self._keeper.reading() as ledger:
            tree, (_, balances) = Tree(ledger), self._office.at(ledger)
        ads = tree.ads_under((advertiser, campaign, ad_group))
        return [summary_of((ad, *tree.lineage(ad)), balances) for ad in ads]

    @retried
    def export(self) -> Iterator[Record]:
        """Yield every ad in the flat format, with all that its parents say of it."""
        from phil.ads.listing import flat_records

        with self._keeper.reading() as ledger:
            tree, keywords = Tree(ledger), load_rows(ledger, KeywordRow)
        return flat_records(tree, keywords)

    def pause(self, ids: str | Iterable[str] = (), **parent: str | None) -> int:
        """Pause ads, or else the `advertiser`, `campaign` or `ad_group` named. Say how many."""
        return self._set_status("held", ids, **parent)

    def resume(self, ids: str | Iterable[str] = (), **parent: str | None) -> int:
        return self._set_status("active", ids, **parent)

    def delete(self, ids: str | Iterable[str] = (), **parent: str | None) -> int:
        """Delete as `pause` pauses, with all that is below. The books keep their past."""
        return self._set_status("removed", ids, **parent)

    def settings(
        self,
        *,
        reserve: Amount | None = None,
        floor: float | None = None,
        token_seconds: int | None = None,
    ) -> Record:
        """Change the settings that are given, and return all of them."""
        from phil.ads.settings import checked_settings

        given = checked_settings(reserve, floor, token_seconds)

        def plan(ledger: Ledger, market: Market) -> Changes:
            for name, value in given.items():
                setattr(market, name, value)
            return Changes(Tree(ledger))

        if given:
            self._office.write(plan)
        stock = self._office.latest()[0]
        return {
            "reserve_micros": stock.reserve,
            "floor": stock.floor,
            "token_seconds": stock.token_seconds,
        }

    @retried
    def get(self, ids: Iterable[str]) -> builtins.list[Record]:
        """Return the id, title and text of those of some ads that exist."""
        keys = as_ids(ids)
        with self._keeper.reading() as ledger:
            ads = [ad for ad in load_rows(ledger, AdRow, name=keys) if ad.status != "removed"]
        return [{"id": ad.name, "title": ad.title, "text": ad.text} for ad in ads]

    def close(self) -> None:
        self._impressions.close()
        self._office.close()

    def words(self) -> Snapshot:
        """Return the ads' texts, for the network to learn from."""
        return self._office.latest()[0].words

    def prepare(self) -> None:
        """Give the ads their concepts under a new network now, so that no match waits for it."""
        self._office.prepare()

    def _set_status(
        self, status: str, ids: str | Iterable[str], advertiser: str | None = None,
        campaign: str | None = None, ad_group: str | None = None,
    ) -> int:  # fmt: skip
        keys, names = list(dict.fromkeys(as_ids(ids))), (advertiser, campaign, ad_group)
        if bool(keys) == (names != (None, None, None)):
            raise InputError("give either ads' ids, or an advertiser, a campaign or an ad group")

        def plan(ledger: Ledger, _: Market) -> Changes:
            tree = Tree(ledger)
            tree.set_status([*map(tree.ad, keys)] if keys else [tree.only(names)], status)
            return Changes(tree)

        self._office.write(plan)
        return len(keys) or 1
