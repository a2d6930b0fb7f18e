"""The rows of Microsoft Advertising's bulk files, and the ids that link them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import UNSET, UnsetType

from phil.errors import InputError
from phil.readers.ads.microsoft_zones import known_zone
from phil.readers.ads.rows import Row, settled
from phil.readers.ads.sheets import Sheet
from phil.readers.ads.wording import Asset
from phil.readers.ads.words import key_of, name_of, text_of

_ERASER = "delete_value"
_NUMBER = re.compile(r"\s*\d[\d.\s]*")


def bulk_rows(sheet: Sheet) -> list[Row]:
    return list(settled(_aligned(sheet), day_first=False))


def kind_of(row: Row) -> str:
    return key_of(row.text("type"))


def id_in(row: Row, key: str) -> int:
    """Return an id, which is negative if it is only the file's own, or 0 for none."""
    return row.read(_id_of, key) or 0


def foreign_id(kind: str, number: int) -> str | UnsetType:
    return f"{kind} {number}" if number > 0 else UNSET


def account_of(rows: list[Row]) -> str | None:
    names = {
        row.read(name_of, "name", "accountname", "account") or str(number): row
        for row in rows
        if kind_of(row) == "account" and ((number := id_in(row, "id")) > 0 or row.has("name"))
    }
    if len(names) > 1:
        raise [*names.values()][1].error("it is a second account; give each its own file")
    return next(iter(names), None)


def assets(row: Row, listed: str, *parts: str) -> list[Asset]:
    """Return the headlines or descriptions in a cell of JSON, or else in a column each."""
    return row.read(_assets_of, listed) or [Asset(row.text(key)) for key in parts if row.has(key)]


def _aligned(sheet: Sheet) -> Iterator[Row]:
    keys = list(sheet.headers)
    # Microsoft's own example has a time zone before Budget Id, but no header for it.
    gap = keys.index("budgetid") if "budgetid" in keys and "timezone" not in keys else None
    for line, cells in sheet.body:
        zone = cells.pop(gap) if gap and gap < len(cells) and known_zone(cells[gap]) else None
        # Surplus cells are let be, unless a decimal comma or a shifted amount may have made them.
        is_version = key_of(cells[0]) == "formatversion"
        if is_version or not any(map(_NUMBER.fullmatch, cells[len(keys) :])):
            del cells[len(keys) :]
        row = sheet.row(line, cells, (), _ERASER)
        if zone:
            row.cells["timezone"] = zone
        if not row.has("type"):
            raise row.error("it has no Type; fill that in")
        if kind_of(row) != "type":  # files that were joined repeat the header
            yield row


def _id_of(cell: str) -> int:
    if not (digits := re.fullmatch(r"(-?\d{1,20})(?:\.0)?", cell.strip())):
        advice = "if a spreadsheet rounded it, export the file again"
        raise InputError(f"{cell!r:.60} is not a whole number; {advice}")
    return int(digits[1])


def _assets_of(cell: str) -> list[Asset]:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return [
            Asset(text_of(item["text"]), str(item.get("pinnedField") or ""))
            for item in json.loads(cell)
            if item["text"] and item.get("editorialStatus") != "Disapproved"
        ]
    raise InputError('it is not a JSON array of texts; write it as [{"text": "…"}]')
