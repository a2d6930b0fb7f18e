"""The campaigns and groups of a Google Ads Editor export, of which any row may tell."""

from msgspec import UNSET

from phil.campaigns import AdGroup, Campaign, Entry, Place
from phil.readers.ads import exports
from phil.readers.ads.google_rows import BUDGET
from phil.readers.ads.rows import Row
from phil.readers.ads.words import name_of


class Parents:
    def __init__(self) -> None:
        self.entries: dict[Place, Entry] = {}

    def read(self, row: Row, kind: str, place: Place) -> None:
        campaign = place._replace(ad_group=None)
        own = ["status"] * (kind == "campaign")
        has_budget = own or row.has(*BUDGET)  # on another kind of row, [] is only a blank
        entry: Campaign | AdGroup = Campaign(
            **row.where,
            parent=Place(place.advertiser),
            name=place.campaign or UNSET,
            status=exports.state_of(row, "campaignstatus", "campaignstate", *own),
            daily_budget=exports.daily_budget(row, *BUDGET) if has_budget else UNSET,
            shared_budget=row.read(name_of, "budgetname") if own else UNSET,
            **row.dates("" if own else "campaign"),
        )
        self._merge(row, campaign, entry)
        if place.ad_group:
            own = ["status"] * (kind == "ad group")
            entry = AdGroup(
                **row.where,
                parent=campaign,
                name=place.ad_group,
                status=exports.state_of(row, "adgroupstatus", "adgroupstate", *own),
                bid=row.amount("defaultmaxcpc", *["maxcpc"] * (kind in ("ad group", "ad"))),
                **row.dates("" if own else "adgroup"),
            )
            self._merge(row, place, entry)

    def _merge(self, row: Row, place: Place, entry: Entry) -> None:
        """Gather what rows say of a parent, since each child's row repeats its status."""
        first = self.entries.setdefault(place, entry)
        for name in entry.__struct_fields__:
            old, new = getattr(first, name), getattr(entry, name)
            if old is UNSET:
                setattr(first, name, new)
            elif new is not UNSET and new != old and name != "line":
                cause = f'an earlier row gives "{entry.name}" another {name.replace("_", " ")}'
                raise row.error(f"{cause}; make them agree")
