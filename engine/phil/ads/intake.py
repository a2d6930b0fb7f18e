"""An import from start to end: reading, planning, writing and learning."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from phil.ads.changes import Changes
from phil.ads.importing import Import, Request
from phil.ads.office import Office
from phil.campaigns import UNUSED_BUDGET, UNUSED_LIST, Entry, Skipped
from phil.documents import as_records
from phil.errors import InputError, NoStoreError
from phil.readers.ads import entries_of, read_ads
from phil.readers.ads.values import micros_of, zone_of
from phil.store.ledger import Ledger
from phil.store.market import Market, load_market
from phil.store.networks import last_recipe
from phil.text.languages import language_named
from phil.upkeep.keeper import Keeper
from phil.upkeep.learning import learn_network
from phil.upkeep.staleness import FEWEST_DOCUMENTS

_log = logging.getLogger("phil")


def read(
    ads: str | os.PathLike[str] | Iterable[Any], encoding: str | None, advertiser: str | None
) -> tuple[list[Entry], dict[str, int]]:
    """Return all that files or records say, and how many rows of each kind were passed over."""
    given: Iterator[Any] = iter(
        [ads] if isinstance(ads, str | os.PathLike) else as_records(ads, "ad")
    )
    first = list(islice(given, 1))
    if first and isinstance(first[0], str | os.PathLike):
        items = read_ads([*first, *given], encoding=encoding, advertiser=advertiser)
    else:
        items = entries_of(chain(first, given), advertiser=advertiser)
    entries, skipped = list[Entry](), Counter[str]()
    for item in items:
        if isinstance(item, Skipped):
            skipped[item.kind] += 1
        else:
            entries.append(item)
    if not entries and (UNUSED_LIST.kind in skipped or UNUSED_BUDGET.kind in skipped):
        cause = "campaigns keep copies of a shared list or budget"
        raise InputError(f"{cause}; import it with those that use it")
    return entries, dict(sorted(skipped.items()))


def defaults_of(
    bid: object, daily_budget: object, time_zone: str | None
) -> tuple[int | None, int | None, str | None]:
    bid, daily_budget = (None if each is None else micros_of(each) for each in (bid, daily_budget))
    return bid, daily_budget, None if time_zone is None else zone_of(time_zone)


def take_in(
    keeper: Keeper, office: Office, request: Request, language: str | None, dry_run: bool
) -> Changes:
    """Plan first without the lock, so that a bad row makes no store and holds up no click."""
    if request.sync and not request.entries:
        raise InputError("there are no ads to sync with; to retire them all, delete them")
    language = None if language is None else language_named(language)
    try:
        with keeper.reading() as ledger:
            seen, changes = load_market(ledger), Import(ledger, request).changes()
    except NoStoreError:
        seen, changes = None, Import(None, request).changes()

    def plan(ledger: Ledger, market: Market) -> Changes:
        is_current = market.revision == (seen.revision if seen else "")
        return changes if is_current else Import(ledger, request).changes()

    if not dry_run:
        changes = office.write(plan, create=True, language=language)
    if unbid := changes.without_bids():
        warning = "ads with no bid: %d, such as %r; they bid the reserve price, unless you give %s"
        _log.warning(warning, len(unbid), unbid[0], "--default-bid")
    return changes


def learn_if_due(keeper: Keeper, office: Office, seed: int) -> None:
    """Learn if the ads that the network has not seen are half of all texts."""
    with keeper.reading() as ledger:
        market, recipe = load_market(ledger), last_recipe(ledger)
    if market:
        unseen, texts = min(market.unlearned, market.ads), keeper.state().snapshot.documents
        if unseen >= FEWEST_DOCUMENTS and 2 * unseen >= market.ads + texts:
            learn_network(keeper, recipe, seed, office.latest()[0].words, False)
