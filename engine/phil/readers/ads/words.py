"""Texts, names, addresses and the words that stand for a status."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import TypeVar
from urllib.parse import urlsplit

from phil.campaigns import MAX_NAME_CHARACTERS, Status
from phil.documents import UNSTORABLE
from phil.errors import InputError

T = TypeVar("T")

_MAX_URL_CHARACTERS = 8_000  # what RFC 9110 asks every recipient to take
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f\u2028\u2029]")
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?(?:[/?#]|$)")
_SITE_PATH = re.compile(r"/(?![/\\])")  # a browser reads //x and /\x as another site

_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("active", "enabled", "eligible", "true", "on", "yes"), "active"),
    **dict.fromkeys(("paused", "inactive", "disabled", "false", "off", "no"), "paused"),
    **dict.fromkeys(("removed", "deleted"), "removed"),
    "held": "held",
}
_STOCK = {
    **dict.fromkeys(("instock", "limitedavailability", "available", "true", "yes", "1"), True),
    **dict.fromkeys(("preorder", "backorder", "buildtoorder", "availablefororder"), True),
    **dict.fromkeys(("outofstock", "soldout", "discontinued", "false", "no", "0"), False),
}


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """Return a header or a word without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def text_of(value: object) -> str:
    if not isinstance(value, str):
        if isinstance(value, bool) or not isinstance(value, Real | Decimal) or value != value:
            raise InputError(f"{value!r:.60} is not text; give a string")
        return str(value)
    if UNSTORABLE.search(value):
        raise InputError("it holds a NUL character or half of a surrogate pair; remove that")
    return value


def name_of(value: object) -> str:
    name = unicodedata.normalize("NFC", text_of(value).strip())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise InputError(f"a name has 1 to {MAX_NAME_CHARACTERS} characters; give another")
    return name


def url_of(value: object) -> str:
    url = text_of(value).strip()
    url = f"https://{url}" if _BARE_HOST.match(url) else url
    if len(url) > _MAX_URL_CHARACTERS:
        raise InputError(f"it is longer than {_MAX_URL_CHARACTERS:,} characters; shorten it")
    if _CONTROL.search(url) or not (_SITE_PATH.match(url) or _is_web_address(url)):
        advice = "give one that starts with https://, http:// or /"
        raise InputError(f"{value!r:.60} is not the address of a page; {advice}")
    return url


def status_of(value: object) -> Status:
    return one_of(value, _STATUSES, "active, paused or removed")


def stock_of(value: object) -> bool:
    return one_of(value, _STOCK, "in stock, out of stock, preorder or backorder")


def one_of(value: object, meanings: Mapping[str, T], choices: str) -> T:
    if (key := key_of(str(value))) not in meanings:
        raise InputError(f"{value!r:.60} is not known; write {choices}")
    return meanings[key]


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and " " not in parts.netloc
