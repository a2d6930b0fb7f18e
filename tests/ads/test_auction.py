from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phil
from adverts import ad, shown
from phil.ads.auction import Offers, run_auction
from samples import sample_documents

RESERVE = 10
offers = st.lists(
    st.tuples(st.integers(RESERVE, 60), st.integers(1, 9), st.integers(0, 5), st.integers(0, 2)),
    min_size=1,
    max_size=12,
)
quotas = st.lists(st.integers(0, 2), min_size=3, max_size=3)
often = settings(max_examples=500)


def prices(rows, quota, k=None):
    """Return the winners' prices, in order of slot, by their place among the rows."""
    order = sorted(range(len(rows)), key=lambda row: -rows[row][0] * rows[row][1])
    ranked = Offers(*zip(*(rows[row] for row in order), strict=True))
    won = run_auction(ranked, quota, sum(quota) if k is None else k, RESERVE)
    return {order[place]: price for place, price in won}


def with_bid(rows, row, bid):
    return [*rows[:row], (bid, *rows[row][1:]), *rows[row + 1 :]]


@often
@given(offers, quotas)
def test_a_price_is_between_the_reserve_and_the_bid(rows, quota):
    won = prices(rows, quota)
    assert all(RESERVE <= price <= rows[row][0] for row, price in won.items())
    assert len({rows[row][2] for row in won}) == len(won)
    assert len(won) == min(sum(quota), len({row[2] for row in rows}))


@often
@given(offers, quotas, st.integers(1, 100))
def test_a_higher_bid_never_loses_a_slot(rows, quota, rise):
    before = list(prices(rows, quota))
    for row, (bid, _, advertiser, _) in enumerate(rows):
        after = list(prices(with_bid(rows, row, bid + rise), quota))
        if row in before:
            assert after.index(row) <= before.index(row)
        if any(rows[each][2] == advertiser for each in before):
            assert any(rows[each][2] == advertiser for each in after)


@often
@given(offers, quotas)
def test_the_price_is_the_least_bid_that_keeps_the_slot(rows, quota):
    rows = [(bid, quality, row, meaning) for row, (bid, quality, _, meaning) in enumerate(rows)]
    won = prices(rows, quota)
    for slot, (row, price) in enumerate(won.items()):
        if price < rows[row][0]:
            assert list(prices(with_bid(rows, row, price + 1), quota).items())[slot] == (row, price)
        if price > RESERVE:
            assert row not in list(prices(with_bid(rows, row, price - 1), quota))[: slot + 1]


def test_each_pays_the_next_bid_and_the_last_the_reserve(collection):
    bids = {"a": 0.3, "b": "1,50", "c": 0.9, "low": 0.009}
    collection.ads.import_([ad(key, bid=bid) for key, bid in bids.items()])
    won = [(each.id, each.price_micros) for each in collection.ads.match("running shoes")]
    assert won == [("b", 900_000), ("c", 300_000), ("a", 10_000)]
    assert [each.price_micros for each in collection.ads.match("running shoes", 1)] == [900_000]
    assert collection.ads.settings(reserve="0.50")["reserve_micros"] == 500_000
    assert [each.price_micros for each in collection.ads.match("shoes")] == [900_000, 500_000]


def test_an_advertiser_has_one_slot_and_does_not_raise_its_own_price(collection):
    own = [ad(key, advertiser="acme", bid=bid) for key, bid in (("a", 3), ("b", 2))]
    collection.ads.import_([*own, ad("c", bid=1)])
    won = [(each.id, each.price_micros) for each in collection.ads.match("running shoes")]
    assert won == [("a", 1_000_000), ("c", 10_000)]


def test_a_more_relevant_ad_beats_a_slightly_higher_bid_and_pays_less(collection):
    keywords = ['"shoes"']
    collection.ads.import_(
        [ad("apt", keywords=keywords), ad("casino", "Lucky Casino", bid=1.1, keywords=keywords)]
    )
    first, second = collection.ads.match("running shoes")
    assert first.id == "apt"
    assert first.price_micros == pytest.approx(1_100_000 * second.quality / first.quality, abs=1)


@pytest.mark.parametrize("keywords", [[], ["[running shoes]"]])
def test_the_highest_bid_wins_however_many_ads_match(collection, keywords):
    bids = Random(0).sample(range(1, 10_000), 900)
    collection.ads.import_(
        [ad(str(bid), bid=bid / 100, keywords=keywords) for bid in bids], learn=False
    )
    assert shown(collection, "running shoes", 3) == list(map(str, sorted(bids)[:-4:-1]))


@pytest.mark.parametrize("barrier", [{}, {"status": "paused"}, {"daily_budget": 0}])
def test_one_advertisers_many_ads_crowd_out_no_other(collection, barrier):
    crowd = [ad(f"big-{n}", advertiser="big", **barrier) for n in range(700)]
    collection.ads.import_([*crowd, ad("small", "Running shoes and more", bid=0.1)], learn=False)
    assert shown(collection, "running shoes")[-1] == "small"


CARS = ["engine parts for cars", "sports cars and saloons", "car engine service", "lease a car"]
CATS = ["wild cats of the forest", "see wild cats hunt prey", "save the forest cats"]


def jaguars(cat_bid=0.2):
    cars = [ad(f"car-{n}", "Jaguar", text=text, bid=2 + n) for n, text in enumerate(CARS)]
    return cars + [ad(f"cat-{n}", "Jaguar", text=text, bid=cat_bid) for n, text in enumerate(CATS)]


@pytest.mark.parametrize("with_documents", [True, False])
def test_slots_follow_the_meanings_whatever_the_bids(collection, with_documents):
    if with_documents:
        collection.index(sample_documents())
    collection.ads.import_(jaguars())
    won = collection.ads.match("jaguar", 3)
    assert Counter(each.id[:3] for each in won) == {"car": 2, "cat": 1}
    assert won.ids[:2] == ["car-3", "car-2"]
    assert "meaning" in collection.ads.why("jaguar", "car-1", 3)["detail"]
    # The last car must beat the next car, and not only the cat below it.
    assert won[1].price_micros > 2_000_000
    assert won[2].price_micros <= 200_000


def test_a_clear_query_goes_by_bids_alone(collection):
    texts = ["waterproof leather", "for small children", "half price sale", "hand made", "vegan"]
    collection.ads.import_([ad(str(n), "Boots", text=t, bid=2**n) for n, t in enumerate(texts)])
    assert shown(collection, "boots", 3) == ["4", "3", "2"]


def test_sales_talk_makes_no_meaning(collection):
    texts = ["Boils water quietly."] * 4 + ["Free delivery."] * 2
    collection.ads.import_(
        [ad(str(n), "Kettle", text=t, bid=1 / 2**n) for n, t in enumerate(texts)]
    )
    assert shown(collection, "kettle", 3) == ["0", "1", "2"]


def test_a_second_word_settles_which_broad_keywords_are_meant(collection):
    collection.index(sample_documents())
    collection.ads.import_([row | {"keywords": ["jaguar"]} for row in jaguars()])
    assert {key[:3] for key in shown(collection, "jaguar cubs")} == {"cat"}
    assert {key[:3] for key in shown(collection, "jaguar brakes")} == {"car"}
    assert len(shown(collection, "jaguar zzyzx")) == len(jaguars())


def test_raising_a_bid_keeps_a_slot_through_the_whole_path(tmp_path):
    rng = Random(1)
    with phil.open(tmp_path / "phil.db") as collection:
        collection.index(sample_documents())
        for _ in range(12):
            ads = [
                row | {"advertiser": rng.choice("abcde"), "bid": rng.randint(1, 300) / 100}
                for row in jaguars()
            ]
            collection.ads.import_(ads)
            before, bids = collection.ads.match("jaguar", 3), {a["id"]: a["bid"] for a in ads}
            assert all(10_000 <= a.price_micros <= round(bids[a.id] * 1e6) for a in before)
            slot = rng.randrange(len(before))
            (raised,) = (row for row in ads if row["id"] == before.ids[slot])
            collection.ads.import_([raised | {"bid": round(raised["bid"] + rng.random() * 3, 2)}])
            assert shown(collection, "jaguar", 3).index(raised["id"]) <= slot
            collection.ads.delete(bids.keys())
