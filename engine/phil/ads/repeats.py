"""Keeps each of several ads that start with one headline under its own id, in whatever order."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from phil.ads.tree import Tree
from phil.campaigns import Ad, Entry, Form
from phil.store.market import AdRow

_REPEAT = re.compile(r" #\d+$")


def renumber_repeats(tree: Tree, entries: list[Entry]) -> None:
    """Give an ad the id of the stored repeat that has its words, and the others the ids left."""
    families: dict[tuple[str, str, str], list[Ad]] = defaultdict(list)
    for ad in entries:
        is_exported = ad.form in (Form.google, Form.microsoft)
        if isinstance(ad, Ad) and is_exported and ad.name and not ad.foreign_id:
            families[ad.source, ad.parent.advertiser, _REPEAT.sub("", ad.name)].append(ad)
    for (_, advertiser, base), ads in families.items():
        known = dict(_stored(tree, tree.spelled(advertiser), base))
        kept = [known.pop((ad.title or "", ad.text or ""), None) for ad in ads]
        left = (name for name in _names(base) if name not in kept)
        for ad, name in zip(ads, kept, strict=True):
            ad.name = name or next(left)


def _stored(tree: Tree, owner: str, base: str) -> Iterator[tuple[tuple[str, str], str]]:
    for name in _names(base):
        if not (row := tree.find(AdRow, 0, f"{owner}/{name}") or tree.find(AdRow, 0, name)):
            return
        if tree.owner(row) == owner:
            yield (row.title, row.text), name


def _names(base: str) -> Iterator[str]:
    return (f"{base} #{number}" if number > 1 else base for number in count(1))
