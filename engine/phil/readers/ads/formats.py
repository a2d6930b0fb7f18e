"""Tells which tool wrote a table."""

from typing import Literal

from phil.readers.ads import flat, google_rows
from phil.readers.ads.sheets import Sheet
from phil.readers.ads.words import key_of
from phil.readers.columns import listed

_BULK_TYPES = ("formatversion", "account", "campaign", "adgroup", "keyword", "budget")
_EDITOR = {"criteriontype", "adtype", "headline1", "campaigntype", "maxcpc", *google_rows.KEYWORD}
_ONLY_FLAT = flat.KEYS - {"id", "title", "availability", "status"}


def format_of(sheet: Sheet) -> Literal["flat", "google", "microsoft", "feed"]:
    keys, first = sheet.headers.keys(), key_of(sheet.first("type"))
    is_worded = "title" in keys or "text" in keys
    is_child = first.endswith(("ad", "keyword", "list", "association"))
    is_linked = "parentid" in keys and (is_child or not is_worded)
    if first == "formatversion" or is_linked or (first in _BULK_TYPES and "keywords" not in keys):
        return "microsoft"
    if keys & set(google_rows.CAMPAIGN) and not is_worded and ("id" not in keys or keys & _EDITOR):
        return "google"
    if "id" not in keys:
        known = "a Google Ads Editor export with English headers, a Microsoft bulk file or a feed"
        cause = f'it has no "id" column (its columns: {listed(sheet.headers.values())})'
        raise sheet.source.error(f"{cause}; give ads with an id and a title, {known}", sheet.line)
    is_supplement = not is_worded and keys & {"availability", "pause", "excludeddestination"}
    is_product = keys & {"link", "imagelink"} or keys >= {"description", "availability"}
    is_flat = keys & _ONLY_FLAT or flat.weighty(keys)  # a feed has no bids or keywords
    return "feed" if (is_product or is_supplement) and not is_flat else "flat"
