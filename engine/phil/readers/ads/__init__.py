"""Reads ads, in Phil's flat format or as Google's and Microsoft's tools write them."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any

from phil.campaigns import Entry, Skipped
from phil.documents import as_records
from phil.readers.ads.flat import read_flat
from phil.readers.ads.sheets import Sheet, rows_of
from phil.readers.ads.words import name_of
from phil.readers.columns import Columns
from phil.readers.decoding import check_encoding
from phil.readers.json_files import JSON_START, read_json
from phil.readers.source import AnyPath, Source

__all__ = ["entries_of", "read_ads"]


def read_ads(
    paths: Iterable[AnyPath] | AnyPath,
    *,
    encoding: str | None = None,
    advertiser: str | None = None,
) -> Iterator[Entry | Skipped]:
    """Yield what files say, whatever their formats. "-" is standard input."""
    check_encoding(encoding)
    advertiser = name_of(advertiser) if advertiser else None
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        with Source(path, encoding) as source:
            if JSON_START.match(source.head()):
                records = read_json(source, Columns(keyed=False))
                yield from read_flat(rows_of(source.name, records), advertiser)
            else:
                yield from read_flat(Sheet(source).rows(), advertiser)


def entries_of(
    records: Iterable[Mapping[str, Any]], *, advertiser: str | None = None
) -> Iterator[Entry]:
    """Yield what flat records say."""
    rows = rows_of("", enumerate(as_records(records, "ad"), 1))
    return read_flat(rows, name_of(advertiser) if advertiser else None)
