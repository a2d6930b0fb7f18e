"""How an entry of a file is laid over a stored row, and how keywords find theirs."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cache
from typing import Any

from msgspec import UNSET, json

from phil.ads.changes import Pair
from phil.ads.tree import Tree
from phil.campaigns import Entry, Keyword, located
from phil.errors import InputError
from phil.store.market import KeywordRow, Row


def values_of(entry: Entry, row: Row) -> Iterator[tuple[str, Any]]:
    for name in _attributes(type(entry), type(row)):
        value = getattr(entry, name)
        if (name, value) == ("status", "held"):
            yield "held", True
        elif value is not UNSET:
            yield name, json.encode(value).decode() if name == "fields" else value


def merge_keywords(
    tree: Tree, stored: list[KeywordRow], given: list[tuple[int, Keyword]], number: int,
    renew: Callable[[Row, Entry], None],
) -> dict[int, Pair]:  # fmt: skip
    """Return the given keywords before and after. New ones get the numbers after `number`."""
    named = {(r.parent, r.name.lower(), r.match, bool(r.negative)): r for r in stored}
    foreign = {(tree.owner(row), row.foreign_id): row for row in stored if row.foreign_id}
    pairs: dict[int, Pair] = {}
    for parent, entry in given:
        name, owner = entry.name or "", entry.foreign_id and tree.spelled(entry.parent.advertiser)
        key = parent, name.lower(), entry.match or "broad", entry.negative
        row = foreign.get((owner or "", entry.foreign_id or "")) or named.get(key)
        if row is None and not name:
            raise blamed(entry, f"{entry.foreign_id} is not stored; give its keyword too")
        if row is None:
            number += 1
            row = named[key] = KeywordRow(number, parent, name, "removed")
            pairs[number] = None, row
        elif row.number not in pairs:
            pairs[row.number] = copy(row), row
        elif entry.status == "removed":
            continue  # an export can list a removed keyword beside a live one with its words
        is_own = row.status != "removed" and not row.listed
        if is_own and entry.listed:
            continue  # the campaign has this negative whatever becomes of the list
        row.listed = entry.listed
        renew(row, entry)
        row.name = name or row.name
        for attribute, value in values_of(entry, row):
            setattr(row, attribute, value)
    return pairs


def blamed(entry: Entry, cause: object) -> InputError:
    return InputError(f"{located(entry.source, entry.line)}: {cause}")


@cache
def _attributes(given: type[Entry], stored: type[Row]) -> list[str]:
    shared = (name for name in given.__struct_fields__ if name in stored.__struct_fields__)
    return [name for name in shared if name not in ("source", "parent", "name", "listed")]
