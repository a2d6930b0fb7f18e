import gzip
import json
import shutil
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

import phil
from adverts import ad, shown


@pytest.fixture
def collection(on_each):
    return on_each


def saved(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def outcomes(counts):
    return {key: counts[key] for key in ("added", "updated", "unchanged", "retired") if counts[key]}


def statuses(collection):
    return {each["id"]: each["status"] for each in collection.ads.list()}


def test_importing_again_updates_in_place(store):
    with phil.open(store) as collection:
        first = [ad("a", keywords=["[hats]", "[caps]"]), ad("b")]
        assert outcomes(collection.ads.import_(first)) == {"added": 2}
        assert outcomes(collection.ads.import_(first)) == {"unchanged": 2}
        counts = collection.ads.import_([ad("a", bid=2, keywords=["[Hats]", "[socks]"])])
        assert outcomes(counts) == {"updated": 1}
        assert outcomes(counts["keywords"]) == {"added": 1, "updated": 1, "retired": 1}
        assert [shown(collection, q) for q in ("hats", "caps", "socks")] == [["a"], [], ["a"]]
        collection.ads.import_([ad("a", "Wool scarves")])
        assert (shown(collection, "scarves"), shown(collection, "hats")) == (["a"], [])
        assert collection.info()["ads"] == 2


def test_sync_retires_only_what_the_file_had(collection, tmp_path):
    collection.ads.import_(saved(tmp_path / "mine.jsonl", *map(ad, "abcde")))
    collection.ads.import_(saved(tmp_path / "theirs.jsonl", ad("x", advertiser="a")))
    collection.ads.import_(saved(tmp_path / "patch.jsonl", ad("c", bid=5)))
    counts = collection.ads.import_(saved(tmp_path / "mine (1).jsonl", *map(ad, "bde")), sync=True)
    assert outcomes(counts) == {"unchanged": 3, "retired": 2}
    assert outcomes(counts["campaigns"]) == {"unchanged": 3, "retired": 1}
    assert sorted(shown(collection, "shoes")) == ["b", "d", "e", "x"]
    collection.ads.import_(saved(tmp_path / "mine (1).jsonl", ad("c")), sync=True)
    assert sorted(shown(collection, "shoes")) == ["c", "x"]
    with pytest.raises(phil.InputError, match="no ads"):
        collection.ads.import_(saved(tmp_path / "mine (1).jsonl"), sync=True)


def test_one_advertisers_sync_retires_no_other(collection, tmp_path):
    everyone = [ad(f"{name}{n}", advertiser=name) for name in "abc" for n in (1, 2)]
    collection.ads.import_(saved(tmp_path / "all.jsonl", *everyone))
    collection.ads.import_(saved(tmp_path / "a.jsonl", *everyone[:1]), sync=True)
    collection.ads.import_(saved(tmp_path / "all.jsonl", everyone[2]), advertiser="b", sync=True)
    assert list(statuses(collection)) == ["a1", "b1", "c1", "c2"]
    with pytest.raises(phil.InputError, match="it is for 'c', not for 'b'"):
        collection.ads.import_(everyone[4:], advertiser="b")
    with pytest.raises(phil.InputError, match="'c' has an ad with the id"):
        taken = saved(tmp_path / "all.jsonl", ad("c1", advertiser="b"))
        collection.ads.import_(taken, advertiser="b")
    collection.ads.import_([ad("new", advertiser="c", campaign="renamed")], whole_account=True)
    assert list(statuses(collection)) == ["a1", "b1", "new"]


def feed(path, site, *titles):
    rows = (f"{n}\t{title}\thttps://www.{site}/{n}\n" for n, title in enumerate(titles))
    path.write_text("id\ttitle\tlink\n" + "".join(rows))
    return path


def test_feeds_that_name_no_advertiser_are_told_apart_by_their_sites(collection, tmp_path):
    def owners():
        return [(each["advertiser"], each["title"]) for each in collection.ads.list()]

    path = tmp_path / "feed.tsv"
    collection.ads.import_(feed(path, "hats.example", "Hat"), advertiser="Hatter", daily_budget=5)
    collection.ads.import_(feed(path, "socks.example", "Sock", "Slipper"), sync=True)
    collection.ads.import_(feed(path, "hats.example", "Cap"), sync=True)
    assert owners() == [("Hatter", "Cap"), ("socks.example", "Sock"), ("socks.example", "Slipper")]
    assert [each["budget_left_micros"] for each in collection.ads.list()] == [5e6, None, None]
    path.write_text("id\tavailability\n1\tout of stock\n")
    collection.ads.import_(path)
    assert statuses(collection)["1"] == "out of stock"
    path.write_text("id\tavailability\n0\tout of stock\n")
    with pytest.raises(phil.InputError, match="could be for any of 'Hatter', 'socks"):
        collection.ads.import_(path)
    both = [feed(tmp_path / f"{title}.tsv", "mall.example", title) for title in ("Pen", "Ink")]
    with pytest.raises(phil.InputError, match="another title"):
        collection.ads.import_(both)


def test_names_that_differ_only_in_case_or_dashes_are_one(collection):
    collection.ads.import_([ad("a", advertiser="Acme", campaign="Search - Shoes")])
    collection.ads.import_([ad("b", advertiser="acme", campaign="search – shoes", daily_budget=0)])
    collection.ads.import_({"id": key, "title": "Shoes", "bid": 1} for key in "xX")
    assert list(statuses(collection).values()) == ["budget spent"] * 2 + ["active"] * 2
    assert shown(collection, "shoes") == ["x", "X"]


def test_a_sync_clears_a_bid_that_is_gone_but_no_budget(collection):
    keyword = {"text": "[hats]", "bid": 3}
    collection.ads.import_([ad("a", ad_group_bid=0.5, ad_group_keywords=[keyword], daily_budget=9)])
    later = [ad("a", bid=None, ad_group_keywords=["[hats]"])]
    for sync, bid in ((False, 3_000_000), (True, 500_000)):
        collection.ads.import_(later, sync=sync)
        assert collection.ads.why("hats", "a")["bid_micros"] == bid
    assert collection.ads.list()[0]["budget_left_micros"] == 9_000_000


def test_a_group_that_loses_its_keywords_does_not_match_on_text(collection, tmp_path):
    collection.ads.import_([ad("a", ad_group_keywords=["[hats]"])])
    collection.ads.import_([ad("a")], sync=True)
    assert shown(collection, "hats") == shown(collection, "running shoes") == []
    with phil.open(tmp_path / "copy.db") as copy:
        copy.ads.import_(collection.ads.export())
        assert shown(copy, "running shoes") == []


def test_a_dry_run_shows_the_changes_and_makes_none(collection, tmp_path):
    assert outcomes(collection.ads.import_([ad("a")], dry_run=True)) == {"added": 1}
    assert not list(tmp_path.iterdir())
    collection.ads.import_([ad("a"), ad("b")])
    before = list(collection.ads.export())
    counts = collection.ads.import_([ad("a", bid=2)], sync=True, dry_run=True)
    changes = {
        c["name"]: (c["change"], c["values"]) for c in counts["changes"] if c["kind"] == "ad"
    }
    assert changes == {"a": ("updated", {"bid": [1_000_000, 2_000_000]}), "b": ("retired", {})}
    assert list(collection.ads.export()) == before
    del counts["changes"]
    assert collection.ads.import_([ad("a", bid=2)], sync=True) == counts


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (ad("b", bid="lots"), "line 2.*not an amount"),
        (ad("a", "Hats"), "line 2.*another title at .*line 1"),
        (ad("b", advertiser="a", daily_budget=9), "line 2.*another daily budget at .*line 1"),
        (ad("b", start_date="2027-02-02", end_date="2027-01-01"), "line 2.*before it starts"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(collection, tmp_path, bad, message):
    path = saved(tmp_path / "ads.jsonl", ad("a", daily_budget=5), bad)
    with pytest.raises(phil.InputError, match=f"ads.jsonl, {message}"):
        collection.ads.import_(path)
    assert list(tmp_path.iterdir()) == [path]


def test_an_ad_cannot_take_the_id_of_another_advertisers(collection):
    collection.ads.import_([ad("1", advertiser="acme")])
    with pytest.raises(phil.InputError, match="'acme' has an ad with the id '1'"):
        collection.ads.import_([ad("1", advertiser="bolt")])


def test_an_ad_inherits_nothing_from_anothers_deleted_ad_with_its_id(store):
    with phil.open(store) as collection:
        collection.ads.import_(
            [ad("1", advertiser="acme", bid=7), ad("2", "Hats", advertiser="acme")]
        )
        collection.ads.click(collection.ads.match("shoes")[0].click_token)
        collection.ads.pause("1")
        collection.ads.delete("1")
        collection.ads.import_([ad("1", advertiser="bolt", bid=None)], whole_account=True)
        listed = [(a["id"], a["status"], a["bid_micros"]) for a in collection.ads.list()]
        assert listed == [("2", "active", 1_000_000), ("1", "active", None)]
        assert [(a["advertiser"], a["ad"]) for a in collection.ads.report("ad")] == [
            ("acme", "acme/1")
        ]


def test_ads_with_only_a_title_each_compete(collection, caplog):
    rows = [{"id": key, "title": "Running shoes"} for key in ("007", "7")]
    collection.ads.import_(rows)
    assert "--default-bid" in caplog.text
    assert [(a.id, a.price_micros) for a in collection.ads.match("shoes")] == [
        ("007", 10_000),
        ("7", 10_000),
    ]
    collection.ads.import_(
        [*rows, ad("own", bid=2), ad("g", bid=None, ad_group_bid=3)], default_bid="0,5"
    )
    collection.ads.import_(rows)
    assert [each["bid_micros"] for each in collection.ads.list()] == [5e5, 5e5, 2e6, 3e6]


@pytest.mark.parametrize("parent", ["advertiser", "campaign", "ad_group"])
def test_nothing_serves_under_a_paused_parent(collection, parent):
    ads = [ad("a", advertiser="x", campaign="x", ad_group="x", keywords=["shoes"]), ad("b")]
    collection.ads.import_(ads)
    collection.ads.pause(**{parent: "x"})
    collection.ads.import_([ads[0] | {f"{parent}_status": "active"}])
    assert statuses(collection) == {"a": "parent paused", "b": "active"}
    assert collection.ads.match("shoes", auction=False).ids == shown(collection, "shoes") == ["b"]
    assert "'x' is paused" in collection.ads.why("shoes", "a")["detail"]
    collection.ads.resume(**{parent: "x"})
    assert len(shown(collection, "shoes")) == 2
    collection.ads.delete(**{parent: "x"})
    assert (statuses(collection), collection.info()["ads"]) == ({"b": "active"}, 1)


def test_a_wrong_or_ambiguous_name_changes_nothing(collection):
    collection.ads.import_([ad("a"), ad("b")])
    for ids, parent, message in [
        (["a", "z"], {}, "no ad has the id 'z'"),
        ((), {"campaign": "main"}, "several are named 'main'"),
        ((), {"campaign": "z"}, "no campaign is named 'z'"),
        ((), {}, "give either"),
    ]:
        with pytest.raises(phil.InputError, match=message):
            collection.ads.delete(ids, **parent)
    assert collection.ads.pause(advertiser="b", campaign="main") == 1
    assert shown(collection, "shoes") == ["a"]


def test_an_export_holds_everything(store):
    keyword = {"text": '"wool socks"', "bid": 0.123456, "status": "paused", "url": "/socks"}
    whole = ad(
        "a", text="Light", url="https://example.com/a", status="paused", in_stock=False,
        keywords=["[hats]", keyword], negative_keywords=["free"], end_date="2030-01-01", size=9,
        default_bid=0.3,
        ad_group="g", ad_group_bid=0.2, ad_group_keywords=["caps"], ad_group_status="active",
        campaign_negative_keywords=['"for kids"'], daily_budget=20, time_zone="Europe/Paris",
        campaign_status="paused", advertiser_status="active", advertiser_negative_keywords=["[x]"],
    )  # fmt: skip
    with phil.open(store) as collection:
        collection.ads.import_([whole])
        assert list(collection.ads.export()) == [whole]
        assert outcomes(collection.ads.import_(collection.ads.export())) == {"unchanged": 1}


@pytest.mark.parametrize("harm", ["delete", "cut", "zero"])
def test_derived_files_are_made_again_and_old_ones_removed(tmp_path, harm):
    with phil.open(tmp_path / "phil.db") as collection:
        for bid in (1, 2, 3):
            collection.ads.import_([ad("a", bid=bid, keywords=[f"[hats {bid}]"]), ad("b")])
    files = list(tmp_path.glob("phil.db.index/*/ads/*"))
    assert len(files) == 2
    for path in files:
        data = path.read_bytes()
        path.unlink()
        if harm != "delete":
            path.write_bytes(data[:-100] if harm == "cut" else data[:4096].ljust(len(data), b"\0"))
    with phil.open(tmp_path / "phil.db") as collection:
        assert (shown(collection, "hats 3"), shown(collection, "shoes")) == (["a"], ["b"])


@pytest.mark.parametrize("seed", range(3))
def test_many_writes_match_as_one_rebuild_does(tmp_path, seed):
    rng, words = Random(seed), ["red", "boots", "woollen", "kids", "cheap"]

    def keywords():
        marks = ("[{}]", '"{}"', "{}")
        texts = (" ".join(rng.sample(words, rng.randint(1, 3))) for _ in range(rng.randrange(3)))
        return [{"text": rng.choice(marks).format(t), "bid": rng.randint(1, 9)} for t in texts]

    def row(key):
        lists = {name: keywords() for name in ("keywords", "ad_group_keywords")}
        barred = {"campaign_negative_keywords": rng.sample(words, rng.random() < 0.2)}
        return ad(key, rng.choice(words), **lists, **barred)

    def seen(collection):
        queries = [*words, "wollen", *map(" ".join, permutations(words, 2)), " ".join(words)]
        return [collection.ads.match(query, preview=True) for query in queries]

    with phil.open(tmp_path / "phil.db") as collection:
        for _ in range(15):
            keys = rng.sample("abcdef", 3)
            collection.ads.import_(map(row, keys), sync=rng.random() < 0.3)
            if rng.random() < 0.3:
                collection.ads.delete(advertiser=keys[0])
            merged = seen(collection)
            shutil.copytree(tmp_path, copy := tmp_path.with_name(f"copy-{rng.random()}"))
            shutil.rmtree(copy / "phil.db.index")
            with phil.open(copy / "phil.db") as rebuilt:
                assert seen(rebuilt) == merged
            assert any(merged)


def test_a_store_from_before_ads_takes_them(tmp_path):
    packed = Path(__file__).parents[1] / "store" / "schema-0002.db.gz"
    (tmp_path / "phil.db").write_bytes(gzip.decompress(packed.read_bytes()))
    with phil.open(tmp_path / "phil.db") as collection:
        info = collection.info()
        assert (info["documents"], info["concepts"], info["ads"]) == (67, 3, 0)
        assert collection.search("espresso", ads=True).ads.ids == collection.ads.report() == []
        collection.ads.import_([ad("a", "Espresso beans")])
        assert collection.search("espresso", ads=True).ads.ids == ["a"]
