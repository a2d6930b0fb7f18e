from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phil
from adverts import ad, shown
from phil.ads.keywords import build_keywords
from phil.ads.wording import MATCHES, wording_for
from phil.store.market import KeywordRow
from phil.text.analyzer import analyzer_for

# A keyword, the queries that it reaches, and some that it does not.
POSITIVE = [
    (
        "[running shoes]",
        [
            "Running Shoes",
            "running shoe",
            "shoes for running",
            "the running-shoes!",
            "runing shoes",
        ],
        ["red running shoes", "shoes", "running", "running socks"],
    ),
    ("[men's boots]", ["mens boots", "Men’s boot"], ["women's boots", "mens boats"]),
    ("[café table]", ["cafe tables", "CAFÉ TABLE"], ["table"]),
    ("[wi-fi router]", ["wifi router", "wi fi routers"], ["router"]),
    ("[iphone 15]", ["iphone15"], ["iphone 1 5", "iphone 16", "iphone 1.5"]),
    ("[treadmill]", ["tredmill", "treadmills", "tread mill"], ["windmill"]),
    ("[flights london to paris]", ["flight london to paris"], ["flights paris to london"]),
    ("[flights to rome]", ["flight to Rome"], ["flights from rome"]),
    ("[down jacket]", ["down jackets"], ["jacket"]),
    ("[vitamin a]", ["Vitamin A"], ["vitamin", "vitamin c"]),
    ("[c++ course]", ["C++ courses"], ["c course", "c# course"]),
    ("[hiking gear]", ["hikking gear"], ["biking gear"]),
    (
        '"tennis shoes"',
        ["buy red tennis shoe on sale", "tennis shoes", "shoes for tennis"],
        ["tennis rackets and training shoes", "can you wear running shoes for tennis", "tennis"],
    ),
    ('"dress shirt"', ["blue dress shirts"], ["shirt dress"]),
    ('"vitamin d"', ["best vitamin d tablets"], ["vitamin c tablets"]),
    ('"plan a"', ["plan a trip"], ["plan b trip"]),
    ('"跑步鞋"', ["男士跑步鞋推荐"], ["跑步机", "鞋跑步"]),
    ("[上海]", ["上海"], ["海上", "上海酒店"]),
    ("garden hose", ["hose reel for a big garden", "garden hoses"], ["fire engine", "tax advice"]),
]
NEGATIVE = [
    (
        "running shoes",
        ["blue Running Shoes", "shoes running", "running blue shoes"],
        ["running shoe", "blue tennis shoes", "run shoes"],
    ),
    (
        '"running shoes"',
        ["blue running shoes"],
        ["shoes running", "running shoe", "running in shoes"],
    ),
    (
        "[running shoes]",
        ["running shoes", "Running, shoes"],
        ["blue running shoes", "running shoe"],
    ),
    (
        "free",
        ["FREE shoes", "gluten-free", "word " * 500 + "free"],
        ["freedom", "frees", "carefree"],
    ),
    ('"how to"', ["how to run"], ["how far to run"]),
    ("免费", ["免费跑步鞋"], ["费用免除"]),
]


@pytest.mark.parametrize(("keyword", "reached", "missed"), POSITIVE)
def test_a_keyword_matches_its_close_variants(collection, keyword, reached, missed):
    collection.ads.import_([ad("a", "Acme", keywords=[keyword])])
    assert [query for query in reached + missed if shown(collection, query)] == reached
    assert collection.ads.match(reached[0])[0].keyword == keyword


@pytest.mark.parametrize("level", ["", "ad_group_", "campaign_", "advertiser_"])
def test_a_negative_keyword_bars_just_its_own_words(tmp_path, level):
    for number, (negative, barred, free) in enumerate(NEGATIVE):
        keywords = [f"[{query[-100:]}]" for query in barred + free] + ['"word"']
        with phil.open(tmp_path / "phil.db", str(number)) as collection:
            negatives = {f"{level}negative_keywords": [negative]}
            collection.ads.import_([ad("a", keywords=keywords, **negatives)])
            assert [query for query in barred + free if shown(collection, query)] == free


def test_a_negative_keyword_bars_its_misspellings(collection):
    collection.ads.import_([ad("a", keywords=["shoes"], negative_keywords=["tutorial"])])
    assert [shown(collection, f"shoes {word}") for word in ("tutoiral", "tutorials")] == [[], ["a"]]


def test_a_negative_bars_only_the_ads_under_its_parent(collection):
    collection.ads.import_(
        [
            ad("a", advertiser="acme", ad_group="new", campaign_negative_keywords=["used"]),
            ad("b", advertiser="acme", ad_group="old", ad_group_negative_keywords=["red"]),
            ad("c", advertiser="acme", campaign="other"),
        ]
    )
    found = {q: collection.ads.match(f"{q} shoes", auction=False).ids for q in ("used", "red")}
    assert found == {"used": ["c"], "red": ["a", "c"]}


def test_an_ad_with_keywords_is_not_matched_on_its_text(collection):
    paused = {"text": "running shoes", "status": "paused"}
    ads = [ad("a", keywords=["[socks]"]), ad("b", keywords=["socks"]), ad("c", keywords=[paused])]
    collection.ads.import_([*ads, ad("d", negative_keywords=["socks"])])
    assert shown(collection, "running shoes") == ["d"]


def test_the_most_exact_keyword_sets_the_bid_and_the_url(collection):
    exact = {"text": "[running shoes]", "bid": 2, "url": "https://example.com/exact"}
    keywords = [exact, {"text": '"shoes"', "bid": 3}, "shoes"]
    collection.ads.import_([ad("a", keywords=keywords, url="https://example.com/")])
    bids = [collection.ads.why(q, "a")["bid_micros"] for q in ("running shoes", "red shoes")]
    assert bids == [2_000_000, 3_000_000]
    (won,) = collection.ads.match("running shoes")
    assert won.url == collection.ads.click(won.click_token)["url"] == exact["url"]
    assert collection.ads.match("red shoes")[0].url == "https://example.com/"


def test_a_word_of_the_documents_is_no_misspelling(collection):
    collection.ads.import_([ad("a", "Acme", keywords=["[dessert tours]"])])
    assert shown(collection, "desert tours") == ["a"]
    collection.index([{"id": "1", "text": "Camels cross the desert."}])
    assert shown(collection, "desert tours") == []


def plainly_matches(keyword, match, negative, query):
    if match == "broad":
        return set(keyword) <= set(query)
    if keyword == query or (match == "exact" and not negative and sorted(keyword) == sorted(query)):
        return True
    return match == "phrase" and f" {' '.join(keyword)} " in f" {' '.join(query)} "


@given(st.integers(0, 10**6))
def test_the_table_finds_what_trying_each_keyword_finds(seed):
    rng, wording = Random(seed), wording_for(analyzer_for("english"))

    def words(most):
        return rng.choices(["red", "boot", "kid", "wool", "cheap"], k=rng.randint(1, most))

    keywords = [(words(4), rng.choice(MATCHES), rng.random() < 0.5) for _ in range(60)]
    rows = [
        KeywordRow(n, n, " ".join(text), match=match, negative=negative)
        for n, (text, match, negative) in enumerate(keywords)
    ]
    table = build_keywords(wording, rows)
    for query in (words(6) for _ in range(10)):
        expected = {n for n, each in enumerate(keywords) if plainly_matches(*each, query)}
        assert set(table.find(wording.words(" ".join(query))).tolist()) == expected
