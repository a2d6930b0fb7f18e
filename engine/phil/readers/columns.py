"""Decides which of a record's columns are its id, title and text."""

import json
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from phil.errors import InputError

Record = dict[str, Any]

WORDINGS = ("text", "query", "search term", "search query", "keyword")  # names of a log's column
_LISTED_COLUMNS = 30


class Columns(NamedTuple):
    """The columns that the user named; the usual names stand in for the others."""

    id: str | None = None
    title: str | None = None
    texts: tuple[str, ...] = ()
    keyed: bool = True  # if not, records need no id, and a column of text stands in for it
    quoted: bool = False  # to be quoted, not stored: ids are optional, and texts keep their layout
    expected: tuple[str, ...] = ()  # other columns that the user named, such as a label's

    @property
    def named(self) -> list[str]:
        return [name for name in (self.id, self.title, *self.texts) if name]

    def find_id(self, names: Collection[str]) -> str | None:
        wanted = [self.id] if self.id else ["id", "_id"] + [*WORDINGS] * (not self.keyed)
        return find_first(wanted, names)

    def is_header(self, names: Collection[str]) -> bool:
        texts = self.texts or ("text",) if self.quoted else ()
        return bool(self.find_id(names)) or any(find(name, names) for name in texts)

    def header_signs(self, names: Collection[str]) -> int:
        """Weigh a row as a table's header; see `HeaderTest`."""
        if any(find(name, names) for name in (self.id, *self.expected) if name):
            return 3 if len(names) > 1 else 2
        if not self.is_header(names):
            return 0
        known = {find(name, names) for name in ("id", "_id", "title", "text", *self.named)} - {None}
        return 2 if len(known) >= min(len(names), 2) else 1

    def require_id(self, names: Collection[str]) -> str:
        if (key := self.find_id(names)) or not self.keyed or (self.quoted and not self.id):
            return key or ""
        raise InputError(
            f'it has no "{self.id or "id"}" column (its columns: {listed(names)}); '
            "name the one that holds the id with --id-field"
        )

    def missing(self, names: Collection[str]) -> list[str]:
        return [name for name in self.named if not find(name, names)]

    def require_named(self, names: Collection[str]) -> None:
        if missing := self.missing(names):
            raise InputError(
                f"it has no {listed(missing)} column (its columns: {listed(names)}); "
                "check --id-field, --title-field and --text-field"
            )

    def rename(self, record: Record) -> Record:
        """Return the record with its id, title and text under those names."""
        roles, fields = _plan(self, tuple(record))
        renamed = {
            role: record[keys[0]] if len(keys) == 1 else _joined(record[key] for key in keys)
            for role, keys in roles.items()
        }
        if self.quoted and roles.get("text", [])[1:]:
            renamed["text"] = [record[key] for key in roles["text"]]
        for key, name in fields.items():
            renamed[name] = record[key]
        return renamed


def find(wanted: str, names: Collection[str]) -> str | None:
    """Return the wanted name, or else one that differs only in letter case and outer spaces."""
    if wanted in names:
        return wanted
    folded = wanted.strip().casefold()
    return next((name for name in names if name.strip().casefold() == folded), None)


def find_first(wanted: Iterable[str], names: Collection[str]) -> str | None:
    return next(filter(None, (find(name, names) for name in wanted)), None)


def unused(name: str, taken: Collection[str]) -> str:
    """Return the name, numbered if it is taken."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def listed(names: Collection[str]) -> str:
    shown = ", ".join(f'"{name:.60}"' for name in list(names)[:_LISTED_COLUMNS])
    return shown + ", …" if len(names) > _LISTED_COLUMNS else shown or "none"


@lru_cache(maxsize=256)  # most records of a file have the same keys
def _plan(columns: Columns, keys: tuple[str, ...]) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Return the keys that fill each role, and the field that each other key becomes."""
    id_key = columns.require_id(keys) if columns.keyed else ""
    roles = {"id": [id_key]} if id_key else {}
    wanted = {"title": [columns.title or "title"], "text": columns.texts or ["text"]}
    for role, names in wanted.items():
        if found := [key for name in names if (key := find(name, keys))]:
            roles[role] = found
    used = {key for found in roles.values() for key in found}
    fields = {
        key: unused(f"original_{key}", keys) if key in ("title", "text", *roles) else key
        for key in keys
        if key not in used
    }
    return roles, fields


def _joined(values: Iterable[Any]) -> str:
    present = (value for value in values if value not in (None, ""))
    return "\n\n".join(map(_as_text, present))


def _as_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
