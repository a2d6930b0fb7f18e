import subprocess
import sys
import time
from contextlib import closing
from datetime import datetime
from random import Random

import pytest

import phil
from adverts import ad, shown
from phil.store.database import Database


@pytest.fixture
def collection(on_each):
    return on_each


@pytest.fixture
def clock(monkeypatch):
    """Sets the time of day."""

    def set_to(moment):
        now = datetime.fromisoformat(moment).timestamp()
        monkeypatch.setattr(time, "time", lambda: now)
        time.sleep(0.11)  # an open collection looks at the calendar this often

    return set_to


def token(collection, query="running shoes", slot=0):
    return collection.ads.match(query)[slot].click_token


def spend(collection, **options):
    return {row["advertiser"]: row["spend_micros"] for row in collection.ads.report(**options)}


def test_a_click_is_charged_once(store):
    with phil.open(store) as collection:
        collection.ads.import_([ad("a", bid=2, url="https://example.com/a"), ad("b", bid=0.4)])
        first, second = token(collection), token(collection, "Running  SHOES")
        assert spend(collection) == {"a": 0, "b": 0}
        receipt = collection.ads.click(first)
        assert (receipt["charged_micros"], receipt["url"]) == (400_000, "https://example.com/a")
    with phil.open(store) as collection:
        again = collection.ads.click(first)
        assert again == receipt | {"charged_micros": 0, "replayed": True}
        collection.ads.click(second)
        assert collection.ads.report()[0] == {
            "advertiser": "a",
            "campaign": "main",
            "impressions": 2,
            "clicks": 2,
            "spend_micros": 800_000,
            "search_terms": ["running shoes"],
        }


def test_a_changed_or_foreign_token_is_refused(collection, store):
    collection.ads.import_([ad("a")])
    with phil.open(store, "other") as other:
        other.ads.import_([ad("a")])
        foreign = token(other)
    real = token(collection)
    changed = [real[:at] + "AB"[real[at] == "A"] + real[at + 1 :] for at in range(len(real))]
    for forged in [foreign, real[:-1], real + "A", "", "é\ud800", None, *changed]:
        with pytest.raises(phil.InputError, match="no click token"):
            collection.ads.click(forged)
    assert collection.ads.click(real)["charged_micros"] == 10_000


def test_a_token_expires(collection, clock):
    collection.ads.import_([ad("a")])
    clock("2027-03-01T10:00Z")
    early, late = token(collection), token(collection)
    clock("2027-03-01T10:59Z")
    assert collection.ads.click(early)["charged_micros"]
    clock("2027-03-01T11:01Z")
    with pytest.raises(phil.InputError, match="expired"):
        collection.ads.click(late)
    assert collection.ads.click(early)["replayed"]


def test_the_last_click_gets_what_is_left_until_the_campaigns_midnight(collection, clock):
    ads = [ad("a", bid=2, daily_budget=1, time_zone="Asia/Tokyo"), ad("b", bid=0.4)]
    collection.ads.import_(ads)
    clock("2027-03-01T14:30Z")
    tokens = [token(collection) for _ in range(5)]
    charges = [collection.ads.click(each)["charged_micros"] for each in tokens[:4]]
    assert charges == [400_000, 400_000, 200_000, 0]
    assert shown(collection, "running shoes") == ["b"]
    assert collection.ads.why("running shoes", "a")["reason"] == "budget"
    clock("2027-03-01T15:00Z")
    assert shown(collection, "running shoes") == ["a", "b"]
    collection.ads.click(tokens[4])
    days = collection.ads.report("day", advertiser="a")
    assert [(row["day"], row["spend_micros"]) for row in days] == [
        ("2027-03-01", 1_000_000),
        ("2027-03-02", 400_000),
    ]
    assert spend(collection, since="2 March 2027")["a"] == 400_000


def test_dates_are_inclusive_in_the_campaigns_zone(collection, clock):
    dates = {"campaign_start_date": "2027-03-01", "ad_group_end_date": "2027-03-02"}
    collection.ads.import_([ad("a", **dates)], time_zone="America/New_York")
    for moment, serves in [("1T04:59", 0), ("1T05:00", 1), ("3T04:59", 1), ("3T05:00", 0)]:
        clock(f"2027-03-0{moment}Z")
        assert len(shown(collection, "shoes")) == serves
        assert collection.ads.why("shoes", "a")["reason"] == ["status", "rank"][serves]


def test_deleting_and_importing_again_does_not_refill_a_budget(collection):
    ads = [ad("a", daily_budget=0.01)]
    collection.ads.import_(ads)
    collection.ads.click(token(collection))
    collection.ads.delete(advertiser="a")
    assert spend(collection) == {"a": 10_000}
    collection.ads.import_(ads)
    assert shown(collection, "shoes") == []
    collection.ads.import_([ad("a", daily_budget=0.02)])
    assert shown(collection, "shoes") == ["a"]


def test_campaigns_spend_a_shared_budget_together(store):
    shared = {"advertiser": "acme", "daily_budget": 0.015, "shared_budget": "pool"}
    with phil.open(store) as collection:
        collection.ads.import_([ad(key, key, campaign=key, **shared) for key in ("hats", "socks")])
        tokens = [token(collection, query) for query in ("hats", "socks")]
        assert [collection.ads.click(each)["charged_micros"] for each in tokens] == [10_000, 5_000]
        assert shown(collection, "hats") == shown(collection, "socks") == []


@pytest.mark.parametrize("seed", range(4))
def test_spend_is_the_sum_of_the_charges_and_within_budget(collection, seed, clock):
    rng, tokens = Random(seed), []
    budgets = {key: rng.randint(1, 400) * 10_000 for key in "abcde"}
    collection.ads.import_(
        ad(key, bid=rng.randint(1, 200) / 100, daily_budget=budget / 1e6)
        for key, budget in budgets.items()
    )
    clock("2027-03-01T10:00Z")
    charged, clicked = dict.fromkeys(budgets, 0), set()
    for _ in range(60):
        tokens += collection.ads.match("shoes", rng.randint(1, 4))
        each = rng.choice(tokens)
        charge = collection.ads.click(each.click_token)["charged_micros"]
        owed = min(each.price_micros, budgets[each.id] - charged[each.id])
        assert charge == (0 if each.click_token in clicked else owed)
        clicked.add(each.click_token)
        charged[each.id] += charge
    assert spend(collection) == charged
    for by in ("campaign", "ad", "term", "day"):
        rows = collection.ads.report(by)
        sums = [
            sum(row[name] for row in rows) for name in ("impressions", "clicks", "spend_micros")
        ]
        assert sums == [len(tokens), len(clicked), sum(charged.values())]


def test_processes_that_click_at_once_spend_exactly_the_budget(store):
    with phil.open(store) as collection:
        collection.ads.import_([ad("a", bid=2, daily_budget=2.5), ad("b", bid=0.07)])
        tokens = [token(collection) for _ in range(60)]
    script = """import random, sys, phil
tokens = random.sample(sys.argv[2:], len(sys.argv[2:]))
with phil.open(sys.argv[1]) as shop:
    shop.ads.settings()
    print("ready", flush=True), input()
    print(sum(shop.ads.click(each)["charged_micros"] for each in tokens))"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", script, store, *tokens]
    clickers = [subprocess.Popen(command, **pipes) for _ in range(3)]
    assert [each.stdout.readline() for each in clickers] == ["ready\n"] * 3
    for each in clickers:
        print(file=each.stdin, flush=True)
    assert sum(int(each.communicate()[0]) for each in clickers) == 2_500_000
    with phil.open(store) as collection:
        row = collection.ads.report()[0]
    assert (row["clicks"], row["spend_micros"]) == (60, 2_500_000)


def test_a_match_does_not_wait_for_the_store_and_its_impressions_arrive(collection, store):
    collection.ads.import_([ad("a")])
    with closing(Database(store)) as database, database.writing():
        assert all(collection.ads.match("shoes") for _ in range(50))
    with phil.open(store) as other:
        deadline = time.monotonic() + 30
        while other.ads.report()[0]["impressions"] < 50 and time.monotonic() < deadline:
            time.sleep(0.05)
        assert other.ads.report()[0]["impressions"] == 50


def test_a_program_that_never_closes_loses_no_impression(collection, store):
    collection.ads.import_([ad("a")])
    script = "import phil, sys; phil.open(sys.argv[1]).ads.match('shoes')"
    subprocess.run([sys.executable, "-c", script, store], check=True)
    assert collection.ads.report()[0]["impressions"] == 1


def test_only_an_auction_counts_impressions(collection):
    collection.ads.import_([ad("a")])
    previewed, ranked = (
        collection.ads.match("shoes", **how)[0] for how in ({"preview": True}, {"auction": False})
    )
    collection.ads.why("shoes", "a")
    assert (previewed.price_micros, previewed.click_token) == (10_000, None)
    assert (ranked.price_micros, ranked.click_token) == (None, None)
    assert collection.ads.report()[0]["impressions"] == 0


def qualities(collection):
    return {each.id: each.quality / each.relevance for each in collection.ads.match("shoes")}


def test_clicks_raise_quality_slowly_at_first(collection):
    collection.ads.import_([ad("dull", bid=1.5), ad("liked", bid=1)])
    tokens = [token(collection, slot=1) for _ in range(40)]
    assert qualities(collection) == pytest.approx({"dull": 1, "liked": 1}, abs=1e-4)
    collection.ads.click(tokens[0])
    assert shown(collection, "shoes") == ["dull", "liked"]
    for each in tokens[1:15]:
        collection.ads.click(each)
    assert shown(collection, "shoes") == ["liked", "dull"]


def test_a_lower_slot_is_not_held_against_an_ad(collection):
    collection.ads.import_([ad("top", bid=9), ad("second", bid=1)])
    slates = [collection.ads.match("shoes") for _ in range(100)]
    for each in [slate[0] for slate in slates[:30]] + [slate[1] for slate in slates[:15]]:
        collection.ads.click(each.click_token)
    learned = qualities(collection)
    assert learned["second"] == pytest.approx(learned["top"], rel=0.01)
