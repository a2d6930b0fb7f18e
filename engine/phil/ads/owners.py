"""Whose ads an export or a feed holds, when neither it nor the import says.

Taking all such files for one advertiser's would let two shops overwrite each other's products.
"""

import logging
from collections import Counter, defaultdict
from urllib.parse import urlsplit

from phil.ads.tree import Tree, folded
from phil.campaigns import DEFAULT_NAME, Ad, Campaign, Entry
from phil.errors import InputError
from phil.store.market import AdRow, CampaignRow, Row

_log = logging.getLogger("phil")


def name_owners(tree: Tree, entries: list[Entry]) -> None:
    """Give each such file to the advertiser that has its rows, or to one named after its site."""
    flat = {entry.source for entry in entries if isinstance(entry, Ad) and entry.is_whole}
    files: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.parent.advertiser == DEFAULT_NAME and entry.source not in flat:
            files[entry.source].append(entry)
    sites = {
        source: Counter(_site(e.url) for e in some if isinstance(e, Ad) and e.url)
        for source, some in files.items()
    }
    every = sum(sites.values(), Counter[str]())
    for source, some in files.items():
        own = sites[source] or (every if len(every) == 1 else Counter())
        owners = _having(tree, some, set(own))
        if len(owners) > 1:
            listed = ", ".join(map(repr, sorted(owners)[:5]))
            raise InputError(f"{source}: it could be for any of {listed}; give --advertiser")
        owner = owners.pop() if owners else max(own, key=own.__getitem__, default=DEFAULT_NAME)
        _log.warning("%s goes to the advertiser %r; to choose, give --advertiser", source, owner)
        places = {p: p._replace(advertiser=owner) for p in {entry.parent for entry in some}}
        for entry in some:
            entry.parent = places[entry.parent]


def _having(tree: Tree, entries: list[Entry], sites: set[str]) -> set[str]:
    """Return the advertisers that have any of some entries' rows, unless their site is another."""
    places = {entry.parent for entry in entries}
    names = {place.campaign for place in places} | {e.name for e in entries if type(e) is Campaign}
    # Every feed has the same campaign, so a supplemental one is known only by its products.
    is_supplement = all(isinstance(entry, Ad) and not entry.title for entry in entries)
    campaigns = {folded(name) for name in names if name and not is_supplement}
    ads = {entry.name for entry in entries if isinstance(entry, Ad)}
    foreign = {
        *filter(None, [p.foreign_id for p in places] + [e.foreign_id or None for e in entries])
    }

    def is_named(row: Row, owner: str) -> bool:
        if isinstance(row, AdRow) and not ads.isdisjoint((row.name, row.name[len(owner) + 1 :])):
            return True
        is_campaign = isinstance(row, CampaignRow) and folded(row.name) in campaigns
        return row.foreign_id in foreign or is_campaign

    found, their_sites = set(), defaultdict(set)
    for row in tree.live(Row):
        if is_named(row, owner := tree.owner(row)):
            found.add(owner)
        if isinstance(row, AdRow) and row.url:
            their_sites[owner].add(_site(row.url))
    return {o for o in found if not (sites and their_sites[o] and sites.isdisjoint(their_sites[o]))}


def _site(url: str) -> str:
    return (urlsplit(url).hostname or DEFAULT_NAME).removeprefix("www.")
