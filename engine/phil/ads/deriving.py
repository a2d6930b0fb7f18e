"""Finds the derived files of a revision of the ads, or makes them."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phil.ads.changes import Changes
from phil.ads.inventory import Inventory, Standing, build_inventory, build_standing
from phil.ads.keywords import Keywords, build_keywords, merged
from phil.ads.relevance import extras_of
from phil.ads.tree import Tree
from phil.ads.wording import Wording, wording_for
from phil.index.files import Arrays, Folder, flattened, unflattened
from phil.store.ledger import Ledger
from phil.store.market import KeywordRow, Market, keyworded, load_rows
from phil.text.analyzer import analyzer_for
from phil.upkeep.latest import Hesitation, go_ahead


def files_of(market: Market) -> tuple[str, str]:
    return f"{market.wording}.words", f"{market.revision}.standing"


def arrays_of(
    ledger: Ledger,
    market: Market,
    folder: Folder,
    changes: Changes | None = None,
    earlier: str = "",
    before_making: Hesitation = go_ahead,
) -> tuple[Inventory, Arrays, Standing]:
    """A writer gives its changes, and the wording that they were made to."""
    wording = wording_for(analyzer_for(ledger.language))
    tree = cache(lambda: changes.tree if changes else Tree(ledger))

    def words() -> Arrays:
        table = changes and _changed_keywords(wording, folder, changes, earlier)
        table = table or build_keywords(wording, load_rows(ledger, KeywordRow))
        inventory = build_inventory(wording.analyzer, tree(), table, keyworded(ledger))
        return [*flattened(inventory), *extras_of(inventory.ads)]

    def filed(name: str, build: Callable[[], Arrays]) -> Iterator[NDArray[Any]]:
        if not market.revision:  # there have never been any ads
            return iter(build())
        # These files hold bids, so damage that went unnoticed could cost someone money.
        if arrays := folder.load(name, verify=True):
            return iter(arrays)
        before_making(market.revision)
        return iter(folder.save(name, build()))

    words_file, standing_file = files_of(market)
    rest = filed(words_file, words)
    standing = filed(standing_file, lambda: flattened(build_standing(tree())))
    return unflattened(Inventory, rest), list(rest), unflattened(Standing, standing)


def _changed_keywords(
    wording: Wording, folder: Folder, changes: Changes, earlier: str
) -> Keywords | None:
    """Read only the keywords that changed, unless the earlier table is missing or damaged."""
    arrays = folder.load(f"{earlier}.words", verify=True)
    if earlier and not arrays:
        return None
    rows, gone = changes.keywords(), changes.tree.removed()
    new = build_keywords(wording, (row for row in rows if row.parent not in gone))
    if not arrays:
        return new
    old = unflattened(Inventory, iter(arrays)).keywords
    stale = np.isin(old.numbers, [row.number for row in rows]) | np.isin(old.parents, [*gone])
    return merged(wording, old, ~stale, new)
