"""The `ads` commands, and files of each format from import to match."""

import csv
import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

from adverts import ad
from running import values

EDITOR = """\
Campaign|Budget|Ad Group|Max CPC|Keyword|Criterion Type|Location|Headline 1|Description 1|Status
Boots|10,00||||||||
Boots||||||France|||Enabled
Boots||||free|Campaign Negative Broad||||Enabled
Boots||Hiking|1,50||||||
Boots||Hiking||hiking boots|Phrase||||Enabled
Boots||Hiking|||||Hiking Boots|Dry feet.|Enabled
""".replace("|", "\t")
BULK = """\
Type,Status,Id,Parent Id,Campaign,Ad Group,Cpc Bid,Keyword,Match Type,Title Part 1,Text,Name
Format Version,,,,,,,,,,,6.0
Campaign,Active,11,0,Trail,,,,,,,
Ad Group,Active,22,11,Trail,Boots,0.9,,,,,
Keyword,Active,33,22,,,,hiking boots,Exact,,,
Expanded Text Ad,Active,44,22,,,,,,Hiking Boots,Dry feet.,
"""
FEED = "id\ttitle\tlink\tavailability\n44\tHiking boots\thttps://example.com/44\t{}\n"


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_three_advertisers_files_meet_in_one_auction(phil, tmp_path):
    def importing(text, advertiser, *options, encoding="utf-8"):
        (tmp_path / advertiser).write_text(text, encoding=encoding)
        return phil("ads", "import", advertiser, "--advertiser", advertiser, *options).stdout

    def winners(query="hiking boots"):
        (slate,) = values(phil("ads", "match", query, "--json"))
        return [each["id"] for each in slate["ads"]]

    assert "does not use: 1 location" in importing(EDITOR, "acme", encoding="utf-16")
    importing(BULK, "bolt")
    importing(FEED.format("in_stock"), "cart", "--default-bid", "0,20")
    assert winners() == ["Boots/Hiking/Hiking Boots", "44", "cart/44"]
    assert winners("free hiking boots") == ["cart/44"]
    changed = EDITOR.replace("1,50", "0,50").replace("Dry", "Warm")
    assert "bid 1.50 -> 0.50" in importing(changed, "acme", "--dry-run")
    assert "Ads: 1 updated" in importing(changed, "acme")
    importing(FEED.format("out of stock"), "cart")
    assert winners() == ["44", "Boots/Hiking/Hiking Boots"]
    importing("Type,Status,Id,Name\nFormat Version,,,6.0\nKeyword,Paused,33,\n", "bolt")
    assert winners() == ["Boots/Hiking/Hiking Boots"]


def test_a_zip_of_one_file_is_read_as_that_file(phil, tmp_path):
    for name, members in (("one.zip", "a"), ("two.zip", "ab")):
        with ZipFile(tmp_path / name, "w", ZIP_DEFLATED) as archive:
            for member in members:
                archive.writestr(f"{member}.csv", BULK)
    assert "Ads: 1 added" in phil("ads", "import", "one.zip").stdout
    assert "unzip it" in phil("ads", "import", "two.zip", status=1).stderr


def test_ads_from_start_to_end(phil):
    assert "there is no store" in phil("ads", "match", "shoes", status=1).stderr
    imported = phil("ads", "import", "-", "--json", stdin=lines(ad("a", bid=2), ad("b", bid=0.5)))
    assert (values(imported)[0]["added"], values(phil("info", "--json"))[0]["ads"]) == (2, 2)
    asked = phil("ads", "match", "--queries", "-", "--json", stdin='{"id": "q", "text": "shoes"}')
    ((key, query, (first, _)),) = (each.values() for each in values(asked))
    assert (key, query, first["advertiser"], first["price_micros"]) == ("q", "shoes", "a", 500_000)
    assert "Charged 0.50" in phil("ads", "click", first["click_token"]).stdout
    assert "nothing more" in phil("ads", "click", first["click_token"]).stdout
    assert "no click token" in phil("ads", "click", "nonsense", status=1).stderr
    (answer,) = values(phil("search", "shoes", "--ads", "--json"))
    assert ([each["id"] for each in answer["ads"]], answer["hits"]) == (["a", "b"], [])
    table = [line.split() for line in phil("ads", "report").stdout.splitlines()]
    assert table[1] == ["a", "main", "2", "1", "0.50", "shoes"]
    assert phil("ads", "pause", "--advertiser", "a").stdout == "Paused 1 advertiser.\n"
    assert phil("ads", "why", "shoes", "a").stdout.startswith("Not shown (status).")
    phil("ads", "delete", "b")
    phil("ads", "delete", status=2)
    assert "parent paused" in phil("ads", "list").stdout
    assert [each["id"] for each in values(phil("ads", "export"))] == ["a"]


def test_text_stays_text_in_a_terminal_and_a_spreadsheet(phil):
    nasty = ad(
        "a", "Shoes \x1b[2J[bold]", advertiser="@SUM(1)", campaign="-1;+2", keywords=["shoes"]
    )
    phil("ads", "import", "-", stdin=lines(nasty))
    shown = (
        phil("ads", "match", '=hyperlink("x") shoes, né\t;=1').stdout + phil("ads", "list").stdout
    )
    assert "\x1b" not in shown
    assert shown.count("[bold]") == 2
    report = phil("ads", "report", "--by", "term", "--csv").stdout
    assert list(csv.reader(io.StringIO(report.removeprefix("\ufeff")))) == [
        ["advertiser", "campaign", "term", "impressions", "clicks", "spend_micros", "spend"],
        ["'@SUM(1)", "'-1;'+2", "'=hyperlink(\"x\") shoes, né ;'=1", "1", "0", "0", "0.00"],
    ]
