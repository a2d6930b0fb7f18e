"""A record for each row of a table."""

from collections.abc import Iterator
from decimal import Decimal

from phil.readers.cells import text_of
from phil.readers.columns import Columns, Record, unused
from phil.readers.grids import Grid, data_rows
from phil.readers.parquet_files import read_values
from phil.readers.source import Source
from phil.readers.tables import too_wide

_KEPT_EMPTY = ("title", "text")


def read_grid(grid: Grid, columns: Columns) -> Iterator[tuple[int, Record]]:
    names = _names(grid.source, grid.line, grid.header, columns)
    needs_id = columns.keyed and not columns.quoted
    id_at = names.index(columns.require_id(names)) if needs_id else None
    for line, cells in data_rows(grid, id_at):
        if not grid.delimiter:
            cells = [*map(str, cells)]  # JSON takes no subclass
            while len(names) < len(cells):
                names.append(unused(f"column_{len(names) + 1}", names))
        elif len(cells) > len(names):
            raise grid.source.error(too_wide(cells, names), line)
        cells += [""] * (len(names) - len(cells))
        record = columns.rename(dict(zip(names, cells, strict=True)))
        yield line, {key: cell for key, cell in record.items() if cell or key in _KEPT_EMPTY}


def read_parquet(source: Source, columns: Columns) -> Iterator[tuple[int, Record]]:
    """Values keep their types, as they do in JSON."""
    rows = read_values(source)
    names = _names(source, 0, next(rows), columns)
    for number, row in enumerate(rows, 1):
        values = [None if value != value else value for value in row]  # NaN is pandas' empty cell
        if any(value not in (None, "") for value in values):
            record = columns.rename(dict(zip(names, values, strict=True)))
            if isinstance(record.get("id"), float | Decimal):
                record["id"] = str(text_of(record["id"]))
            yield number, {key: value for key, value in record.items() if value is not None}


def _names(source: Source, line: int, header: list[str], columns: Columns) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        names[unused(cell.strip() or f"column_{number}", names)] = None
    with source.blame(line):
        columns.require_id(names)
        columns.require_named(names)
    return list(names)
