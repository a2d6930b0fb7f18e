"""Records as a table for a person, or as CSV for a spreadsheet."""

import csv
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from phil_cli.output import plain, write_json

Records = Sequence[Mapping[str, Any]]

_WIDEST = 60
_AMOUNTS = ("_micros", "bid", "daily_budget")
_SHARES = ("accuracy", "precision", "recall", "f1")
_FORMULA_STARTS = "=+-@＝＋－＠"


def show_table(records: Records, as_json: bool, empty: str) -> None:
    from rich.cells import cell_len

    if as_json:
        for record in records:
            write_json(record)
        return
    if not records:
        print(empty)
        return
    rows = [[_heading(name) for name in records[0]]]
    rows += [[_cut(cell_of(*item)) for item in record.items()] for record in records]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    figures = _AMOUNTS + _SHARES
    to_right = [isinstance(v, int) or name.endswith(figures) for name, v in records[0].items()]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = zip(row, gaps, to_right, strict=True)
        print("  ".join(gap + cell if right else cell + gap for cell, gap, right in cells).rstrip())


def write_csv(records: Records) -> None:
    """Write UTF-8 with the mark that Excel needs, and no cell that it would run as a formula."""
    sys.stdout.reconfigure(encoding="utf-8-sig", newline="")  # type: ignore[union-attr]
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(list(record) for record in records[:1])
    for record in records:
        writer.writerow(
            v if isinstance(v, int) else _inert(cell_of("", v)) for v in record.values()
        )


def cell_of(name: str, value: Any) -> str:
    from phil.campaigns import amount_of

    if value is None:
        return ""
    if name.endswith(_AMOUNTS):
        return amount_of(value)
    if name in _SHARES:
        return f"{value:.1%}"
    return plain(" | ".join(value) if isinstance(value, list) else str(value))


def _heading(name: str) -> str:
    return name.removesuffix("_micros").replace("_", " ")


def _cut(cell: str) -> str:
    return cell if len(cell) <= _WIDEST else cell[: _WIDEST - 1] + "…"


def _inert(cell: str) -> str:
    """Where the list separator is a semicolon, a spreadsheet starts a new cell after each."""
    parts = cell.split(";")
    return ";".join("'" * p.lstrip(' "').startswith(tuple(_FORMULA_STARTS)) + p for p in parts)
