"""Finds the rows that a bulk row refers to, in its own file or in another of the same import."""

from collections import ChainMap, defaultdict
from collections.abc import Iterator

from phil.campaigns import DEFAULT_NAME, Place
from phil.readers.ads.microsoft_rows import account_of, foreign_id, id_in, kind_of
from phil.readers.ads.rows import Row
from phil.readers.ads.words import name_of

_REFERRED = ("campaign", "adgroup", "budget", "negativekeywordlist")


class Links:
    def __init__(self, files: list[list[Row]], advertiser: str | None) -> None:
        accounts = [advertiser or account_of(rows) for rows in files]
        named = set(filter(None, accounts))
        usual = named.pop() if len(named) == 1 else DEFAULT_NAME
        self._owners: dict[str, str] = {}
        self._scopes: dict[str, ChainMap[tuple[str, int], Row]] = {}
        # Each file numbers its new rows for itself, so its own come first.
        shared: defaultdict[str, dict[tuple[str, int], Row]] = defaultdict(dict)
        for rows, account in zip(files, accounts, strict=True):
            if rows:
                own = dict(_numbered(rows))
                owner = self._owners[rows[0].source] = account or usual
                shared[owner] |= own
                self._scopes[rows[0].source] = ChainMap(own, shared[owner])

    def find(self, row: Row, kind: str, key: str) -> Row | None:
        """Return the row of a kind whose id is in one of this row's cells."""
        return self._scopes[row.source].get((kind, id_in(row, key)))

    def account(self, row: Row) -> Place:
        return Place(self._owners[row.source])

    def campaign(self, row: Row, key: str = "parentid") -> Place | None:
        found = self.find(row, "campaign", key)
        name = _name("campaign", found, row)
        foreign = foreign_id("Campaign", id_in(row, key)) or None
        owner = self._owners[row.source]
        return Place(owner, name, foreign_id=foreign) if name or foreign else None

    def group(self, row: Row, key: str = "parentid") -> Place | None:
        found = self.find(row, "adgroup", key) or (row if key == "id" else None)
        above = (found and self.campaign(found)) or self.account(row)
        campaign = above.campaign or row.read(name_of, "campaign")
        name = _name("adgroup", found, row)
        foreign = foreign_id("Ad Group", id_in(row, key)) or None
        if name and not foreign and above.foreign_id and not above.campaign:
            # A new group of a stored campaign has no id or path yet for its children to give.
            return Place(above.advertiser, foreign_id=f"Ad Group {name} of {above.foreign_id}")
        if campaign and name:
            return Place(above.advertiser, campaign, name, foreign_id=foreign)
        return Place(above.advertiser, foreign_id=foreign) if foreign else None


def required(row: Row, place: Place | None, parent: str) -> Place:
    if place is None:
        names = "Campaign" if parent == "campaign" else "Campaign and Ad Group"
        advice = f"import the file with its Parent Id too, or fill in {names}"
        raise row.error(f"its {parent} cannot be found; {advice}")
    return place


def _name(key: str, *rows: Row | None) -> str | None:
    return next((name for row in rows if row and (name := row.read(name_of, key))), None)


def _numbered(rows: list[Row]) -> Iterator[tuple[tuple[str, int], Row]]:
    for row in rows:
        if (kind := kind_of(row)) in _REFERRED and (number := id_in(row, "id")):
            yield (kind, number), row
