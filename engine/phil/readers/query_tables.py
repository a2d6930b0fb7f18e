"""Queries in a table: CSV, TSV, a spreadsheet or Parquet."""

import re
from collections.abc import Collection, Iterator
from itertools import chain

from phil.readers.columns import WORDINGS, Columns, Record, find_first, listed
from phil.readers.grids import BINARY_SUFFIXES, SUFFIXES, Grid, data_rows, read_grids
from phil.readers.source import Source
from phil.readers.table_records import read_grid
from phil.readers.tables import find_header

IDS = ("id", "_id", "qid", "query-id", "query_id", "query id")
TEXTS = (*WORDINGS, "queries", "top queries", "question")
_ID_AND_TEXT = re.compile(r"([^\t]+)\t([^\t]+)")

Rows = Iterator[tuple[Source, int, Record]]


def table_of_queries(source: Source) -> Rows | None:
    """Return each row as {"id", "text"} after its place, or None if the file is no table."""
    if source.suffix not in BINARY_SUFFIXES and not _has_header(source):
        lines = [line for line in source.head().split("\n")[:-1] if line.strip()]
        is_paired = source.suffix == ".tsv" and lines and all(map(_ID_AND_TEXT.fullmatch, lines))
        return _pairs(source) if is_paired else None
    return chain.from_iterable(map(_rows, read_grids(source, _is_header)))


def _has_header(source: Source) -> bool:
    header, layout = find_header(source.head(), _is_header)
    if source.suffix in SUFFIXES:
        return header.has_id
    # In any other file a line such as "text, id" may be a query.
    is_plain = layout.spaced or source.head().lstrip().startswith(("{", "["))
    return header.has_id and header.is_regular and header.line == 1 and not is_plain


def _is_header(cells: list[str]) -> int:
    return bool(_first(TEXTS, cells)) + bool(_first(IDS, cells))


def _first(wanted: tuple[str, ...], names: Collection[str]) -> str | None:
    found = find_first(wanted, names)
    return found and found.strip()


def _rows(grid: Grid) -> Rows:
    key, text = _first(IDS, grid.header), _first(TEXTS, grid.header)
    if text:
        for line, record in read_grid(grid, Columns(key, texts=(text,), keyed=bool(key))):
            if query := record["text"].strip():
                yield grid.source, line, {"id": record.get("id") if key else line, "text": query}
    elif len(grid.header) == 1 and not key:  # a list with no header
        rows = chain([(grid.line, grid.header)], data_rows(grid))
        yield from ((grid.source, line, {"text": cells[0].strip()}) for line, cells in rows)
    else:
        cause = f'it has no "text" or "query" column (its columns: {listed(grid.header)})'
        raise grid.source.error(f"{cause}; give the queries' column one of those names", grid.line)


def _pairs(source: Source) -> Rows:
    """Read an id, a tab and a query on each line, as MS MARCO has them."""
    for number, line in enumerate(source.lines(), 1):
        key, tab, text = line.partition("\t")
        if line.strip():
            yield source, number, {"id": key, "text": text.strip()} if tab else {"text": key}
