"""Leaves out the totals and notes that people put under a table."""

import logging
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from phil.readers.source import Source
from phil.readers.tables import Cells, is_gap_between

_FOOT_ROWS = 12  # how far up a footer may start
_TOTAL = re.compile(
    r"(?:grand |sub-?)?totals?|sum|(?:gesamt)?summe|gesamt|ergebnis|totaal|totale|somme|suma"
    r"|итого|合计|合計",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[^\w]*(?:[A-Z]{3} ?)?\d[\d\W]*(?:[A-Z]{3})?")
_NOTE = re.compile(
    r"(?:sources?|notes?|quelle|stand|fuente|fonte|bron|exported|generated|printed) ?:(?:\s|$)"
    r"|(?:exported|generated|printed) (?:on |at |by |\d)|page \d+ of \d+$|©",
    re.IGNORECASE,
)

_log = logging.getLogger("phil")


def without_footer(
    source: Source, rows: Iterator[Cells], width: int, id_at: int | None = None
) -> Iterator[Cells]:
    """`width` is the header's, and `id_at` the column that every row of data has to fill."""
    if (data := next(rows, None)) is None:
        return
    yield data
    foot = deque(islice(rows, _FOOT_ROWS))
    for row in rows:
        foot.append(row)
        yield (data := foot.popleft())
    footer: list[Cells] = []
    for row in foot:
        is_apart = bool(footer) or is_gap_between(data, row)
        if _is_total(row[1], id_at) or (width > 1 and _is_note(row[1], data[1], id_at, is_apart)):
            footer.append(row)
        else:
            yield from (*footer, row)
            data, footer = row, []
    for line, cells in footer:
        kind = "a row of totals" if _is_total(cells, id_at) else "a note under the table"
        _log.warning("%s was passed over as %s", source.place.at(line), kind)


def _is_total(cells: list[str], id_at: int | None) -> bool:
    label, *figures = _filled(cells)
    if not all(map(_FIGURE.fullmatch, figures)):
        return False
    if _TOTAL.fullmatch(label.partition(":")[0].strip()):
        return len(figures) > 0
    return id_at is not None and not _id(cells, id_at) and bool(_FIGURE.fullmatch(label))


def _is_note(cells: list[str], data: list[str], id_at: int | None, is_apart: bool) -> bool:
    first, *others = _filled(cells)
    if is_apart and len(others) <= 1 and _NOTE.match(first):
        return True
    if others or id_at is None:  # where rows need no id, a lone cell may be a text with no label
        return False
    if not (key := _id(cells, id_at)):
        return is_apart
    return " " in key and (is_apart or " " not in _id(data, id_at))


def _filled(cells: list[str]) -> list[str]:
    return [*filter(None, map(str.strip, cells))]


def _id(cells: list[str], at: int) -> str:
    return cells[at].strip() if at < len(cells) else ""
