import csv
import io

import pytest
from msgspec import UNSET

from phil.campaigns import Ad, AdGroup, Campaign, Keyword, Place, Skipped
from phil.errors import InputError
from phil.readers.ads import read_ads

IN_CAMPAIGN = {"Campaign": "Spring", "Campaign Status": "Enabled"}
IN_GROUP = IN_CAMPAIGN | {"Ad Group": "Boots", "Ad Group Status": "Paused"}
CAMPAIGN = IN_CAMPAIGN | {"Campaign Type": "Search", "Budget": "20.00", "Budget type": "Daily"}
AD = IN_GROUP | {"Ad type": "Responsive search ad", "Headline 1": "Boots", "Status": "Enabled"}


def export(*rows, blank="", delimiter="\t", encoding="utf-16"):
    text = io.StringIO()
    header = {name: None for row in (IN_GROUP, *rows) for name in row}
    writer = csv.DictWriter(text, header, blank, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding)


def only(kind, read):
    return [entry for entry in read if isinstance(entry, kind)]


@pytest.mark.parametrize("saved", [{}, {"blank": " -"}, {"delimiter": ",", "encoding": "utf-8"}])
def test_an_account(ads, saved):
    rows = [
        IN_GROUP | {"Keyword": "red boots", "Criterion Type": "Phrase", "Max CPC": "0.75"},
        AD | {"Description 1": "Warm.", "Final URL": "https://shop.example", "Max CPC": "--"},
        IN_GROUP | {"Max CPC": "0.50", "Ad Group Type": "Standard"},
        IN_CAMPAIGN | {"ID": "2840", "Location": "United States", "Status": "Paused"},
        IN_CAMPAIGN | {"Link Text": "Sale", "End Date": "2020-01-01", "Status": "Removed"},
        CAMPAIGN | {"Start Date": "2027-03-01", "End Date": "[]"},
        IN_GROUP | {"Something new": "x", "Max CPC": "9", "Status": "Enabled"},
    ]
    *skipped, campaign, group, keyword, ad = ads(export(*rows, **saved))
    assert skipped == [Skipped("location"), Skipped("sitelink"), Skipped("other row")]
    assert (campaign.name, campaign.status, campaign.daily_budget) == ("Spring", "active", 2e7)
    assert (campaign.start_date, campaign.end_date) == ("2027-03-01", None)
    assert (group.parent, group.status, group.bid) == (Place("default", "Spring"), "paused", 5e5)
    assert (keyword.name, keyword.match, keyword.bid) == ("red boots", "phrase", 750_000)
    assert (ad.name, ad.text, ad.url) == ("Spring/Boots/Boots", "Warm.", "https://shop.example")


@pytest.mark.parametrize(
    ("cells", "match", "group"),
    [
        ({"Keyword": "free", "Criterion Type": "Negative Phrase"}, "phrase", "Boots"),
        ({"Keyword": "free", "Criterion Type": "Campaign Negative Broad"}, "broad", None),
        ({"Keyword": "[free]", "Type": "Campaign negative"}, "exact", None),
        ({"Keyword": "free", "Type": "Negative", "Match type": "Exact match"}, "exact", "Boots"),
        ({"Keyword": '-"free"'}, "phrase", "Boots"),
        ({"Negative keyword": "free", "Ad Group": ""}, "broad", None),
    ],
)
def test_negatives(ads, cells, match, group):
    (keyword,) = only(Keyword, ads(export(IN_GROUP | cells)))
    assert (keyword.name, keyword.negative, keyword.match) == ("free", True, match)
    assert keyword.parent == Place("default", "Spring", group)


def test_a_shared_list_is_copied_to_its_campaigns(ads):
    listed = {"Shared set name": "Junk"}
    (keyword,) = only(Keyword, ads(export(IN_CAMPAIGN | listed, listed | {"Keyword": "[free]"})))
    assert (keyword.parent, keyword.negative) == (Place("default", "Spring"), True)


def test_pins_insertions_and_spare_assets(ads):
    texts = ["Last", "Ends in {COUNTDOWN(2027-01-01 00:00:00,5)}", "{KeyWord:Boots}", "Top", "More"]
    headlines = {f"Headline {number}": text for number, text in enumerate(texts, 1)}
    descriptions = {f"Description {number}": f"D{number}." for number in (1, 2, 3)}
    pins = {"Headline 1 position": "3", "Headline 4 position": "1", "Description 3 position": "1"}
    (ad,) = only(Ad, ads(export(AD | headlines | descriptions | pins)))
    assert (ad.title, ad.text) == ("Top | Boots | Last", "D3. D1.")
    assert ad.fields == {"headlines": ["More"], "descriptions": ["D2."]}


def test_a_repeat_is_numbered_and_a_disapproved_ad_is_paused(ads):
    first, second = only(Ad, ads(export(AD, AD | {"Approval Status": "Disapproved"})))
    assert (first.status, second.status, second.name) == ("active", "paused", first.name + " #2")


def test_a_total_budget_is_spread(ads):
    total = {"Budget type": "Campaign total", "Start Date": "2027-03-01", "End Date": "2027-03-10"}
    assert ads(export(CAMPAIGN | total))[0].daily_budget == 2_000_000


def test_other_campaigns_and_ads_are_skipped(ads):
    display = CAMPAIGN | {"Campaign Type": "Display"}
    assert ads(export(AD, display)) == [Skipped("display campaign row")] * 2
    assert ads(export(AD | {"Ad type": "Call-only ad"}))[0] == Skipped("call-only ad")


def test_the_advertiser(ads):
    content = export(CAMPAIGN | {"Account name": "Acme"})
    assert ads(content)[0].parent == Place("Acme")
    assert ads(content, advertiser="Given")[0].parent == Place("Given")


def test_a_sheet_typed_by_hand(ads):
    read = ads("My plan\ncampaign,budget,ad group,keyword,max cpc\nS,5,G,[boots],0.00\n")
    assert [*map(type, read)] == [Campaign, AdGroup, Keyword]
    assert (read[0].daily_budget, read[1].bid, read[2].bid) == (5_000_000, UNSET, None)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (IN_GROUP | {"Keyword": "a", "Criterion Type": "Negativ Phrase"}, "exact, phrase or broad"),
        (IN_GROUP | {"Keyword": "[a]", "Criterion Type": "Phrase"}, "both exact and phrase"),
        (IN_GROUP | {"Keyword": "a", "Is negative": "yes"}, "not known"),
        (IN_GROUP | {"Keyword": "a", "Negative keyword": "b"}, "two columns"),
        (IN_GROUP | {"Criterion Type": "Negative Exact"}, "no keyword"),
        (IN_CAMPAIGN | {"Keyword": "a", "Criterion Type": "Broad"}, "no group"),
        ({"Keyword": "a", "Criterion Type": "Negative Broad"}, "no campaign"),
        (IN_CAMPAIGN | {"Shared set name": "Junk"}, "not in the file"),
        (CAMPAIGN | {"Budget type": "Total"}, "start and an end date"),
        (CAMPAIGN | {"Budget": "30"}, "another daily budget"),
        (AD | {"Headline 1": ""}, "no headline"),
        (AD | {"Status": "Sleeping"}, "not known"),
    ],
)
def test_bad_rows(ads, row, cause):
    with pytest.raises(InputError, match=f"ads.csv, line 3.*{cause}"):
        ads(export(CAMPAIGN, row))


def test_stray_rows_make_no_campaign(ads):
    total, campaign = ads("Campaign,Budget\nCaf\u00e9,5\nCafe\u0301,5\nTotal,10\n")
    assert (total, campaign.name) == (Skipped("total"), "Caf\u00e9")


@pytest.mark.parametrize("column", ["Audience name", "Age demographic", "App ID"])
def test_a_row_of_targeting_is_not_read_as_its_group(tmp_path, column):
    path = tmp_path / "export.csv"
    path.write_text(f"Campaign,Ad Group,{column},Max CPC,Status\nShoes,Running,Some,9.00,Paused\n")
    *_, group, skipped = sorted(read_ads(path), key=lambda each: isinstance(each, Skipped))
    assert (group.name, group.bid, group.status) == ("Running", UNSET, UNSET)
    assert isinstance(skipped, Skipped)
