"""Google Ads Editor's exports, where only the filled cells tell what kind a row is."""

from collections.abc import Iterator

from phil.campaigns import DEFAULT_NAME, UNUSED_LIST, Ad, Entry, Keyword, Place, Skipped
from phil.readers.ads import exports
from phil.readers.ads.google_parents import Parents
from phil.readers.ads.google_rows import (
    BUDGET,
    CAMPAIGN,
    GROUP,
    LIST,
    assets,
    check_negatives,
    keyword,
    kind_of,
)
from phil.readers.ads.rows import Row, settled
from phil.readers.ads.sheets import Sheet
from phil.readers.ads.wording import AdNames, wording
from phil.readers.ads.words import name_of

_BLANKS = ("-", "--")
_ERASER = "[]"


def read_google(sheet: Sheet, advertiser: str | None) -> list[Entry | Skipped]:
    rows = list(settled(sheet.rows(_BLANKS, _ERASER)))
    export = _Export(rows, advertiser)
    children = [entry for row in rows for entry in export.read(row)]
    return exports.in_order([*export.parents.entries.values(), *children])


class _Export:
    def __init__(self, rows: list[Row], advertiser: str | None) -> None:
        self.parents = Parents()
        self._described: set[Place] = set()  # the parents whose own row has been read
        self._advertiser = advertiser
        self._names = AdNames()
        self._unused: dict[Place, Skipped] = {}
        self._lists: dict[tuple[str, str], list[Row]] = {}
        self._used_lists: set[tuple[str, str]] = set()
        for row in rows:
            check_negatives(row)
            if unused := exports.unused_type(row.text("campaigntype")):
                self._unused[self._campaign(row)] = unused
            if row.has(*LIST) and row.has(*CAMPAIGN):
                self._used_lists.add(self._list(row))
            elif row.has(*LIST):
                self._lists.setdefault(self._list(row), []).append(row)

    def read(self, row: Row) -> Iterator[Entry | Skipped]:
        campaign, kind = self._campaign(row), kind_of(row)
        place = campaign._replace(ad_group=row.read(name_of, *GROUP) or None)
        if kind == "total":
            yield Skipped(kind)
        elif not campaign.campaign:
            yield from self._outside_campaigns(row, kind, campaign)
        elif campaign in self._unused:
            yield self._unused[campaign]
        else:
            if kind in ("campaign", "ad group"):
                # A kind that is not known here looks like its parent, but has a status of its own.
                kind = "other row" if place in self._described and row.has("status") else kind
                self._described.add(place)
            self.parents.read(row, kind, place)
            if kind not in ("campaign", "ad group"):
                yield from self._children(row, kind, place)

    def _outside_campaigns(self, row: Row, kind: str, place: Place) -> Iterator[Entry | Skipped]:
        if row.has(*LIST):
            if self._list(row) not in self._used_lists:
                yield UNUSED_LIST
        elif kind == "keyword":
            yield keyword(row, place)
        elif kind in ("ad", "ad group") or (row.has(*BUDGET) and not row.has("budgetname")):
            raise row.error("it names no campaign; fill in Campaign")
        else:
            yield Skipped("account setting" if kind == "campaign" else kind)

    def _children(self, row: Row, kind: str, place: Place) -> Iterator[Entry | Skipped]:
        if kind == "keyword":
            yield keyword(row, place)
        elif kind == "ad":
            yield self._ad(row, place)
        elif kind == "negative keyword list":
            yield from self._listed(row, place)
        else:
            yield Skipped(kind)

    def _ad(self, row: Row, group: Place) -> Ad:
        if not group.ad_group:
            raise row.error("the ad names no group; fill in Ad Group")
        headlines = assets(row, "headline")
        return Ad(
            **row.where,
            parent=group,
            name=self._names.next(row, group, headlines),
            status=exports.reviewed_state(row, "status", "adstatus"),
            url=exports.final_url(row),
            **wording(headlines, assets(row, "description")),
            **row.dates(),
        )

    def _listed(self, row: Row, campaign: Place) -> Iterator[Keyword]:
        if self._list(row) not in self._lists:
            raise row.error("its negative keyword list is not in the file; export that too")
        for member in (each for each in self._lists[self._list(row)] if kind_of(each) == "keyword"):
            entry = keyword(member, campaign, is_listed=True)
            entry.listed = True
            entry.status = "removed" if row.status("status") == "removed" else entry.status
            yield entry

    def _campaign(self, row: Row) -> Place:
        owner = self._advertiser or row.read(name_of, "accountname", "account", "customerid")
        return Place(owner or DEFAULT_NAME, row.read(name_of, *CAMPAIGN) or None)

    def _list(self, row: Row) -> tuple[str, str]:
        return self._campaign(row).advertiser, row.text(*LIST).casefold()
