"""Parquet: rows of typed values, a batch at a time."""

from collections.abc import Iterator
from typing import Any

from phil.errors import InputError
from phil.readers.binary import opened_as
from phil.readers.source import Source
from phil.readers.unpacking import check_held, check_unpacked

_BATCH_ROWS = 256
_UNNAMED_INDEX = "__index_level_"  # pandas saves a frame's row numbers under this name


def read_values(source: Source) -> Iterator[list[Any]]:
    """Yield the names of the columns, and then each row."""
    with opened_as(source, "a Parquet file") as stream:
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile

        file = ParquetFile(stream)
        _check_size(file.metadata)
        names = [name for name in file.schema_arrow.names if not name.startswith(_UNNAMED_INDEX)]
        yield names
        for batch in file.iter_batches(_BATCH_ROWS, columns=names, use_threads=False):
            check_held(batch.nbytes)
            columns = [_plain(pa, column).to_pylist() for column in batch.columns]
            yield from ([*map(_without_bytes, row)] for row in zip(*columns, strict=True))


def _check_size(metadata: Any) -> None:
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
    try:
        check_held(max((group.total_byte_size for group in groups), default=0))
    except InputError as error:
        raise InputError(f"{error} into smaller row groups") from None
    unpacked = sum(chunk.total_uncompressed_size for chunk in chunks)
    check_unpacked(unpacked, sum(chunk.total_compressed_size for chunk in chunks))


def _plain(pa: Any, column: Any) -> Any:
    if (kind := _in_microseconds(pa, column.type)) != column.type:
        return column.cast(kind, safe=False)
    if pa.types.is_float32(column.type):  # so that 0.1 does not become 0.10000000149
        return column.cast(pa.string()).cast(pa.float64())
    return column


def _in_microseconds(pa: Any, kind: Any) -> Any:
    """Python's times have no nanoseconds."""

    def inner(field: Any) -> Any:
        return field.with_type(_in_microseconds(pa, field.type))

    if pa.types.is_struct(kind):
        return pa.struct(map(inner, kind))
    if pa.types.is_map(kind):
        return pa.map_(inner(kind.key_field), inner(kind.item_field))
    if hasattr(kind, "value_field"):  # any kind of list
        field = inner(kind.value_field)
        return kind if field == kind.value_field else pa.large_list(field)
    if getattr(kind, "unit", None) != "ns":
        return kind
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")


def _without_bytes(value: Any) -> Any:
    """Older writers mark no column as text, so bytes are kept where they are UTF-8."""
    if isinstance(value, dict):
        return {key: _without_bytes(inner) for key, inner in value.items()}
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return None
    return value
