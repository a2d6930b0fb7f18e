"""Merged cells, whose value a workbook keeps only in the first."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from phil.readers.tables import Cells, HeaderTest, trimmed

_XLSX_MERGE = re.compile(rb"""mergeCell(?<=[<:]mergeCell)\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


class Merge(NamedTuple):
    """Rows count from 1 and columns from 0, as in `Cells`. The ends are included."""

    top: int
    bottom: int
    left: int
    right: int


def merges_of_xlsx(xml: bytes) -> Iterator[Merge]:
    """openpyxl gives merges only if it holds every cell as an object, which is far slower."""
    from openpyxl.utils import range_boundaries

    for area in _XLSX_MERGE.findall(xml):
        left, top, right, bottom = range_boundaries(area.decode())
        yield Merge(top, bottom, left - 1, right - 1)


def fill_down(rows: list[Cells], merges: list[Merge]) -> None:
    """Give a merged cell's value to each row that it spans. Empty rows stay left out."""
    for top, bottom, left, _ in merges:
        start, end = (bisect_right(rows, line, key=itemgetter(0)) for line in (top, bottom))
        if start and rows[start - 1][0] == top and (value := _cell(rows[start - 1][1], left)):
            for _, cells in rows[start:end]:
                cells += [""] * (left + 1 - len(cells))
                cells[left] = value
                trimmed(cells)


def with_one_header(rows: list[Cells], merges: list[Merge], is_header: HeaderTest) -> list[Cells]:
    """Join the first rows, if a name that marks the header is merged down over them."""
    line, names = rows[0]
    tall = (each for each in merges if each.top <= line < each.bottom)
    last = max((each.bottom for each in tall if is_header([_cell(names, each.left)])), default=line)
    depth = bisect_right(rows, last, key=itemgetter(0))
    for (above, _), (_, below) in pairwise(rows[:depth]):
        wide = (each for each in merges if each.top == above and each.left < each.right)
        groups = {at: each.left for each in wide for at in range(each.left, each.right + 1)}
        names = _joined(names, below, groups)
    return [(line, names), *rows[depth:]]


def _joined(above: list[str], below: list[str], groups: dict[int, int]) -> list[str]:
    """A name over several columns is kept only where it tells two of one name apart."""
    names, counts = [], Counter(below)
    for at in range(max(len(above), len(below))):
        upper, lower = _cell(above, groups.get(at, at)), _cell(below, at)
        if lower in ("", upper):
            names.append(_cell(above, at))
        elif at in groups and counts[lower] == 1:
            names.append(lower)
        else:
            names.append(f"{upper} {lower}".strip())
    return names


def _cell(cells: list[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""
