"""Reads records as they stand, to train a classifier or to be classified. They need no ids."""

from collections.abc import Iterable, Iterator
from os import PathLike
from os.path import isdir

from phil.documents import from_body
from phil.readers.columns import Columns, Record, find, find_first, listed
from phil.readers.formats import holds_records, read_parts
from phil.readers.paths import read_documents
from phil.readers.queries import queries_of
from phil.readers.source import AnyPath, Place, Source
from phil.repeats import Repeats

Placed = tuple[Place, int | None, Record]


def read_records(
    paths: Iterable[AnyPath] | AnyPath,
    *,
    encoding: str | None = None,
    id_field: str | None = None,
    fields: Iterable[str] | str = (),
) -> Iterator[Record]:
    """Yield each record or row, each line of plain text, and a folder's documents.

    `fields` names columns, such as the label's, by which to tell a table's header from a title.
    """
    named = [fields] if isinstance(fields, str) else fields
    columns = Columns(keyed=False, expected=tuple(filter(None, (id_field, *named))))
    repeats, firsts = Repeats("both are used"), dict[str, tuple[Place, int | None]]()
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        if isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            documents = read_documents(path, encoding=encoding, id_field=id_field)
            yield from (from_body(document.body) for document in documents)
            continue
        with Source(path, encoding) as source:
            for place, line, record in _records_of(source, columns, id_field):
                if key := _id_of(record):
                    here = place, line
                    if (first := firsts.setdefault(key, here)) is not here:
                        repeats.note(key, place.at(line), Place.at(*first))
                yield record
        firsts.clear()  # each file may number its rows from 1
    repeats.finish()


def _id_of(record: Record) -> str:
    key = find_first(("id", "_id"), record)
    return "" if key is None or record[key] is None else str(record[key]).strip()


def _records_of(source: Source, columns: Columns, id_field: str | None) -> Iterator[Placed]:
    if not holds_records(source, columns):
        yield from ((part.place, line, query._asdict()) for part, line, query in queries_of(source))
        return
    for part, records in read_parts(source, columns):
        for line, record in records:
            if id_field:
                if not (key := find(id_field, record)):
                    cause = f'it has no "{id_field}" (its fields: {listed(record)})'
                    raise part.error(f"{cause}; check --id-field", line)
                record["id"] = record.pop(key)
            yield part.place, line, record
