import time
from random import Random

import pytest

import phil
from adverts import ad, shown

SUBJECTS = {
    "shoes": "sneakers running shoes trainers laces sole jogging cushioned",
    "coffee": "coffee espresso beans roast grinder barista crema arabica",
    "garden": "garden lawn mower seeds compost hedge spade weeds",
    "phones": "phone charger battery screen android cable signal handset",
    "pets": "dog puppy leash kennel collar biscuits bark terrier",
}


def shop_texts(count=150):
    rng, words = Random(0), [each.split() for each in SUBJECTS.values()]
    return [{"id": str(n), "text": " ".join(rng.sample(words[n % 5], 5))} for n in range(count)]


@pytest.mark.parametrize("keywords", [[], ["running shoes"]])
def test_a_query_reaches_an_ad_by_concept(collection, keywords):
    collection.index(shop_texts())
    collection.ads.import_(
        [
            ad("shoes", "Acme outlet" if keywords else "Running shoes", keywords=keywords),
            ad("exact", keywords=["[running shoes]", '"running shoes"']),
            ad("coffee", "Espresso beans", bid=900, keywords=["coffee"] * bool(keywords)),
        ]
    )
    assert shown(collection, "sneakers") == ["shoes"]
    assert collection.ads.why("sneakers", "exact")["reason"] == "match type"


def test_a_word_reaches_its_subject_through_texts_made_of_stock_sentences(collection):
    rng, words = Random(0), [each.split() for each in SUBJECTS.values()]
    stock = [
        [f"The {' and '.join(rng.sample(each, 3))} are here." for _ in range(6)] for each in words
    ]

    def document(n):
        sentences = [*rng.sample(stock[n % 5], 3), rng.choice(["Free delivery.", "Made to last."])]
        return {
            "id": n,
            "title": " ".join(rng.sample(words[n % 5], 2)),
            "text": " ".join(sentences),
        }

    collection.index(map(document, range(600)))
    collection.ads.import_([ad("shoes"), ad("coffee", "Coffee beans"), ad("pets", "Dog biscuits")])
    found = [shown(collection, query) for query in ("sneakers", "espresso", "puppy", "delivery")]
    assert found == [["shoes"], ["coffee"], ["pets"], []]


@pytest.mark.parametrize(("count", "subjects"), [(60, 3), (200, 2), (200, 3), (600, 2)])
def test_a_small_shop_of_few_subjects_has_concepts_to_match_by(collection, count, subjects):
    rng, words = Random(0), [each.split() for each in SUBJECTS.values()]
    filler = ["great", "quality", "popular", "range", "choice", "free", "shipping", "new", "ours"]

    def text(subject):
        return " ".join(rng.sample(rng.sample(words[subject], 4) + rng.sample(filler, 3), 7))

    collection.ads.import_([ad("shoes"), ad("coffee", "Coffee beans")])
    collection.index({"id": n, "text": text(n % subjects)} for n in range(count))
    assert (shown(collection, "sneakers"), shown(collection, "crema")) == (["shoes"], ["coffee"])


def test_shopping_words_neither_sink_a_match_nor_make_one(collection):
    story = " ".join(f"word{'x' * n}" for n in range(150))
    kettle = ad("kettle", "Steel kettle", text="The best price today.", condition="used")
    collection.ads.import_(
        [kettle, ad("rack", "Wine rack", text=f"{story}. See our return policy.")]
    )
    for query in ("best kettle", "buy cheap kettles online", "kettle"):
        assert shown(collection, query) == ["kettle"]
    for query in ("best", "today", "best price", "used", "return policy"):
        assert shown(collection, query) == []


def test_a_corrected_search_shows_the_ads_of_its_correction(collection):
    collection.index([{"id": "1", "text": "A steel kettle"}])
    collection.ads.import_([ad("a", "Kettle")])
    assert collection.search("ketle", ads=True).ads.ids == ["a"]


def test_a_store_of_only_ads_learns_from_them(collection):
    texts = [each for each in shop_texts() if each["id"] != "0"]
    collection.ads.import_([ad(each["id"], each["text"]) for each in texts] + [ad("0")])
    assert collection.info()["documents"] == 0
    assert len(collection.concepts()) == collection.info()["concepts"] >= 5
    assert collection.ads.why("sneakers", "0")["relevance"] >= collection.ads.settings()["floor"]
    assert collection.compare("0", "5").distance < collection.compare("0", "1").distance
    assert (
        collection.search("sneakers").ids == collection.cluster() == collection.similar("0") == []
    )
    revision = collection.info()["revision"]
    collection.ads.import_([ad("new")])
    assert collection.info()["revision"] == revision


def test_many_bare_titles_neither_drown_the_concepts_nor_hide_the_best_bid(collection):
    rng = Random(0)
    collection.index(shop_texts())
    others = [
        ad(f"other-{n}", f"brand{rng.randrange(900)} kind{rng.randrange(900)}")
        for n in range(3_000)
    ]
    collection.ads.import_(others + [ad(str(n), bid=1 + n / 100) for n in range(40)])
    assert shown(collection, "sneakers", 2) == ["39", "38"]


def test_ads_follow_a_network_that_is_learned_later(collection):
    collection.ads.import_([ad("a")])
    assert shown(collection, "sneakers") == []
    collection.index(shop_texts())
    assert shown(collection, "sneakers") == ["a"]


def test_an_unrelated_query_shows_no_ad_whatever_the_bid(collection):
    collection.ads.import_([ad("a", "Red shoes", text="Free delivery for all.", bid=10**6)])
    for query in ("red wine", "free tax advice", "for all", "mortgage", "a", "", "?", "\0\ud800"):
        assert shown(collection, query) == []
    assert collection.ads.why("red wine", "a")["reason"] == "floor"
    assert collection.ads.match("red wine", auction=False).ids == ["a"]
    collection.ads.settings(floor=0.001)
    assert shown(collection, "red wine") == ["a"]


def test_without_the_auction_ads_come_by_relevance(collection):
    titles = ["Shoes", "Trail running shoes", "Running shoes and socks for the whole family"]
    ads = [ad(str(n), title, advertiser="acme", bid=9 - n) for n, title in enumerate(titles)]
    collection.ads.import_(ads)
    assert collection.ads.match("trail running shoes", auction=False).ids == ["1", "2", "0"]
    assert (
        collection.ads.match("shoes", 0).ids
        == collection.ads.match("shoes", 0, auction=False).ids
        == []
    )


def test_why_agrees_with_the_match(collection):
    collection.ads.import_(
        [
            ad("first", bid=3),
            ad("sibling", advertiser="first", bid=2.5),
            ad("second", bid=2),
            ad("third"),
            ad("cheap", bid=0.001),
            ad("paused", status="paused"),
            ad("gone", in_stock=False),
            ad("barred", campaign_negative_keywords=['"running"']),
            ad("narrow", keywords=["[shoes]"]),
            ad("far", "Tax advice"),
            ad("broke", daily_budget=0),
        ]
    )
    said = {
        each["id"]: collection.ads.why("running shoes", each["id"], 2)
        for each in collection.ads.list()
    }
    won = [(a.id, a.price_micros) for a in collection.ads.match("running shoes", 2)]
    assert [(key, each["price_micros"]) for key, each in said.items() if each["shown"]] == won
    for key, reason, words in [
        ("second", "rank", "slot 2"),
        ("sibling", "rank", "'first' has slot 1"),
        ("third", "rank", "ranks 4 of 4"),
        ("cheap", "rank", "under the reserve"),
        ("paused", "status", "paused"),
        ("gone", "status", "out of stock"),
        ("barred", "negative", '"running" of the campaign'),
        ("narrow", "match type", "[shoes]"),
        ("far", "floor", "under the floor"),
        ("broke", "budget", "UTC"),
    ]:
        assert said[key]["reason"] == reason
        assert words in said[key]["detail"]
    with pytest.raises(phil.InputError, match="no ad has the id 'z'"):
        collection.ads.why("shoes", "z")


def test_another_process_sees_a_pause_within_a_moment(store):
    with phil.open(store) as writer, phil.open(store) as reader:
        writer.ads.import_([ad("a")])
        assert shown(reader, "shoes") == ["a"]
        writer.ads.pause("a")
        time.sleep(0.11)
        assert shown(reader, "shoes") == []
