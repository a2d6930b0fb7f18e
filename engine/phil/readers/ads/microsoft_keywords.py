"""A bulk file's keywords, and the shared lists whose negatives each campaign gets a copy of."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import UNSET

from phil.campaigns import UNUSED_LIST, Keyword, Match, Place, Skipped
from phil.readers.ads import exports
from phil.readers.ads.keywords import keyword_of, match_of
from phil.readers.ads.microsoft_links import Links, required
from phil.readers.ads.microsoft_rows import foreign_id, id_in, kind_of
from phil.readers.ads.rows import Row

ASSOCIATION = "campaignnegativekeywordlistassociation"
MEMBER = "sharednegativekeyword"


def keyword(row: Row, place: Place, *, by_id: bool = True) -> Keyword:
    negative = "negative" in kind_of(row)
    kind = "Negative Keyword" if negative else "Keyword"
    foreign = foreign_id(kind, id_in(row, "id")) if by_id else UNSET
    name, marked, minus = row.read(keyword_of, "keyword") or ("", None, False)
    if not name and not foreign:
        advice = "fill in Keyword, or use --sync to remove all that a file no longer has"
        raise row.error(f"it does not say which keyword it is; {advice}")
    match = exports.agreed(row, marked, row.read(match_of, "matchtype"))
    negative = negative or minus
    usual: Match = "phrase" if negative else "broad"  # Microsoft has no negative broad match
    return Keyword(
        **row.where,
        parent=place,
        name=name or UNSET,
        foreign_id=foreign,
        status=(exports.state_of if negative else exports.reviewed_state)(row, "status"),
        match=match or (UNSET if foreign else usual),
        negative=negative,
        bid=UNSET if negative else row.amount("bid"),
        url=UNSET if negative else exports.final_url(row),
    )


class Lists:
    def __init__(self, rows: list[Row], links: Links) -> None:
        self._links = links
        self._used = {self._key(row, "id") for row in rows if kind_of(row) == ASSOCIATION}
        self._members: defaultdict[object, list[Row]] = defaultdict(list)
        for row in rows:
            if kind_of(row) == MEMBER:
                self._members[self._key(row, "parentid")].append(row)

    def unused(self, member: Row) -> Iterator[Skipped]:
        if self._key(member, "parentid") not in self._used:
            if not self._list(member, "parentid"):
                raise member.error("its list cannot be found; import the list and its associations")
            yield UNUSED_LIST

    def negatives(self, association: Row) -> Iterator[Keyword]:
        campaign = required(association, self._links.campaign(association), "campaign")
        members, listed = self._members[self._key(association, "id")], self._list(association, "id")
        if not members and not listed:
            raise association.error("its list cannot be found; import the list and its keywords")
        statuses = [row.status("status") for row in (association, listed) if row]
        for member in members:
            entry = keyword(member, campaign, by_id=False)  # the copies cannot all have its id
            entry.listed = True
            entry.status = "removed" if "removed" in statuses else entry.status
            yield entry

    def _list(self, row: Row, key: str) -> Row | None:
        return self._links.find(row, "negativekeywordlist", key)

    def _key(self, row: Row, key: str) -> object:
        number, listed = id_in(row, key), self._list(row, key)
        return number, listed.source if listed and number < 0 else ""
