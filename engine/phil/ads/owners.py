"""Whose ads an export or a feed holds, when neither it nor the import says.

Taking all such files for one advertiser's would let two shops overwrite each other's products.
"""

import logging
from collections import Counter, defaultdict
from urllib.parse import urlsplit

from phil.ads.tree import Tree, folded
from phil.campaigns import DEFAULT_NAME, Ad, Campaign, Entry, Form
from phil.errors import InputError
from phil.store.ledger import Ledger
from phil.store.market import AdRow, CampaignRow, KeywordRow, Row, load_rows

_log = logging.getLogger("phil")


def name_owners(ledger: Ledger | None, tree: Tree, entries: list[Entry]) -> None:
    """Give each such file to the advertiser that has its rows, or to one named after its site."""
    files: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.parent.advertiser == DEFAULT_NAME and entry.form != Form.flat:
            files[entry.source].append(entry)
    sites = {
        source: Counter(_site(e.url) for e in some if isinstance(e, Ad) and e.url)
        for source, some in files.items()
    }
    every = sum(sites.values(), Counter[str]())
    for source, some in files.items():
        own = sites[source] or (every if len(every) == 1 else Counter())
        owners = _having(ledger, tree, some)
        if len(owners) > 1:
            listed = ", ".join(map(repr, sorted(owners)[:5]))
            raise InputError(f"{source}: it could be for any of {listed}; give --advertiser")
        owner = owners.pop() if owners else max(own, key=own.__getitem__, default=DEFAULT_NAME)
        _log.warning("%s goes to the advertiser %r; to choose, give --advertiser", source, owner)
        places = {p: p._replace(advertiser=owner) for p in {entry.parent for entry in some}}
        for entry in some:
            entry.parent = places[entry.parent]


def _having(ledger: Ledger | None, tree: Tree, entries: list[Entry]) -> set[str]:
    """Return the advertisers that have some of a file's rows.

    Names such as "Campaign 1" and ids such as 1 are anyone's, so a whole ad must agree if it can.
    """
    places = {entry.parent for entry in entries}
    foreign = {each.foreign_id for each in places} | {each.foreign_id or None for each in entries}
    ids = {key for key in foreign if key}
    keywords = load_rows(ledger, KeywordRow, foreign_id=ids) if ledger else []
    owners = {tree.owner(r) for r in [*tree.live(Row), *keywords] if r.foreign_id in ids}
    ads = {entry.name: entry for entry in entries if isinstance(entry, Ad)}
    selling = set()
    for row in tree.live(AdRow):
        selling.add(owner := tree.owner(row))
        given = ads.get(row.name) or ads.get(row.name.removeprefix(f"{owner}/"))
        if given and _agrees(given, row):
            owners.add(owner)
    if owners or entries[0].form == Form.feed:
        return owners
    names = {place.campaign for place in places} | {e.name for e in entries if type(e) is Campaign}
    campaigns = {folded(name) for name in names if name}
    named = {tree.owner(row) for row in tree.live(CampaignRow) if folded(row.name) in campaigns}
    return named - selling if any(ad.url for ad in ads.values()) else named


def _agrees(given: Ad, row: AdRow) -> bool:
    if not (given.url and row.url):
        return not given.title or given.title == row.title or given.form != Form.feed
    is_alike = given.title == row.title or given.form != Form.feed  # its id holds a headline
    return given.url == row.url or (is_alike and _site(given.url) == _site(row.url))


def _site(url: str) -> str:
    return (urlsplit(url).hostname or DEFAULT_NAME).removeprefix("www.")
