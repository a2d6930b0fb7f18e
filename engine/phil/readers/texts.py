"""Reads texts that are only learned from, and so need no ids."""

import logging
from collections.abc import Iterable, Iterator
from os import PathLike
from os.path import isdir

from phil.documents import Text
from phil.readers.columns import WORDINGS, Columns, Record, find_first, listed
from phil.readers.formats import is_plain_text, read_parts
from phil.readers.paths import read_documents
from phil.readers.queries import queries_of
from phil.readers.source import AnyPath, Source

_EVERY_COLUMN = '%s has no "text" or "query", so all of %s are learned from; rename the right one'

_log = logging.getLogger("phil")


def read_texts(
    paths: Iterable[AnyPath] | AnyPath, *, encoding: str | None = None
) -> Iterator[Text]:
    """Yield each line of plain text, each record of JSON or CSV, and a folder's documents."""
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        if isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            yield from read_documents(path, encoding=encoding)
            continue
        with Source(path, encoding) as source:
            if is_plain_text(source):
                yield from (query.text for _, _, query in queries_of(source))
            else:
                for part, records in read_parts(source, Columns(keyed=False)):
                    yield from _wordings(part, (record for _, record in records))


def _wordings(source: Source, records: Iterable[Record]) -> Iterator[Record]:
    """Leave out the times and users of a log, where it is clear which column is the text."""
    has_warned = False
    for record in records:
        if key := find_first(WORDINGS, record):
            record = {"title": record.get("title"), "text": record[key]}
        elif len(record) > 1 and not has_warned:
            has_warned = True
            _log.warning(_EVERY_COLUMN, source.name, listed(record))
        yield record
