"""Array types, and the sparse rows that every layer passes around."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Keys = NDArray[np.uint64]


class Rows(NamedTuple):
    """A sparse matrix by rows, which a kernel can take and return as it is."""

    starts: Ints  # int64; row i is starts[i] to starts[i + 1]
    columns: Ints  # uint32
    values: Floats  # float32

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    def row_of_each(self) -> Ints:
        """Return the row of every entry."""
        return np.repeat(np.arange(self.height, dtype=np.uint32), np.diff(self.starts))

    def cut(self, start: int, stop: int) -> "Rows":
        """Return a run of rows, sharing their memory."""
        starts = self.starts[start : stop + 1]
        span = slice(starts[0], starts[-1])
        return Rows(starts - starts[0], self.columns[span], self.values[span])

    def row(self, row: int) -> "Rows":
        return self.cut(row, row + 1)

    def keep(self, entries: Flags) -> "Rows":
        """Return the same rows with only the flagged entries."""
        kept = np.flatnonzero(entries)
        return Rows(kept.searchsorted(self.starts), self.columns[kept], self.values[kept])

    def take(self, rows: Ints) -> "Rows":
        starts, entries = gather(self.starts, rows)
        return Rows(starts, self.columns[entries], self.values[entries])

    def with_rows(self, rows: Ints, others: "Rows") -> "Rows":
        """Return these rows with some of them replaced."""
        order = np.arange(self.height)
        order[rows] = self.height + np.arange(len(rows))
        return stack([self, others]).take(order)

    def transposed(self, width: int) -> "Rows":
        return rows_from(self.columns, self.row_of_each(), self.values, width)


class Strings(NamedTuple):
    """Byte strings laid end to end."""

    data: Bytes
    starts: Ints

    def at(self, place: int) -> bytes:
        return self.data[self.starts[place] : self.starts[place + 1]].tobytes()

    def take(self, places: Ints) -> list[bytes]:
        data = self.data.data
        spans = zip(self.starts[places].tolist(), self.starts[places + 1].tolist(), strict=True)
        return [bytes(data[start:stop]) for start, stop in spans]


def pack(strings: Sequence[bytes], end: bytes = b"") -> Strings:
    lengths = np.fromiter(map(len, strings), np.int64, len(strings)) + len(end)
    data = bytearray(end).join([*strings, b""])
    return Strings(np.frombuffer(data, np.uint8), offsets(lengths))


def rows_from(rows: Ints, columns: Ints, values: Floats, height: int) -> Rows:
    """Make rows from entries in any order; the entries of one row keep theirs."""
    # NumPy sorts integers of 16 bits by radix, which is several times as fast.
    order = np.argsort(rows.astype(np.uint16) if height <= 2**16 else rows, kind="stable")
    starts = offsets(np.bincount(rows, minlength=height))
    return Rows(starts, columns[order].astype(np.uint32), values[order].astype(np.float32))


def no_rows(height: int) -> Rows:
    return Rows(np.zeros(height + 1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.float32))


def stack(parts: Sequence[Rows]) -> Rows:
    starts, columns, values = zip(*parts, strict=True)
    return Rows(chain(starts), np.concatenate(columns), np.concatenate(values))


def offsets(lengths: NDArray[Any] | Sequence[int]) -> Ints:
    """Return where each of a series of runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def chain(starts: Sequence[Ints]) -> Ints:
    """Return the offsets of several series of runs laid end to end."""
    return offsets(np.concatenate([np.diff(each) for each in starts]))


def gather(starts: Ints, runs: Ints) -> tuple[Ints, Ints]:
    """Return the offsets of the chosen runs, and the positions of their items."""
    return spanned(starts[runs], starts[runs + 1] - starts[runs])


def spanned(firsts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return the offsets of some spans laid end to end, and the positions of their items."""
    new = offsets(lengths)
    return new, np.repeat(firsts - new[:-1], lengths) + np.arange(new[-1])
