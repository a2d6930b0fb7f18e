"""Reads records as they stand, to train a classifier or to be classified. They need no ids."""

from collections.abc import Iterable, Iterator
from os import PathLike
from os.path import isdir

from phil.documents import from_body
from phil.readers.columns import Columns, Record, find, listed
from phil.readers.formats import holds_records, read_parts
from phil.readers.paths import read_documents
from phil.readers.queries import queries_of
from phil.readers.source import AnyPath, Source


def read_records(
    paths: Iterable[AnyPath] | AnyPath, *, encoding: str | None = None, id_field: str | None = None
) -> Iterator[Record]:
    """Yield each record or row, each line of plain text, and a folder's documents."""
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        if isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            documents = read_documents(path, encoding=encoding, id_field=id_field)
            yield from (from_body(document.body) for document in documents)
            continue
        with Source(path, encoding) as source:
            yield from _records_of(source, id_field)


def _records_of(source: Source, id_field: str | None) -> Iterator[Record]:
    columns = Columns(keyed=False)
    if not holds_records(source, columns):
        yield from (query._asdict() for _, _, query in queries_of(source))
        return
    for part, records in read_parts(source, columns):
        for line, record in records:
            if id_field:
                if not (key := find(id_field, record)):
                    cause = f'it has no "{id_field}" (its fields: {listed(record)})'
                    raise part.error(f"{cause}; check --id-field", line)
                record["id"] = record.pop(key)
            yield record
