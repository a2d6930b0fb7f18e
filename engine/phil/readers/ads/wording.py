"""Makes one title and one text of an ad's headlines and descriptions."""

import re
from collections import Counter
from typing import Any, NamedTuple, TypedDict

from phil.campaigns import Place
from phil.documents import to_id
from phil.readers.ads.rows import Row
from phil.readers.ads.words import key_of

_HEADLINES, _DESCRIPTIONS = 3, 2  # the most that a text ad shows
_INSERTION = re.compile(r"\{=?[\w .]+(?:\([^{}]*\))?(?::([^{}]*))?\}")


class Asset(NamedTuple):
    """A headline or a description."""

    text: str
    pin: str = ""  # ends in its position, counted from 1


class Wording(TypedDict, total=False):
    title: str
    text: str
    fields: dict[str, Any]


class AdNames:
    """Names the ads of one file that have no id."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def next(self, row: Row, group: Place, headlines: list[Asset]) -> str:
        if not headlines:
            raise row.error("the ad has no headline; give it one")
        path = f"{group.campaign}/{group.ad_group}" if group.campaign else group.foreign_id
        # A group often has an old text ad beside a responsive one that starts the same.
        is_old = key_of(row.text("adtype", "type")).endswith("textad")
        name = f"{path}/{_shown(headlines[0].text)}{' (text ad)' * is_old}"
        self._counts[name] += 1
        with row.blame():
            return to_id(name if (count := self._counts[name]) == 1 else f"{name} #{count}")


def wording(headlines: list[Asset], descriptions: list[Asset]) -> Wording:
    """Return the attributes of an ad that the assets give."""
    title, spare_headlines = _arranged(headlines, _HEADLINES)
    text, spare_descriptions = _arranged(descriptions, _DESCRIPTIONS)
    spare = {"headlines": spare_headlines, "descriptions": spare_descriptions}
    given: Wording = {"text": " ".join(text)} if text else {}
    if title:
        given["title"] = " | ".join(title)
        given["fields"] = {name: texts for name, texts in spare.items() if texts}
    return given


def _arranged(assets: list[Asset], places: int) -> tuple[list[str], list[str]]:
    """Return the texts that fill the places, and the others."""
    spare = [asset for asset in assets if not _has_gap(asset.text)] or list(assets)
    placed = []
    for place in range(1, places + 1):
        pinned = [asset for asset in spare if asset.pin.endswith(str(place))]
        if able := pinned or [asset for asset in spare if not asset.pin[-1:].isdigit()]:
            placed.append(able[0])
            spare.remove(able[0])
    return [_shown(asset.text) for asset in placed], [_shown(asset.text) for asset in spare]


def _has_gap(text: str) -> bool:
    """Whether an insertion, such as a countdown, has no default to show."""
    return "" in _INSERTION.findall(text)


def _shown(text: str) -> str:
    return " ".join(_INSERTION.sub(lambda insertion: insertion[1] or "", text).split())
