"""Works out what the entries of an import do to the stored ads."""

from collections.abc import Iterable
from copy import copy
from functools import cache
from typing import Any, NamedTuple

from msgspec import UNSET

from phil.ads.changes import Changes, Pair
from phil.ads.merging import blamed, merge_keywords, values_of
from phil.ads.owners import name_owners
from phil.ads.repeats import renumber_repeats
from phil.ads.syncing import Scope, source_key
from phil.ads.tree import NOUNS, Tree, folded
from phil.campaigns import (
    DEFAULT_NAME,
    Ad,
    AdGroup,
    Advertiser,
    Campaign,
    Entry,
    Form,
    Keyword,
    Place,
    located,
)
from phil.errors import InputError
from phil.store.ledger import Ledger
from phil.store.market import LEVELS, AdRow, CampaignRow, KeywordRow, Row, last_keyword, load_rows

_KINDS = dict(zip((Advertiser, Campaign, AdGroup, Ad), LEVELS, strict=True))


class Request(NamedTuple):
    entries: list[Entry]
    advertiser: str | None
    sync: bool
    whole_account: bool
    default_bid: int | None
    daily_budget: int | None
    time_zone: str | None


class Import:
    def __init__(self, ledger: Ledger | None, request: Request) -> None:
        self._ledger, self._request, self._tree = ledger, request, (tree := Tree(ledger))
        self._foreign = {
            (tree.owner(r), r.foreign_id): r for r in tree.rows.values() if r.foreign_id
        }
        self._places: dict[Place, Row] = {}
        self._said: dict[int, dict[str, tuple[Any, Entry]]] = {}  # of each row, and where
        self._whole: set[int] = set()  # ads whose keywords are all given
        self._deleted: set[int] = set()  # by id; another row may then take the name
        self._source = cache(source_key)

    def changes(self) -> Changes:
        request, tree = self._request, self._tree
        if not request.advertiser:
            name_owners(self._ledger, tree, request.entries)
        renumber_repeats(tree, request.entries)
        keywords = self._apply_all()
        stored, last = self._stored_keywords(keywords)
        pairs = merge_keywords(tree, stored, keywords, last, self._renew)
        scope = self._scope(pairs.values()) if request.sync else None
        replaced = self._whole | self._clear_deleted()
        for row in stored:
            if row.number not in pairs and (row.parent in replaced or (scope and row in scope)):
                pairs[row.number], row.status = (copy(row), row), "removed"
        if scope:
            scope.retire()
        return Changes(tree, list(pairs.values()))

    def _apply_all(self) -> list[tuple[int, Keyword]]:
        """Change the tree, and return the keywords with their parents' numbers."""
        keywords, owner = [], self._request.advertiser
        for entry in self._request.entries:
            try:
                if owner and folded(entry.parent.advertiser) != folded(owner):
                    raise InputError(f"it is for {entry.parent.advertiser!r}, not for {owner!r}")
                if isinstance(entry, Keyword):
                    parent = self._row_at(entry.parent, entry).number if entry.name else 0
                    keywords.append((parent, entry))
                else:
                    self._apply(entry)
            except InputError as error:
                raise blamed(entry, error) from None
        return keywords

    def _scope(self, keywords: Iterable[Pair]) -> Scope:
        request = self._request
        forms = {self._source(entry.source, entry.form): entry.form for entry in request.entries}
        flat = {key for key, form in forms.items() if form == Form.flat}
        shared = set() if request.advertiser else flat
        return Scope(self._tree, keywords, set(forms), shared, request.whole_account)

    def _clear_deleted(self) -> set[int]:
        """Remove what was under a deleted row, even if a new one now has its name and number."""
        tree, under = self._tree, set(self._deleted)
        for kind in LEVELS if under else ():
            rows = [row for row in tree.live(kind) if row.parent in under]
            under.update(row.number for row in rows)
            tree.set_status([row for row in rows if row.number not in tree.before], "removed")
        return under

    def _apply(self, entry: Entry) -> None:
        row = self._row_of(entry)
        self._visit(row, entry)
        said = self._said.setdefault(row.number, {})
        if entry.status == "removed" and said:
            return  # an export can list a removed row beside a live one of the same name
        if row.status == "removed":
            said.clear()
        values = dict(values_of(entry, row))
        if isinstance(entry, Ad) and entry.name:
            values["parent"] = self._row_at(entry.parent, entry).number
            self._whole.update([row.number] * entry.is_whole)
        for name, value in values.items():
            earlier, teller = said.setdefault(name, (value, entry))
            # A later file may correct an earlier one, but another title means another ad.
            if earlier != value and (teller.source == entry.source or name == "title"):
                raise InputError(
                    f"the {NOUNS[type(row)]} {row.name!r} has another {name.replace('_', ' ')} "
                    f"at {located(teller.source, teller.line)}; "
                    "make them agree, or give each a name of its own"
                )
            setattr(row, name, value)
        if isinstance(row, AdRow) and self._request.default_bid is not None:
            row.default_bid = self._request.default_bid
        _check(row)

    def _row_of(self, entry: Entry) -> Row:
        kind, tree = _KINDS[type(entry)], self._tree
        foreign = tree.spelled(entry.parent.advertiser), entry.foreign_id or ""
        if (row := self._foreign.get(foreign)) and type(row) is kind:
            self._visit(row, entry)
            if entry.status == "removed":
                self._deleted.add(row.number)
            elif entry.name and kind is not AdRow:
                tree.rename(row, entry.name)
            return row
        if entry.name is UNSET:
            raise InputError(f"{entry.foreign_id} is not stored; import the whole row first")
        parent = 0 if isinstance(entry, Advertiser) else self._row_at(entry.parent, entry).number
        name = self._id_for(entry, entry.name, parent) if isinstance(entry, Ad) else entry.name
        row = self._found_or_added(kind, parent, name, entry)
        if entry.foreign_id:
            self._foreign[foreign] = row
        return row

    def _id_for(self, entry: Ad, given: str, group: int) -> str:
        """Keep an ad from taking the place of another advertiser's that has the same id."""
        tree = self._tree
        advertiser, rival = tree.owner(tree.rows[group]), tree.find(AdRow, 0, given)
        qualified = f"{advertiser}/{given}"
        if not entry.is_whole and tree.find(AdRow, 0, qualified):
            return qualified
        if not rival or (owner := tree.owner(rival)) == advertiser:
            return given
        if rival.status == "removed":  # it gives up its id, but not its bids, pause or clicks
            aside = f"{owner}/{given}"
            tree.touch(rival)
            tree.rename(rival, f"{aside} ({rival.number})" if tree.find(AdRow, 0, aside) else aside)
            return given
        if not entry.is_whole:
            return qualified
        is_corrected = (
            rival.source == self._source(entry.source, entry.form) and not self._request.advertiser
        )
        if is_corrected or owner in (given, DEFAULT_NAME):
            return given
        raise InputError(f"{owner!r} has an ad with the id {given!r}; use another, or delete it")

    def _row_at(self, place: Place, entry: Entry) -> Row:
        if place in self._places:
            return self._places[place]
        row = self._foreign.get((self._tree.spelled(place.advertiser), place.foreign_id or ""))
        if row is None and place.foreign_id and place.campaign is None:
            raise InputError(f"its parent, {place.foreign_id}, is not stored; import that first")
        for kind, name in zip(() if row else LEVELS, place, strict=False):
            if name is not None:
                row = self._found_or_added(kind, row.number if row else 0, name, entry)
        assert row
        for each in self._tree.path(row):
            self._visit(each, entry)
        self._places[place] = row
        return row

    def _found_or_added(self, kind: type[Row], parent: int, name: str, entry: Entry) -> Row:
        is_an_id = entry.parent.advertiser == entry.parent.campaign  # of an ad that stands alone
        if not (row := self._tree.find(kind, parent, name, loosely=not is_an_id)):
            row = self._tree.add(kind, parent, name, self._source(entry.source, entry.form))
            self._renew(row, entry)
        return row

    def _visit(self, row: Row, entry: Entry) -> None:
        if self._tree.touch(row):
            self._renew(row, entry)

    def _renew(self, row: Row, entry: Entry) -> None:
        """Do what follows from a file's having a row at all."""
        request = self._request
        if request.sync or row.status == "removed":
            row.source = self._source(entry.source, entry.form)
        is_replaced = isinstance(row, KeywordRow) and row.parent in self._whole
        if is_replaced or row.status == "removed":
            row.status = "active"
        if isinstance(row, KeywordRow | AdRow) and (is_replaced or (request.sync and entry.name)):
            row.bid = None  # a blank in a whole export means that the parent's holds
            row.url = None if isinstance(row, KeywordRow) else row.url
        if isinstance(row, CampaignRow):
            row.time_zone = request.time_zone or row.time_zone
            if request.daily_budget is not None:
                row.daily_budget = request.daily_budget

    def _stored_keywords(self, given: list[tuple[int, Keyword]]) -> tuple[list[KeywordRow], int]:
        """Return those that the import may change, and the highest number of all."""
        if not self._ledger:
            return [], 0
        parents, last = {parent for parent, _ in given} | self._whole, last_keyword(self._ledger)
        # A keyword that is known only by its foreign id has 0 for a parent.
        if self._request.sync or self._deleted or 0 in parents:
            return load_rows(self._ledger, KeywordRow), last
        known = [number for number in parents if self._tree.before[number]]
        return load_rows(self._ledger, KeywordRow, parent=known), last


def _check(row: Row) -> None:
    start, end = getattr(row, "start_date", None), getattr(row, "end_date", None)
    if start and end and end < start:
        raise InputError(f"it ends on {end}, before it starts on {start}")
    if isinstance(row, AdRow) and row.status != "removed" and not (row.title or row.text):
        raise InputError("the ad has no title; give it one")
