"""Microsoft Advertising's bulk files, where Type tells what kind a row is."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import UNSET, UnsetType

from phil.campaigns import UNUSED_BUDGET, Ad, AdGroup, Campaign, Entry, Place, Skipped
from phil.readers.ads import exports
from phil.readers.ads.microsoft_keywords import ASSOCIATION, MEMBER, Lists, keyword
from phil.readers.ads.microsoft_links import Links, required
from phil.readers.ads.microsoft_rows import assets, foreign_id, id_in, kind_of
from phil.readers.ads.microsoft_zones import iana_zone
from phil.readers.ads.rows import Row
from phil.readers.ads.wording import AdNames, wording
from phil.readers.ads.words import name_of

_ADS = ("textad", "expandedtextad", "responsivesearchad")
_IN_CAMPAIGN = ("adgroup", "campaignnegativekeyword", ASSOCIATION)
_IN_GROUP = ("keyword", "adgroupnegativekeyword", *_ADS)
_FRAME = (
    *("formatversion", "account", "negativekeywordlist"),
    *("accountnegativekeywordlist", "accountnegativekeywordlistassociation"),
)


def read_microsoft(files: list[list[Row]], advertiser: str | None) -> list[Entry | Skipped]:
    rows = [row for rows in files for row in rows]
    bulk = _Bulk(rows, Links(files, advertiser))
    return exports.in_order(entry for row in rows for entry in bulk.read(row))


class _Bulk:
    def __init__(self, rows: list[Row], links: Links) -> None:
        self._links, self._lists = links, Lists(rows, links)
        self._names: defaultdict[str, AdNames] = defaultdict(AdNames)
        campaigns = [row for row in rows if kind_of(row) == "campaign"]
        self._used_budgets = {id(links.find(row, "budget", "budgetid")) for row in campaigns}
        self._unused = {
            (links.account(row).advertiser, row.text("campaign")): unused
            for row in campaigns
            if row.has("campaign") and (unused := exports.unused_type(row.text("campaigntype")))
        }

    def read(self, row: Row) -> Iterator[Entry | Skipped]:
        kind = kind_of(row)
        if kind == "campaign" or kind in _IN_CAMPAIGN or kind in _IN_GROUP:
            yield from self._of_campaign(row, kind)
        elif kind == MEMBER:
            yield from self._lists.unused(row)
        elif kind == "accountsharednegativekeyword":
            yield keyword(row, self._links.account(row))
        elif kind == "budget":
            if id(row) not in self._used_budgets:
                yield UNUSED_BUDGET
        elif kind.endswith("negativekeyword"):
            raise row.error("it is not known; write Campaign or Ad Group Negative Keyword", "type")
        elif kind not in _FRAME:
            yield Skipped(f"{row.text('type').lower():.60}")

    def _of_campaign(self, row: Row, kind: str) -> Iterator[Entry | Skipped]:
        account = self._links.account(row)
        parent = "ad group" if kind in _IN_GROUP else "campaign"
        key = "id" if kind == "campaign" else "parentid"
        place = (self._links.group if kind in _IN_GROUP else self._links.campaign)(row, key)
        if place and (unused := self._unused.get((place.advertiser, place.campaign or ""))):
            yield unused
        elif kind == "campaign":
            yield self._campaign(row, account)
        elif kind == ASSOCIATION:
            yield from self._lists.negatives(row)
        elif place or id_in(row, "id") <= 0:
            yield self._child(row, kind, required(row, place, parent))
        else:  # it changes a stored row; with a name it might be made in the wrong place
            entry = self._child(row, kind, account)
            entry.name = UNSET
            yield entry

    def _child(self, row: Row, kind: str, place: Place) -> Entry:
        if kind == "adgroup":
            return self._group(row, place)
        return self._ad(row, place) if kind in _ADS else keyword(row, place)

    def _campaign(self, row: Row, account: Place) -> Campaign:
        name, foreign = row.given(name_of, "campaign"), foreign_id("Campaign", id_in(row, "id"))
        if not name and not foreign:
            raise row.error("the campaign has no name; fill in Campaign")
        budget, shared = self._budget(row)
        return Campaign(
            **row.where,
            parent=account,
            name=name,
            foreign_id=foreign,
            status=exports.state_of(row, "status"),
            daily_budget=budget,
            shared_budget=shared,
            time_zone=row.read(iana_zone, "timezone"),
            **row.dates(),
        )

    def _budget(self, row: Row) -> tuple[int | UnsetType, str | UnsetType | None]:
        number = id_in(row, "budgetid")
        shared = self._links.find(row, "budget", "budgetid") or row
        amount = exports.daily_budget(shared if shared.has("budget") else row, "budget")
        if not number:  # a budget is required, so "delete_value" leaves it be
            return UNSET if amount is None else amount, None if "budgetid" in row.cells else UNSET
        if not isinstance(amount, int):
            raise row.error("its shared budget cannot be found; import the Budget row too")
        name = shared.read(name_of, "budgetname") or row.read(name_of, "budgetname")
        return amount, name or f"Budget {number}"

    def _group(self, row: Row, campaign: Place) -> AdGroup:
        if not (own := self._links.group(row, "id")):
            raise row.error("the ad group has no name; fill in Ad Group")
        return AdGroup(
            **row.where,
            parent=campaign,
            name=row.given(name_of, "adgroup"),
            foreign_id=own.foreign_id or UNSET,
            status=exports.state_of(row, "status"),
            bid=row.amount("cpcbid", "searchbid"),
            **row.dates(),
        )

    def _ad(self, row: Row, group: Place) -> Ad:
        number = id_in(row, "id")
        headlines = assets(row, "headline", "title", "titlepart1", "titlepart2", "titlepart3")
        return Ad(
            **row.where,
            parent=group,
            name=str(number) if number > 0 else self._names[row.source].next(row, group, headlines),
            foreign_id=foreign_id("Ad", number),
            status=exports.reviewed_state(row, "status"),
            url=exports.final_url(row),
            **wording(headlines, assets(row, "description", "text", "textpart2")),
        )
