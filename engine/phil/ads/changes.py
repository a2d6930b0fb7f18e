"""What a write changes in the tree and the keywords: counted, described and stored."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from phil.ads.inventory import bid_of
from phil.ads.tree import NOUNS, Tree
from phil.store.ledger import Ledger
from phil.store.market import AdRow, GroupRow, KeywordRow, Row, erase_keywords, save_rows

_OUTCOMES = ("added", "updated", "unchanged", "retired")
_GROUPS = ("advertiser", "campaign", "ad group", "keyword", "negative keyword")
_WORDING = {"parent", "title", "text", "url", "fields"}  # what an ad's segment depends on
_DESCRIBED = 1_000

Pair = tuple[Row | None, Row]  # as it was stored, and as it is now


class Changes:
    def __init__(self, tree: Tree, keywords: list[Pair] | None = None) -> None:
        tree.remove_orphans()
        self.tree = tree
        pairs = [(old, tree.rows[number]) for number, old in tree.before.items()]
        pairs += keywords or []
        self.tally = Counter((_noun(new), _outcome(old, new)) for old, new in pairs)
        self.pairs = [(old, new) for old, new in pairs if old != new]
        self.rewords = any(_is_reworded(old, new) for old, new in self.pairs)
        self.ads_written = sum(
            _text_of(new) not in (None, _text_of(old)) for old, new in self.pairs
        )
        self._bidders = {new.parent for _, new in keywords or [] if getattr(new, "bid", None)}

    def counts(self) -> dict[str, Any]:
        """Return what became of the ads, and then of each other kind of row."""

        def of(noun: str) -> dict[str, int]:
            return {outcome: self.tally[noun, outcome] for outcome in _OUTCOMES}

        return of("ad") | {noun.replace(" ", "_") + "s": of(noun) for noun in _GROUPS}

    def described(self) -> list[dict[str, Any]]:
        return list(islice(self._describe(), _DESCRIBED))

    def keywords(self) -> list[KeywordRow]:
        return [row for _, row in self.pairs if isinstance(row, KeywordRow)]

    def without_bids(self) -> list[str]:
        """Return the ids of the new ads that have no bid, nor a keyword with one."""
        new = (
            row
            for old, row in self.pairs
            if isinstance(row, AdRow) and _outcome(old, row) == "added"
        )
        return [
            ad.name
            for ad in new
            if bid_of(ad, self.tree.lineage(ad)[0]) is None
            and self._bidders.isdisjoint((ad.number, ad.parent))
        ]

    def save(self, ledger: Ledger) -> None:
        gone = [row for _, row in self.pairs if row.status == "removed"]
        # A group that has lost its keywords must not start to match on its ads' text.
        erased = [
            row.number
            for row in gone
            if type(row) is KeywordRow and type(self.tree.rows[row.parent]) is not GroupRow
        ]
        save_rows(ledger, (row for _, row in self.pairs))
        erase_keywords(ledger, "number", erased)
        erase_keywords(ledger, "parent", self.tree.removed())

    def _describe(self) -> Iterator[dict[str, Any]]:
        for old, new in self.pairs:
            if (outcome := _outcome(old, new)) not in (None, "unchanged"):
                parents = list(self.tree.path(new))[:-1]
                names = _differences(old, new) if outcome == "updated" else []
                yield {
                    "change": outcome,
                    "kind": _noun(new),
                    "name": new.name,
                    "under": " > ".join(dict.fromkeys(row.name for row in parents)),
                    "values": {name: [getattr(old, name), getattr(new, name)] for name in names},
                }


def _noun(row: Row) -> str:
    return "negative " * (isinstance(row, KeywordRow) and row.negative) + NOUNS[type(row)]


def _text_of(row: Row | None) -> tuple[str, str] | None:
    return (row.title, row.text) if isinstance(row, AdRow) and row.status != "removed" else None


def _outcome(old: Row | None, new: Row) -> str | None:
    if old is None or old.status == "removed":
        return None if new.status == "removed" else "added"
    if new.status == "removed":
        return "retired"
    return "updated" if old != new and _differences(old, new) else "unchanged"


def _differences(old: Row | None, new: Row) -> list[str]:
    names = (name for name in new.__struct_fields__ if name != "source")
    return [name for name in names if getattr(old, name) != getattr(new, name)]


def _is_reworded(old: Row | None, new: Row) -> bool:
    outcome = _outcome(old, new)
    if type(new) is AdRow and outcome == "updated":
        return not _WORDING.isdisjoint(_differences(old, new))
    if type(new) in (AdRow, KeywordRow):
        return outcome != "unchanged"
    return outcome == "retired"  # its keywords go with it
