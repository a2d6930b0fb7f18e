"""All of a collection's advertisers, campaigns, groups and ads, and what a write does to them."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import lru_cache
from typing import TypeVar, cast

from phil.errors import InputError
from phil.store.ledger import Ledger
from phil.store.market import (
    LEVELS,
    AdRow,
    AdvertiserRow,
    CampaignRow,
    GroupRow,
    KeywordRow,
    Row,
    load_rows,
)

R = TypeVar("R", bound=Row)
Line = tuple[AdRow, GroupRow, CampaignRow, AdvertiserRow]
Names = tuple[str | None, str | None, str | None]  # of an advertiser, a campaign and a group

Key = tuple[type[Row], int, str]

_TYPED = str.maketrans("‐‑–—−‘’“”", "-----''\"\"")
NOUNS: dict[type[Row], str] = {
    AdvertiserRow: "advertiser",
    CampaignRow: "campaign",
    GroupRow: "ad group",
    AdRow: "ad",
    KeywordRow: "keyword",
}


class Tree:
    """A row that is removed stays, since the books refer to it."""

    def __init__(self, ledger: Ledger | None) -> None:
        levels = [load_rows(ledger, kind) for kind in LEVELS] if ledger else []
        self.rows = {row.number: row for rows in levels for row in rows}
        self.before: dict[int, Row | None] = {}  # each row that was touched, as it was stored
        self._named: dict[Key, Row] = {}
        self._alike: dict[Key, Row] = {}
        for row in self.rows.values():
            self._file(row)

    def find(self, kind: type[R], parent: int, name: str, loosely: bool = False) -> R | None:
        row = self._named.get(_key(kind, parent, name))
        if row is None and loosely:
            row = self._alike.get((kind, parent, folded(name)))
        return cast(R | None, row)

    def spelled(self, advertiser: str) -> str:
        """Return an advertiser's name as it is stored."""
        row = self.find(AdvertiserRow, 0, advertiser, loosely=True)
        return row.name if row else advertiser

    def owner(self, row: Row) -> str:
        while row.parent:
            row = self.rows[row.parent]
        return row.name

    def add(self, kind: type[R], parent: int, name: str, source: int) -> R:
        row = kind(len(self.rows) + 1, parent, name, source=source)
        self.rows[row.number], self.before[row.number] = row, None
        self._file(row)
        return row

    def touch(self, row: Row) -> bool:
        """Note a row that may be about to change, and say whether that is news."""
        is_first = row.number not in self.before
        if is_first:
            self.before[row.number] = copy(row)
        return is_first

    def rename(self, row: Row, name: str) -> None:
        if self.find(type(row), row.parent, name) not in (None, row):
            raise InputError(f"another {NOUNS[type(row)]} is already named {name!r}")
        del self._named[_key(type(row), row.parent, row.name)]
        self._alike.pop((type(row), row.parent, folded(row.name)), None)
        row.name = name
        self._file(row)

    def set_status(self, rows: Iterable[Row], status: str) -> None:
        """A hold outlasts a removal, since the next file may bring the row back."""
        for row in rows:
            self.touch(row)
            if status != "held":
                row.status = status
            if status != "removed":
                row.held = status == "held"

    def live(self, kind: type[R]) -> list[R]:
        return [r for r in self.rows.values() if isinstance(r, kind) and r.status != "removed"]

    def removed(self) -> set[int]:
        return {number for number, row in self.rows.items() if row.status == "removed"}

    def lineage(self, ad: AdRow) -> tuple[GroupRow, CampaignRow, AdvertiserRow]:
        group = self.rows[ad.parent]
        campaign = self.rows[group.parent]
        found = group, campaign, self.rows[campaign.parent]
        return cast(tuple[GroupRow, CampaignRow, AdvertiserRow], found)

    def path(self, row: Row) -> Iterator[Row]:
        """Yield a row's advertiser first, and the row itself last."""
        if row.parent:
            yield from self.path(self.rows[row.parent])
        yield row

    def remove_orphans(self) -> None:
        for kind in LEVELS[1:]:
            orphans = (r for r in self.live(kind) if self.rows[r.parent].status == "removed")
            self.set_status(orphans, "removed")

    def ad(self, key: str) -> AdRow:
        if (ad := self.find(AdRow, 0, key)) is None or ad.status == "removed":
            raise _no_ad(key)
        return ad

    def ads_under(self, names: Names) -> list[AdRow]:
        if names == (None, None, None):
            return self.live(AdRow)
        chosen = {row.number for row in self._choose(names)}
        return [ad for ad in self.live(AdRow) if any(r.number in chosen for r in self.lineage(ad))]

    def only(self, names: Names) -> Row:
        first, *others = found = self._choose(names)
        if others:
            paths = "; ".join(" > ".join(r.name for r in self.path(row)) for row in found[:3])
            raise InputError(f"several are named {first.name!r} ({paths}); name the parent too")
        return first

    def _file(self, row: Row) -> None:
        self._named[_key(type(row), row.parent, row.name)] = row
        if not isinstance(row, AdRow):
            self._alike.setdefault((type(row), row.parent, folded(row.name)), row)

    def _choose(self, names: Names) -> list[Row]:
        """Return the advertisers, campaigns or groups that the last of some names is of."""
        depth = max(level for level, name in enumerate(names) if name is not None)
        kind, wanted = LEVELS[depth], [name and folded(name) for name in names]
        found = [
            row
            for row in self.live(kind)
            if all(
                n in (None, folded(r.name)) for n, r in zip(wanted, self.path(row), strict=False)
            )
        ]
        if not found:
            raise InputError(f"no {NOUNS[kind]} is named {names[depth]!r}; see `phil ads list`")
        return found


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """Return a name without what people and word processors change in passing."""
    return " ".join(name.casefold().translate(_TYPED).split())


def line_of(ledger: Ledger, key: str) -> Line:
    """Read just one ad and its parents."""
    line: list[Row] = [*load_rows(ledger, AdRow, name=[key])]
    if not line:
        raise _no_ad(key)
    for kind in reversed(LEVELS[:-1]):
        line += load_rows(ledger, kind, number=[line[-1].parent])
    return cast(Line, tuple(line))


def _no_ad(key: str) -> InputError:
    return InputError(f"no ad has the id {key!r}; `phil ads list` shows them all")


def _key(kind: type[Row], parent: int, name: str) -> Key:
    """An ad's id is one throughout the collection. Any other name is one within its parent."""
    return (kind, 0, name) if kind is AdRow else (kind, parent, name)
