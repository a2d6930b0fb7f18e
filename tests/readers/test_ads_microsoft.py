import csv
import io
import json

import pytest
from msgspec import UNSET

from phil.campaigns import Place, Skipped
from phil.errors import InputError


def row(kind, key="", parent="", **cells):
    named = {name.replace("_", " "): cell for name, cell in cells.items()}
    return {"Type": kind, "Id": key, "Parent Id": parent, **named}


def bulk(*rows):
    rows = (row("Format Version", Name="6.0"), *rows)
    text = io.StringIO()
    writer = csv.DictWriter(text, {name: None for each in rows for name in each})
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


CAMPAIGN = row("Campaign", -1, Campaign="Spring", Budget="20", Budget_Type="DailyBudgetStandard")
GROUP = row("Ad Group", -2, -1, Ad_Group="Boots", Cpc_Bid="0.5", End_Date="1/2/2027")
KEYWORD = row("Keyword", "", -2, Keyword="red boots", Match_Type="Exact")
NEGATIVE = row("Campaign Negative Keyword", "", -1, Keyword="free", Match_Type="Phrase")
LIST = row("Negative Keyword List", -9, Name="Junk")
MEMBER = row("Shared Negative Keyword", 91, -9, Keyword="free", Match_Type="Phrase")
ASSOCIATION = row("Campaign Negative Keyword List Association", -9, -1)


def test_references_hold_in_any_order_and_across_files(ads):
    campaign, group, keyword, negative = ads(bulk(KEYWORD, NEGATIVE), bulk(GROUP, CAMPAIGN))
    assert (campaign.daily_budget, campaign.foreign_id) == (20_000_000, UNSET)
    assert (group.bid, group.end_date) == (500_000, "2027-01-02")
    assert (keyword.parent, keyword.negative) == (Place("default", "Spring", "Boots"), False)
    assert (negative.parent, negative.negative) == (Place("default", "Spring"), True)


def test_a_file_keeps_its_own_reference_keys(ads):
    read = ads(bulk(CAMPAIGN, NEGATIVE), bulk(CAMPAIGN | {"Campaign": "Fall"}, NEGATIVE))
    assert [negative.parent.campaign for negative in read[2:]] == ["Spring", "Fall"]


def test_names_stand_in_for_a_missing_parent(ads):
    (keyword,) = ads(bulk(KEYWORD | {"Campaign": "C", "Ad Group": "G"}), advertiser="acme")
    assert keyword.parent == Place("acme", "C", "G")


def test_a_download(ads):
    headlines = [{"text": "B"}, {"text": "{KeyWord:A}", "pinnedField": "Headline1"}]
    campaign, group, ad = ads(
        bulk(
            row("Account", 7),
            CAMPAIGN | {"Id": 1, "Status": "BudgetPaused", "Time Zone": "EasternTimeUSCanada"},
            GROUP | {"Id": 2, "Parent Id": 1, "Status": "Expired"},
            row("Responsive Search Ad", 3, 2, Headline=json.dumps(headlines), Status="Active")
            | {"Final Url": "https://a.example; https://b.example"}
            | {"Editorial Status": "Disapproved"},
        )
    )
    assert (campaign.status, campaign.time_zone) == ("active", "America/New_York")
    assert (group.status, group.foreign_id) == ("paused", "Ad Group 2")
    assert ad.parent == Place("7", "Spring", "Boots", foreign_id="Ad Group 2")
    assert (ad.name, ad.title, ad.url, ad.status) == ("3", "A | B", "https://a.example", "paused")


def test_rows_that_give_only_changes(ads):
    group, keyword, ad, negative = ads(
        bulk(
            row("Ad Group", 2, 1, End_Date="delete_value"),
            row("Keyword", 4, 2, Bid="delete_value"),
            row("Expanded Text Ad", 3, 2, Status="Deleted"),
            row("Ad Group Negative Keyword", 5, Keyword="free"),
        )
    )
    assert group.parent == Place("default", foreign_id="Campaign 1")
    assert (group.name, group.bid, group.end_date) == (UNSET, UNSET, None)
    assert keyword.parent == Place("default", foreign_id="Ad Group 2")
    assert (keyword.foreign_id, keyword.match, keyword.bid) == ("Keyword 4", UNSET, None)
    assert (ad.status, ad.title, ad.fields) == ("removed", UNSET, UNSET)
    assert (negative.name, negative.foreign_id) == (UNSET, "Negative Keyword 5")


def test_a_new_group_of_a_stored_campaign(ads):
    group, keyword = ads(bulk(GROUP | {"Parent Id": 1}, KEYWORD))
    assert group.foreign_id == keyword.parent.foreign_id != group.parent.foreign_id


def test_shared_budgets(ads):
    budget = row("Budget", -5, Budget_Name="Pot", Budget="80")
    (campaign,) = ads(bulk(row("Campaign", Campaign="C", Budget_Id=-5), budget))
    assert (campaign.shared_budget, campaign.daily_budget) == ("Pot", 80_000_000)
    assert ads(bulk(CAMPAIGN | {"Budget Id": 0}))[0].shared_budget is None
    assert ads(bulk(budget)) == [Skipped("budget that no campaign in the files uses")]


def test_shared_negatives(ads):
    _, negative = ads(bulk(ASSOCIATION, MEMBER, LIST, CAMPAIGN))
    assert (negative.parent, negative.negative) == (Place("default", "Spring"), True)
    dropped = [CAMPAIGN, LIST, MEMBER, ASSOCIATION | {"Status": "Deleted"}]
    assert [each.status for each in ads(bulk(*dropped))[1:]] == ["removed"]
    assert [each.status for each in ads(bulk(*dropped, NEGATIVE))[1:]] == [UNSET]
    assert ads(bulk(LIST, MEMBER)) == [Skipped("row of a list that no campaign in the files uses")]


def test_a_time_zone_without_a_header(ads):
    header = "Type,Campaign,Budget Id,Budget Name,Budget,Budget Type\nFormat Version,,,,,,6.0\n"
    (campaign,) = ads(header + "Campaign,C,Hawaii,,,35,DailyBudgetStandard\n")
    assert (campaign.daily_budget, campaign.time_zone) == (35_000_000, "Pacific/Honolulu")
    with pytest.raises(InputError, match="line 3"):
        ads(header + "Campaign,C,,,,35,DailyBudgetStandard\n")


def test_a_surplus_number_is_refused(ads):
    with pytest.raises(InputError, match="line 3: it has 4 cells"):
        ads("Type,Id,Bid\nFormat Version\nKeyword,4,1,50\n")


def test_unused_rows(ads):
    rows = [CAMPAIGN | {"Campaign Type": "Audience"}, KEYWORD, GROUP, row("Keyword Error")]
    assert ads(bulk(*rows)) == [Skipped("audience campaign row")] * 3 + [Skipped("keyword error")]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (NEGATIVE, "campaign cannot be found"),
        (KEYWORD, "ad group cannot be found"),
        (MEMBER, "list cannot be found"),
        (ASSOCIATION | {"Parent Id": 1}, "list cannot be found"),
        (NEGATIVE | {"Type": "Negative Keyword"}, "not known"),
        (row("Campaign Negative Keyword", "", 1, Status="Deleted"), "which keyword"),
        (row("Keyword", "8.1E+13", 2), "spreadsheet"),
        (row("Keyword", 4, 2, Match_Type="Content"), "exact, phrase or broad"),
        (row("Campaign", 1, Budget_Id=5), "shared budget cannot be found"),
        (row("Campaign", 1, Time_Zone="Moon"), "no time zone"),
        (row("Responsive Search Ad", 3, 2, Headline="Boots"), "JSON array"),
    ],
)
def test_bad_rows(ads, bad, cause):
    with pytest.raises(InputError, match=f"ads.csv, line 3.*{cause}"):
        ads(bulk(bad))
