"""Exports and feeds, imported again as they change."""

import pytest

import phil
from adverts import shown

GOOGLE = "Campaign,Ad Group,Keyword,Criterion Type,Headline 1,Description 1,Final URL\n"
BULK = "Type,Status,Id,Parent Id,Campaign,Ad Group,Keyword,Match Type,Title Part 1,Bid,Name\n"
SHOES = "Shoes,All,shoes,Phrase,,,\nShoes,All,,,Acme,{},https://acme.example/\n"
HATS = SHOES.replace("Shoes", "Hats").replace("shoes", "hats")


@pytest.fixture
def collection(on_each):
    return on_each


@pytest.fixture
def take(collection, tmp_path):
    def run(text, advertiser="acme", **options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        path.write_text(text)
        return collection.ads.import_(path, advertiser=advertiser, default_bid=1, **options)

    return run


def account(first, keyword="shoes"):
    return (
        f"Campaign,Active,{first},,Shoes,,,,,,\n"
        f"Ad Group,Active,{first + 1},{first},Shoes,All,,,,,\n"
        f"Keyword,Active,{first + 2},{first + 1},,,{keyword},Phrase,,,\n"
        f"Expanded Text Ad,Active,{first + 3},{first + 1},,,,,Acme,,\n"
    )


def test_a_pause_outlasts_a_retirement_and_a_restore(collection, take, tmp_path):
    take(GOOGLE + SHOES + HATS)
    collection.ads.pause(campaign="Shoes")
    assert take(GOOGLE + HATS, sync=True)["retired"] == 1
    take(GOOGLE + SHOES + HATS)
    assert shown(collection, "shoes") == []
    with phil.open(tmp_path / "copy.db") as copy:
        copy.ads.import_(collection.ads.export())
        copy.ads.import_(each | {"campaign_status": "active"} for each in list(copy.ads.export()))
        assert shown(copy, "shoes") == []
        copy.ads.resume(campaign="Shoes")
        assert shown(copy, "shoes")


def test_a_pause_stays_with_its_ad_when_repeats_change_places(collection, take):
    bad, good = SHOES.format("False claim"), SHOES.format("Good one")
    take(GOOGLE + bad + good)
    collection.ads.pause("Shoes/All/Acme")
    for text in (good + bad, good, bad + good):
        take(GOOGLE + text, sync=True)
        found = collection.ads.match("shoes", auction=False)
        assert [each.text for each in found] == ["Good one"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_campaign_that_is_rebuilt_under_its_name_loses_what_it_had(collection, take, order):
    take(BULK + account(100))
    take(BULK + "".join(["Campaign,Deleted,100,,Shoes,,,,,,\n", account(500, "boots")][::order]))
    assert (shown(collection, "shoes"), shown(collection, "boots")) == ([], ["503"])
    assert [each["id"] for each in collection.ads.list()] == ["503"]


def test_a_keywords_id_alone_finds_its_advertiser(collection, take):
    take(BULK + account(100))
    take(BULK + "Keyword,,102,,,,,,,1.3,\n", advertiser=None)
    assert collection.ads.why("shoes", "103")["bid_micros"] == 1_300_000


def test_a_bulk_file_is_no_later_version_of_an_editor_export(collection, take):
    take(GOOGLE + SHOES + "Shoes,,free,Campaign Negative Broad,,,\n", sync=True)
    assert take(BULK + account(100), sync=True)["retired"] == 0
    assert shown(collection, "free shoes") == []


def test_dropping_a_list_leaves_the_campaigns_own_negative(collection, take):
    listed = "Negative Keyword List,Active,7,,,,,,,,Junk\n" + "".join(
        f"Shared Negative Keyword,Active,,7,,,{word},Phrase,,,\n" for word in ("free", "used")
    )
    use = "Campaign Negative Keyword List Association,{},7,100,,,,,,,\n"
    own = "Campaign Negative Keyword,Active,,100,,,free,Phrase,,,\n"
    take(BULK + account(100) + listed + use.format("Active") + own)
    assert shown(collection, "used shoes") == []
    with pytest.raises(phil.InputError, match="import it with those that use it"):
        take(BULK + listed)
    take(BULK + listed + use.format("Deleted"))
    assert (shown(collection, "free shoes"), shown(collection, "used shoes")) == ([], ["103"])


def test_new_stock_does_not_lift_a_feeds_pause(collection, take):
    feed = "id,title,link,pause\n1,Kettle,https://acme.example/1,{}\n"
    take(feed.format("ads"))
    take("id,availability\n1,in_stock\n")
    assert shown(collection, "kettle") == []
    take(feed.format(""))
    assert shown(collection, "kettle") == ["1"]


def test_another_seller_on_one_site_takes_nothing_over(collection, take):
    take("id,title,link\n1,Kettle,https://mall.example/kettle\n")
    take(GOOGLE + SHOES)
    take("id,title,link\n1,Sofa,https://mall.example/sofa\n", advertiser=None, sync=True)
    take(GOOGLE + SHOES.replace("Acme", "Bolt"), advertiser=None, sync=True)
    owners = [each["advertiser"] for each in collection.ads.list()]
    assert owners == ["acme", "acme", "mall.example", "acme.example"]
