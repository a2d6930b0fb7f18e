"""Works out what the entries of an import do to the stored ads."""

import os
import secrets
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache
from typing import Any, NamedTuple

from msgspec import UNSET, json
from xxhash import xxh3_64_intdigest as key_of

from phil.ads.changes import Changes, Pair
from phil.ads.tree import NOUNS, Tree
from phil.campaigns import DEFAULT_NAME, Ad, AdGroup, Advertiser, Campaign, Entry, Keyword, Place
from phil.errors import InputError
from phil.store.ledger import Ledger
from phil.store.market import LEVELS, AdRow, CampaignRow, KeywordRow, Row, last_keyword, load_rows

_KINDS = dict(zip((Advertiser, Campaign, AdGroup, Ad), LEVELS, strict=True))


class Request(NamedTuple):
    entries: list[Entry]
    sync: bool
    default_bid: int | None
    time_zone: str | None


class Import:
    def __init__(self, ledger: Ledger | None, request: Request) -> None:
        self._ledger, self._request, self._tree = ledger, request, Tree(ledger)
        self._foreign = {row.foreign_id: row for row in self._tree.rows.values() if row.foreign_id}
        self._places: dict[Place, Row] = {}
        self._said: dict[int, dict[str, tuple[Any, Entry]]] = {}  # of each row, and where
        self._whole: set[int] = set()  # ads whose keywords are all given
        self._source = cache(_source_key)

    def changes(self) -> Changes:
        keywords: list[tuple[int, Keyword]] = []
        for entry in self._request.entries:
            try:
                if isinstance(entry, Keyword):
                    parent = self._row_at(entry.parent, entry).number if entry.name else 0
                    keywords.append((parent, entry))
                else:
                    self._apply(entry)
            except InputError as error:
                raise _blamed(entry, error) from None
        stored = self._stored_keywords(keywords)
        pairs = self._merge_keywords(stored, keywords)
        sources = self._earlier_versions(pairs.values()) if self._request.sync else set()
        for row in stored:
            is_dropped = row.parent in self._whole or row.source in sources
            if is_dropped and row.number not in pairs:
                pairs[row.number], row.status = (copy(row), row), "removed"
        self._retire(sources)
        return Changes(self._tree, list(pairs.values()))

    def _apply(self, entry: Entry) -> None:
        row = self._row_of(entry)
        self._visit(row, entry)
        said = self._said.setdefault(row.number, {})
        if entry.status == "removed" and said:
            return  # an export can list a removed row beside a live one of the same name
        if row.status == "removed":
            said.clear()
        values = dict(_values_of(entry))
        if isinstance(entry, Ad):
            values["parent"] = (
                self._row_at(entry.parent, entry).number if entry.name else row.parent
            )
            self._whole.update([row.number] * entry.is_whole)
        for name, value in values.items():
            earlier, teller = said.setdefault(name, (value, entry))
            if earlier != value and teller.source == entry.source:
                raise InputError(
                    f"the {NOUNS[type(row)]} {row.name!r} has another {name.replace('_', ' ')} "
                    f"at {_where(teller)}; make them agree, or give each a name of its own"
                )
            setattr(row, name, value)
        if isinstance(row, AdRow) and self._request.default_bid is not None:
            row.default_bid = self._request.default_bid
        _check(row)

    def _row_of(self, entry: Entry) -> Row:
        kind, tree = _KINDS[type(entry)], self._tree
        if (row := self._foreign.get(entry.foreign_id or "")) and type(row) is kind:
            self._visit(row, entry)
            if entry.name and kind is not AdRow:
                is_claimed = kind is CampaignRow and entry.parent.advertiser != DEFAULT_NAME
                owner = self._row_at(entry.parent, entry).number if is_claimed else row.parent
                tree.move(row, owner, entry.name)
            return row
        if entry.name is UNSET:
            raise InputError(f"{entry.foreign_id} is not stored; import the whole row first")
        parent = 0 if isinstance(entry, Advertiser) else self._row_at(entry.parent, entry).number
        name = self._id_for(entry, entry.name, parent) if isinstance(entry, Ad) else entry.name
        row = tree.find(kind, parent, name) or self._add(kind, parent, name, entry)
        if entry.foreign_id:
            self._foreign[entry.foreign_id] = row
        return row

    def _id_for(self, entry: Ad, given: str, group: int) -> str:
        """Keep an ad from taking the place of another advertiser's that has the same id."""
        tree = self._tree
        advertiser = next(tree.path(tree.rows[group])).name
        qualified = f"{advertiser}/{given}"
        if not entry.is_whole and tree.find(AdRow, 0, qualified):
            return qualified
        rival = tree.find(AdRow, 0, given)
        owner = next(tree.path(rival)).name if rival and rival.status != "removed" else advertiser
        if owner == advertiser or not rival:
            return given
        if not entry.is_whole:
            return qualified
        if owner in (given, DEFAULT_NAME) or rival.source == self._source(entry.source):
            return given
        raise InputError(f"{owner!r} has an ad with the id {given!r}; use another, or delete it")

    def _row_at(self, place: Place, entry: Entry) -> Row:
        if place in self._places:
            return self._places[place]
        row = self._foreign.get(place.foreign_id or "")
        if row is None and place.foreign_id and place.campaign is None:
            raise InputError(f"its parent, {place.foreign_id}, is not stored; import that first")
        if row is None:
            for kind, name in zip(LEVELS, place, strict=False):
                if name is not None:
                    parent = row.number if row else 0
                    row = self._tree.find(kind, parent, name) or self._add(
                        kind, parent, name, entry
                    )
        assert row
        for each in self._tree.path(row):
            self._visit(each, entry)
        self._places[place] = row
        return row

    def _add(self, kind: type[Row], parent: int, name: str, entry: Entry) -> Row:
        row = self._tree.add(kind, parent, name, self._source(entry.source))
        self._renew(row, entry)
        return row

    def _visit(self, row: Row, entry: Entry) -> None:
        if self._tree.touch(row):
            self._renew(row, entry)

    def _renew(self, row: Row, entry: Entry) -> None:
        """Do what follows from a file's having a row at all."""
        if self._request.sync or row.status == "removed":
            row.source = self._source(entry.source)
        if row.status == "removed":
            row.status = "active"
        if isinstance(row, CampaignRow):
            row.time_zone = self._request.time_zone or row.time_zone

    def _stored_keywords(self, given: list[tuple[int, Keyword]]) -> list[KeywordRow]:
        if not self._ledger:
            return []
        parents = {parent for parent, _ in given} | self._whole
        if self._request.sync or 0 in parents:  # a keyword that is known only by its foreign id
            return load_rows(self._ledger, KeywordRow)
        known = [number for number in parents if self._tree.before[number]]
        return load_rows(self._ledger, KeywordRow, parent=known)

    def _merge_keywords(
        self, stored: list[KeywordRow], given: list[tuple[int, Keyword]]
    ) -> dict[int, Pair]:
        named = {(r.parent, r.name.lower(), r.match, bool(r.negative)): r for r in stored}
        foreign = {row.foreign_id: row for row in stored if row.foreign_id}
        number = last_keyword(self._ledger) if self._ledger else 0
        pairs: dict[int, Pair] = {}
        for parent, entry in given:
            name, match = entry.name or "", entry.match or "broad"
            key = parent, name.lower(), match, entry.negative
            row = foreign.get(entry.foreign_id or "") or named.get(key)
            if row is None and not name:
                raise _blamed(entry, f"{entry.foreign_id} is not stored; give its keyword too")
            if row is None:
                number += 1
                row = named[key] = KeywordRow(number, parent, name, "removed")
                pairs[number] = None, row
            elif row.number not in pairs:
                pairs[row.number] = copy(row), row
            elif entry.status == "removed":
                continue
            self._renew(row, entry)
            if parent in self._whole:
                row.status, row.bid, row.url = "active", None, None
            row.name = name or row.name
            for attribute, value in _values_of(entry):
                setattr(row, attribute, value)
        return pairs

    def _earlier_versions(self, keywords: Iterable[Pair]) -> set[int]:
        """Return the keys of these files, and of those that had any of their ads or keywords."""
        ads = [row for row in self._tree.before.values() if isinstance(row, AdRow)]
        earlier = [*ads, *(old for old, _ in keywords if old)]
        files = {entry.source for entry in self._request.entries}
        return {row.source for row in earlier if row.status != "removed"} | {
            *map(self._source, files)
        }

    def _retire(self, sources: set[int]) -> None:
        """Remove what came from some files and was not given now, unless something is under it."""
        tree, needed = self._tree, set[int]()
        for kind in reversed(LEVELS if sources else ()):
            rows = (r for r in tree.live(kind) if r.source in sources and r.number not in needed)
            tree.set_status([row for row in rows if row.number not in tree.before], "removed")
            needed = {row.parent for row in tree.live(kind)}


def _values_of(entry: Entry) -> Iterator[tuple[str, Any]]:
    for name in _attributes(type(entry)):
        if (value := getattr(entry, name)) is not UNSET:
            yield name, json.encode(value).decode() if name == "fields" else value


@cache
def _attributes(kind: type[Entry]) -> list[str]:
    stored = _KINDS.get(kind, KeywordRow).__struct_fields__
    return [
        n for n in kind.__struct_fields__ if n in stored and n not in ("source", "parent", "name")
    ]


def _check(row: Row) -> None:
    start, end = getattr(row, "start_date", None), getattr(row, "end_date", None)
    if start and end and end < start:
        raise InputError(f"it ends on {end}, before it starts on {start}")
    if isinstance(row, AdRow) and row.status != "removed" and not (row.title or row.text):
        raise InputError("the ad has no title; give it one")


def _source_key(source: str) -> int:
    """Records and pipes have no lasting name, so each import of them counts as another file."""
    if not os.path.isfile(source):  # noqa: PTH113 (is_file can raise)
        return secrets.randbits(63)
    return key_of(os.fsencode(os.path.realpath(source))) >> 1


def _where(entry: Entry) -> str:
    return f"line {entry.line}" if entry.source else f"record {entry.line}"


def _blamed(entry: Entry, cause: object) -> InputError:
    return InputError(f"{entry.source}{', ' * bool(entry.source)}{_where(entry)}: {cause}")
