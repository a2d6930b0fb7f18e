"""Reads ads, in Phil's flat format or as Google's and Microsoft's tools write them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from os import PathLike
from typing import Any

from phil.campaigns import Ad, Entry, Form, Skipped, located
from phil.documents import as_records
from phil.readers.ads.feeds import read_feed
from phil.readers.ads.flat import read_flat
from phil.readers.ads.formats import format_of
from phil.readers.ads.google import read_google
from phil.readers.ads.microsoft import read_microsoft
from phil.readers.ads.microsoft_rows import bulk_rows
from phil.readers.ads.rows import Row
from phil.readers.ads.sheets import Sheet, read_sheets, rows_of
from phil.readers.ads.words import name_of
from phil.readers.ads.xml_feeds import read_items
from phil.readers.columns import Columns
from phil.readers.decoding import check_encoding
from phil.readers.footers import without_footer
from phil.readers.formats import check_kind
from phil.readers.grids import BINARY_SUFFIXES
from phil.readers.json_files import JSON_START, read_json
from phil.readers.source import AnyPath, Source
from phil.repeats import Repeats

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
    bulk_files: list[list[Row]] = []  # read last and together, since they refer to one another
    for path in [paths] if isinstance(paths, str | PathLike) else paths:
        with Source(path, encoding, unzips=True) as source:
            yield from _reporting_repeats(_read(source, advertiser, bulk_files))
    yield from _of(Form.microsoft, read_microsoft(bulk_files, advertiser))


def entries_of(
    records: Iterable[Mapping[str, Any]], *, advertiser: str | None = None
) -> Iterator[Entry]:
    """Yield what flat records say."""
    rows = rows_of("", enumerate(as_records(records, "ad"), 1))
    return read_flat(rows, name_of(advertiser) if advertiser else None)


def _read(
    source: Source, advertiser: str | None, bulk_files: list[list[Row]]
) -> Iterable[Entry | Skipped]:
    if source.suffix != ".zip":
        check_kind(source)
    head = "" if source.suffix in BINARY_SUFFIXES else source.head().lstrip()
    if JSON_START.match(head) or source.suffix in (".json", ".jsonl", ".ndjson"):
        return read_flat(rows_of(source.name, read_json(source, Columns(keyed=False))), advertiser)
    if head.startswith("<"):
        return _of(Form.feed, read_feed(rows_of(source.name, read_items(source)), advertiser))
    sheets = read_sheets(source)
    return chain.from_iterable(_read_sheet(sheet, advertiser, bulk_files) for sheet in sheets)


def _read_sheet(
    sheet: Sheet, advertiser: str | None, bulk_files: list[list[Row]]
) -> Iterable[Entry | Skipped]:
    if (form := format_of(sheet)) in ("flat", "feed"):  # the others know their own totals
        keys = list(sheet.headers)
        sheet.body = without_footer(sheet.source, sheet.body, len(keys), keys.index("id"))
    match form:
        case "flat":
            return read_flat(sheet.rows(), advertiser)
        case "feed":
            return _of(Form.feed, read_feed(sheet.rows(), advertiser))
        case "google":
            return _of(Form.google, read_google(sheet, advertiser))
        case "microsoft":
            bulk_files.append(bulk_rows(sheet))
    return ()


def _reporting_repeats(items: Iterable[Entry | Skipped]) -> Iterator[Entry | Skipped]:
    repeats, firsts = Repeats("they are one ad, and must agree"), dict[str, tuple[str, int]]()
    for item in items:
        if isinstance(item, Ad) and item.name and item.form in (Form.flat, Form.feed):
            place = item.source, item.line
            if (first := firsts.setdefault(item.name, place)) is not place:
                repeats.note(item.name, located(*place), located(*first))
        yield item
    repeats.finish()


def _of(form: Form, items: Iterable[Entry | Skipped]) -> Iterator[Entry | Skipped]:
    for item in items:
        if isinstance(item, Entry):
            item.form = form
        yield item
