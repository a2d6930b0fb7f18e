import csv
import io
import json

import pytest
from msgspec import UNSET

from phil.campaigns import Ad, AdGroup, Advertiser, Campaign, Keyword, Place
from phil.errors import InputError
from phil.readers.ads import entries_of, read_ads

AD = {"id": "a", "title": "Boots"}


def entries(**keys):
    return list(entries_of([AD | keys]))


def keywords(read):
    return [(each.name, each.match, each.negative) for each in read if isinstance(each, Keyword)]


def table(**cells):
    text = io.StringIO()
    csv.writer(text).writerows(zip(*(AD | cells).items(), strict=True))
    return text.getvalue()


def test_a_bare_ad_stands_alone():
    whole = {"text": "", "url": None, "fields": {}, "start_date": None, "end_date": None}
    where = {"source": "", "line": 1, "parent": Place("a", "a", "default"), "name": "a"}
    assert entries() == [Ad(**where, **whole, title="Boots", in_stock=True, is_whole=True)]


def test_missing_names():
    assert entries(campaign="c")[0].parent == Place("default", "c", "default")
    named = entries_of([AD, AD | {"advertiser": "own"}], advertiser="given")
    assert [ad.parent[:2] for ad in named] == [("given", "default"), ("own", "default")]


def test_a_row_tells_of_its_parents_first():
    read = entries(
        **{"advertiser": "acme", "campaign": "c", "Ad Group": "g", "advertiser_status": "Enabled"},
        daily_budget=20,
        time_zone="europe/paris",
        campaign_end_date="2027-12-31",
        campaign_negative_keywords=["free"],
        ad_group_bid="0,40",
        ad_group_keywords=["boots"],
        keywords=[{"text": "[red boots]", "bid": 2, "status": "paused", "url": "/red"}],
    )
    assert [*map(type, read)] == [Advertiser, Campaign, Keyword, AdGroup, Keyword, Ad, Keyword]
    _, campaign, negative, group, shared, ad, own = read
    assert (campaign.daily_budget, campaign.time_zone) == (20_000_000, "Europe/Paris")
    assert (campaign.start_date, campaign.end_date) == (UNSET, "2027-12-31")
    assert (negative.parent, negative.negative) == (Place("acme", "c"), True)
    assert (group.bid, shared.parent, ad.bid) == (400_000, Place("acme", "c", "g"), UNSET)
    assert (own.parent.ad, own.bid, own.status, own.url) == ("a", 2_000_000, "paused", "/red")


@pytest.mark.parametrize(
    "cell",
    [
        '[a b]; "c d"; +e +f; -g',
        '[a b],"c d",e f,-g,',
        "[a b] | “c d” | e f | –g",
        '[a b]\n"c d"\ne f\n-g',
        json.dumps(["[a b]", '"c d"', "e f", "-g"]),
        str(["[a b]", '"c d"', "e f", "-g"]),
    ],
)
def test_list_cells(ads, cell):
    assert keywords(ads(table(Keywords=cell))) == [
        ("a b", "exact", False),
        ("c d", "phrase", False),
        ("e f", "broad", False),
        ("g", "broad", True),
    ]


@pytest.mark.parametrize(
    ("cell", "name", "match"),
    [
        ("[2027]", "2027", "exact"),
        ('"paris, texas"', "paris, texas", "phrase"),
        ('55" tv', '55" tv', "broad"),
        ("1,000 piece puzzle", "1,000 piece puzzle", "broad"),
        ("c++", "c++", "broad"),
    ],
)
def test_a_cell_with_one_keyword(ads, cell, name, match):
    assert keywords(ads(table(**{"Negative Keywords": cell}))) == [(name, match, True)]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"id": None}, 'no "id"'),
        ({"title": " "}, 'no "title"'),
        ({"title": "a\0"}, "NUL"),
        ({"text": "\ud800"}, "surrogate"),
        ({"brand": "\ud800"}, "surrogate"),
        ({"campaign": "c" * 501}, "500 characters"),
        ({"status": "maybe"}, "active, paused or removed"),
        ({"bid": True}, "not an amount"),
        ({"url": "javascript:go()"}, "address"),
        ({"start_date": "2027-02-01", "end_date": "2027-01-01"}, "before it starts"),
        ({"keywords": ["?!"]}, "no letter or digit"),
        ({"keywords": ["k" * 201]}, "200 characters"),
        ({"keywords": ["[open"]}, "stray"),
        ({"keywords": ["[-free]"]}, "stray"),
        ({"keywords": ["boots -free"]}, "stray"),
        ({"keywords": '["a", "b"'}, "JSON array"),
        ({"keywords": [{"text": "free", "negative": True}]}, "may have"),
        *(({name: "1"}, "not known") for name in ("Negatives", "maxBid", "Budget", "Match Type")),
        ({"bid": 1, "Bid": 2}, "twice"),
    ],
)
def test_bad_records(keys, cause):
    with pytest.raises(InputError, match=f"record 2.*{cause}"):
        list(entries_of([AD, AD | keys]))


def test_other_keys_are_fields_and_ids_are_as_given():
    records = [{"_id": " 007", "text": "t", "Brand": "Acme", "bidet": {"a": [1]}}, AD | {"id": 7}]
    first, second = entries_of(records)
    assert (first.name, first.title, second.name) == (" 007", "", "7")
    assert first.fields == {"Brand": "Acme", "bidet": {"a": [1]}}


def test_stock():
    assert not entries(availability="Out of stock")[0].in_stock
    assert not entries(in_stock=False)[0].in_stock


def test_a_file_settles_its_notation(ads):
    first, _ = ads("id;title;bid;end date\na;A;1,500;1/2/2027\nb;B;0,25;31/12/2027\n")
    assert (first.bid, first.end_date) == (1_500_000, "2027-02-01")
    with pytest.raises(InputError, match=r'ads.csv, line 2, "bid": .* could be'):
        ads("id;title;bid\na;A;1,500\n")


def test_an_unquoted_decimal_comma_is_refused(ads):
    with pytest.raises(InputError, match="line 2: it has 4 cells"):
        ads("id,title,bid\na,A,1,50\n")


@pytest.mark.parametrize(
    "content",
    [
        '{"id": "a", "title": "Café", "bid": 0.5}\n',
        '{"ads": [\n{"id": "a", "title": "Café", "bid": 0.5}]}',
        "Spring ads\n\nID;Title;BID\n;;\na;Café;0,50\n",
        "id\ttitle\tbid\r\na\tCafé\t0.5\r\n".encode("utf-16"),
    ],
)
def test_the_content_tells_the_format(ads, stdin, content):
    stdin(content if isinstance(content, bytes) else content.encode())
    zipped = ads(content, name="ads.txt" if isinstance(content, bytes) else "ads.gz")
    for (ad,) in (ads(content), zipped, read_ads("-")):
        assert (ad.name, ad.title, ad.bid) == ("a", "Café", 500_000)


def test_files_without_ads(ads):
    assert ads("", "id,title\n") == []
    with pytest.raises(InputError, match='no "id" column'):
        ads("name,price\nboots,5\n")


@pytest.mark.parametrize(
    "more",
    [{"active": "no"}, {"Expires": "2020-01-01"}, {"daily limit": 5}, {"keywords": ["#NAME?"]}],
)
def test_what_was_meant_to_limit_an_ad_is_not_passed_over(more):
    with pytest.raises(InputError, match=r"not known|formula"):
        list(entries_of([{"id": "a", "title": "Boots", **more}]))


def test_description_and_link_stand_for_text_and_url():
    (ad,) = entries_of([{"id": "a", "title": "Boots", "description": "Dry", "link": "/boots"}])
    assert (ad.text, ad.url, ad.fields) == ("Dry", "/boots", {})
