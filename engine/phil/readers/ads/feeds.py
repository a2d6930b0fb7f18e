"""Google Merchant Center's product feeds: each product is an ad without keywords."""

import re
from collections.abc import Iterable, Iterator

from msgspec import UNSET, UnsetType

from phil.campaigns import DEFAULT_NAME, Ad, Place, Status
from phil.readers import web_pages
from phil.readers.ads.rows import Row, settled
from phil.readers.ads.words import key_of, one_of, stock_of, text_of, url_of

_CAMPAIGN = "products"
_LINKS = ("adsredirect", "adwordsredirect", "link")
_TEXTS = ("description", "summary", "content")  # the last two are Atom's
_NOT_FIELDS = {"id", "title", "availability", "expirationdate", "pause", *_LINKS, *_TEXTS}
_EXCLUDED = "excludeddestination"
_PAUSES = {"ads": True, "all": True, "false": False, "no": False}
_MARKUP = re.compile(r"</?[a-z][a-z\d]*(?:\s[^<>]*)?/?>|&#?\w+;", re.IGNORECASE)


def read_feed(rows: Iterable[Row], advertiser: str | None) -> Iterator[Ad]:
    place = Place(advertiser or DEFAULT_NAME, _CAMPAIGN, DEFAULT_NAME)
    for row in settled(rows):
        key, is_full = row.ad_id(), row.has("title")  # a supplemental feed gives only changes
        if not is_full and "title" in row.headers and "link" in row.headers:
            raise row.error('it has no "title"; give every product one')
        fields = [name for name in row.cells if name not in _NOT_FIELDS and _EXCLUDED not in name]
        yield Ad(
            **row.where,
            parent=place,
            name=key,
            title=row.given(_plain, "title"),
            text=row.given(_plain, *_TEXTS),
            url=row.read(url_of, *_LINKS),
            fields=_named(row, fields) if is_full else UNSET,
            status=_status(row, is_full),
            in_stock=row.given(stock_of, "availability"),
            end_date=row.date("expirationdate") or (None if is_full else UNSET),
        )


def _named(row: Row, keys: list[str]) -> dict[str, object]:
    """Return fields as XML names them, whichever way a table's header does."""
    fields = row.fields(keys).items()
    return {name.removeprefix("g:").lower().replace(" ", "_"): cell for name, cell in fields}


def _status(row: Row, is_full: bool) -> Status | UnsetType:
    paused = row.read(lambda cell: one_of(cell, _PAUSES, "ads or all, or leave it empty"), "pause")
    excluded = ",".join(str(cell) for key, cell in row.cells.items() if _EXCLUDED in key)
    if paused or {"shopping", "shoppingads"} & set(map(key_of, excluded.split(","))):
        return "paused"
    return "active" if is_full or not {"pause", _EXCLUDED}.isdisjoint(row.headers) else UNSET


def _plain(cell: object) -> str:
    text = text_of(cell)
    return web_pages.text_of(text) if _MARKUP.search(text) else text
