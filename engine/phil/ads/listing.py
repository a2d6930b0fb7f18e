"""The stored ads as records: to look through, and in the flat format, to import again."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import json

from phil.ads.balances import Balances
from phil.ads.explaining import standstill
from phil.ads.inventory import bid_of
from phil.ads.tree import Line, Tree
from phil.campaigns import amount_of, written
from phil.store.market import AdRow, KeywordRow, Row

Record = dict[str, Any]


def summary_of(line: Line, balances: Balances) -> Record:
    ad, group, campaign, advertiser = line
    stopped, left = (
        standstill(line, balances.today(campaign.number)),
        balances.left(campaign.number),
    )
    return {
        "id": ad.name,
        "advertiser": advertiser.name,
        "campaign": campaign.name,
        "ad_group": group.name,
        "status": stopped[0] if stopped else "budget spent" if left == 0 else "active",
        "bid_micros": bid_of(ad, group),
        "budget_left_micros": left,
        "title": ad.title,
    }


def flat_records(tree: Tree, keywords: list[KeywordRow]) -> Iterator[Record]:
    owned: dict[tuple[int, bool], list[KeywordRow]] = defaultdict(list)
    for keyword in keywords:
        owned[keyword.parent, bool(keyword.negative)].append(keyword)

    def of(row: Row, prefix: str, *names: str) -> Record:
        values = {name: getattr(row, name) for name in names}
        values["status"] = "held" if row.held else row.status
        for name, negative in (("keywords", False), ("negative_keywords", True)):
            every = owned.get((row.number, negative), [])
            # One that was removed keeps the group's ads from matching on their text.
            live = [each for each in every if each.status != "removed"] or every[: not negative]
            values[name] = [*map(_flat_keyword, live)]
        return {prefix + name: value for name, value in values.items()}

    for ad in tree.live(AdRow):
        (group, campaign, advertiser), dates = tree.lineage(ad), ("start_date", "end_date")
        record = {
            "id": ad.name, "advertiser": advertiser.name, "campaign": campaign.name,
            "ad_group": group.name, "title": ad.title, "text": ad.text, "url": ad.url,
            "bid": _amount(ad.bid), "default_bid": _amount(ad.default_bid),
            **of(ad, "", *dates),
            "in_stock": None if ad.in_stock else False,
            "ad_group_bid": _amount(group.bid),
            **of(group, "ad_group_", *dates),
            "daily_budget": _amount(campaign.daily_budget),
            "shared_budget": campaign.shared_budget,
            "time_zone": campaign.time_zone,
            **of(campaign, "campaign_", *dates),
            **of(advertiser, "advertiser_"),
        }  # fmt: skip
        given = {name: value for name, value in record.items() if value not in (None, [])}
        fields = json.decode(ad.fields).items()
        yield given | {f"original_{name}" if name in record else name: v for name, v in fields}


def _flat_keyword(row: KeywordRow) -> str | Record:
    status = None if row.state == "active" else row.state
    more = {"bid": _amount(row.bid), "status": status, "url": row.url}
    text, given = written(row.name, row.match), {n: v for n, v in more.items() if v is not None}
    return {"text": text, **given} if given else text


def _amount(micros: int | None) -> float | None:
    return None if micros is None else float(amount_of(micros))
