"""The columns of Google Ads Editor, and what one row says."""

import re

from msgspec import UNSET, UnsetType

from phil.campaigns import Keyword, Match, Place
from phil.readers.ads import exports
from phil.readers.ads.keywords import keyword_of, match_of
from phil.readers.ads.rows import Row
from phil.readers.ads.wording import Asset
from phil.readers.ads.words import key_of

CAMPAIGN = ("campaign", "campaignname")
GROUP = ("adgroup", "adgroupname")
BUDGET = ("budget", "dailybudget", "campaigndailybudget", "campaignbudget")
LIST = ("sharedsetname", "negativekeywordlist", "negativekeywordlistname")
KEYWORD = ("keyword", "keywordtext", "negativekeyword", "campaignnegativekeyword")

_TYPE = ("criteriontype", "type", "matchtype", "keywordtype", "accountkeywordtype")
_TYPE_WORDS = re.compile(r"account|campaign|adgroup|level|negative|excluded|keyword|match")
_TOTAL = re.compile(r"(?:grand )?total(?::.*)?", re.IGNORECASE)  # a spreadsheet's last row
_TEXT_ADS = ("", "responsivesearchad", "expandedtextad", "textad")
_MOST_ASSETS = 15
_UNUSED = {
    "location": ("location", "locationid", "geotargeting", "radius", "locationgroups"),
    "sitelink": ("linktext", "sitelinktext"),
    "callout": ("callouttext",),
    "structured snippet": ("snippetvalues", "header"),
    "call asset": ("phonenumber",),
    "audience": ("audience", "audiencesegment", "audienceid", "audiencename"),
    "demographic": (
        *("age", "gender", "householdincome", "parentalstatus", "agedemographic"),
        *("genderdemographic", "incomedemographic", "parentalstatusdemographic"),
    ),
    "app": ("appid",),
    "excluded address": ("ipaddress",),
    "lead form": ("formheadline",),
    "placement": ("website", "placement", "topic"),
    "product group": ("productgroup", "productgrouptype"),
    "dynamic ad target": ("dynamicadtargetcondition1",),
    "asset": ("assetgroup", "assetname", "image", "promotiontarget", "businessname"),
    "label": ("label", "labelname"),
}


def kind_of(row: Row) -> str:
    if row.has(*KEYWORD):
        return "keyword"
    if key_of(ad_type := row.text("adtype")) not in _TEXT_ADS:
        return f"{ad_type.lower():.60}"
    if ad_type or row.has("headline1", "headline", "headline2"):
        return "ad"
    if row.has(*LIST):
        is_of_sites = "placement" in row.text("sharedsettype").lower()
        return "placement list" if is_of_sites else "negative keyword list"
    if _TOTAL.fullmatch(row.text(*CAMPAIGN)) and not row.has(*GROUP, "campaigntype"):
        return "total"
    kind = "ad group" if row.has(*GROUP) else "campaign"
    # Typed by hand, a parent's own row may carry its targeting too.
    if not (row.has("adgrouptype") if row.has(*GROUP) else row.has(*BUDGET)):
        kind = next((name for name, keys in _UNUSED.items() if row.has(*keys)), kind)
    if kind in ("ad group", "campaign") and row.has(*_TYPE):
        is_match = re.search("exact|phrase|broad", _types(row))
        return "keyword" if is_match else "other criterion"
    return kind


def keyword(row: Row, place: Place, *, is_listed: bool = False) -> Keyword:
    if not (parsed := row.read(keyword_of, *KEYWORD)):
        raise row.error("it has a match type but no keyword; fill in Keyword")
    name, marked, minus = parsed
    types = _types(row) + "".join(key for key in KEYWORD if row.has(key))
    negative = minus or is_listed or "negative" in types or "excluded" in types
    if sum(map(row.has, KEYWORD)) > 1:
        raise row.error("it has keywords in two columns; give each its own row")
    if not is_listed:
        place = _level(row, place, types, negative)
    match = exports.agreed(row, marked, *(row.read(_match, key) for key in _TYPE))
    bid = row.amount("maxcpc", "keywordmaxcpc", "bid")
    state = exports.state_of if negative else exports.reviewed_state
    return Keyword(
        **row.where,
        parent=place,
        name=name,
        status=state(row, "status", "keywordstatus", "keywordstate"),
        match=match or "broad",
        negative=negative,
        bid=UNSET if negative else None if bid == 0 else bid,  # nobody bids 0: it is no bid
        url=UNSET if negative else exports.final_url(row),
    )


def check_negatives(row: Row) -> None:
    """Refuse a column of negatives that would otherwise be passed over."""
    for key in row.cells:
        if "negativ" in key and key not in KEYWORD + LIST and row.has(key):
            advice = "give each negative a row, with Negative in Criterion Type"
            raise row.error(f"the column is not known; {advice}", key)


def assets(row: Row, stem: str) -> list[Asset]:
    """Return a row's headlines or descriptions, under the headers of any kind of text ad."""
    keys = [stem, f"{stem}line1", f"{stem}line2"]
    keys += [f"{stem}{number}" for number in range(1, _MOST_ASSETS + 1)]
    return [Asset(row.text(key), row.text(f"{key}position")) for key in keys if row.has(key)]


def _level(row: Row, place: Place, types: str, negative: bool) -> Place:
    if negative and "account" in types:
        return Place(place.advertiser)
    if not place.campaign:
        raise row.error("the keyword names no campaign; fill in Campaign")
    if not negative and not place.ad_group:
        raise row.error("the keyword names no group; fill in Ad Group, or mark it as negative")
    return place._replace(ad_group=None) if negative and "campaign" in types else place


def _types(row: Row) -> str:
    return "".join(key_of(row.text(key)) for key in _TYPE)


def _match(cell: str) -> Match | UnsetType:
    rest = _TYPE_WORDS.sub("", key_of(cell))
    return match_of(rest if rest in ("exact", "phrase", "broad") else cell) if rest else UNSET
