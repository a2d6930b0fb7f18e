import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phil
from judging import COMMON, SUBJECTS, Store, shop_documents
from phil.ads.grams import grams_of
from phil.ads.implying import is_telling
from phil.ads.relevance import FLOOR, SIGNALS
from phil.index.snapshot import Snapshot
from phil.text.analyzer import analyzer_for
from samples import made_word

ACME = ("Acme Running Shoes", "Light trainers for road and trail. Free shipping.")
OTHERS = ["Red Shoes", "Leather Boots", "Tax Software"] + [
    f"{kind} {thing}"
    for kind in ("Blue", "Cheap", "Kids", "Trail")
    for thing in ("Running Shoes", "Jackets", "Socks", "Hats")
]
SIX = list(SUBJECTS)[:6]


def network_of(documents, folder):
    with phil.open(folder / "phil.db") as collection:
        collection.index(documents)
        model = collection._keeper.state().snapshot.model
    assert model
    return model


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    return network_of(shop_documents(150, 6), tmp_path_factory.mktemp("shop"))


@pytest.mark.parametrize("size", [1, 3, 20])
@pytest.mark.parametrize(
    ("query", "ad", "passes"),
    [
        ("running shoes", ACME, True),
        ("shoes", ACME, True),
        ("running shoe sale", ACME, True),
        ("best running shoes for women", ACME, True),
        ("trainers", ACME, True),
        ("runing shoes", ACME, True),
        ("https://www.acme.com", ACME, True),
        ("jcpenney", "JC Penney Outlet", True),
        ("jc penney", "JCPenney Outlet", True),
        ("kxts208w", "Panasonic KX-TS208W phone", True),
        ("cafe creme", "Café Crème", True),
        ("CAFÉ", "Cafe tables", True),
        ("跑鞋", "轻便跑鞋 特价", True),
        ("head phones", ("", "Headphones with a long cable"), True),
        ("free tax advice", ACME, False),
        ("running a business", ACME, False),
        ("the", ACME, False),
        ("for", ACME, False),
        ("how to", ACME, False),
        ("red wine", "Red Shoes", False),
        ("boats", "Boots", False),
        ("car", "Carpet", False),
        ("红色跑鞋", "红色葡萄酒", False),
    ],
)
def test_the_floor_is_right_in_tiny_stores(size, query, ad, passes):
    store = Store([ad, *OTHERS][:size])
    assert (store.relevance(query)[0] >= FLOOR) == passes
    assert 0 in store.found(query) or not passes


def test_ads_with_the_whole_query_are_high_and_unrelated_ones_near_zero():
    long = ("Spring catalogue", "lorem ipsum " * 20 + "shoes for running")
    relevance = Store(["Running Shoes", ACME, long, "Garden Hose"]).relevance("running shoes")
    assert 1 > relevance[0] > relevance[1] > relevance[2] >= 0.7
    assert relevance[3] < 0.001


def test_a_thing_comes_before_its_accessory():
    store = Store(["Leather case for tablet", "Tablet for leather case"])
    assert store.shown("tablet")[0] == "Tablet for leather case"


def test_an_id_is_no_match():
    store = Store([ACME, *OTHERS])
    assert not len(store.found("ad0"))
    assert not store.relevance("ad0").any()


@pytest.mark.parametrize("query", ["trail running shoes", "sneakers", "red sneakers"])
def test_relevance_does_not_depend_on_the_other_candidates(network, query):
    store = Store([ACME, *OTHERS], network)
    asked, together = store.judge.ask(query), store.relevance(query)
    alone = [store.judge.relevance(asked, np.array([at]))[0] for at in range(len(together))]
    assert alone == pytest.approx(together)


@pytest.mark.parametrize("query", ["running shoes", "runningshoes", "sneakers"])
def test_only_allowed_ads_are_retrieved_however_many_others_are_better(network, query):
    store = Store(["Running shoes"] * 50 + ["Acme running shoes", "Garden hose"], network)

    def among(alive):
        return Snapshot(store.snapshot.analyzer, [replace(store.part, alive=alive)], network)

    assert store.found(query, among(np.arange(52) >= 50), depth=3).tolist() == [50]
    assert not len(store.found(query, among(np.zeros(52, np.bool_))))


def test_each_ranking_is_best_first():
    store = Store([ACME, *OTHERS])
    by_words, by_spelling = store.judge.rankings(store.judge.ask("trail shoes"), store.snapshot)
    for best in (by_words(4), by_spelling(4)):
        assert (store.titles[best[0]], len(set(best))) == ("Trail Running Shoes", 4)


def test_a_concept_reaches_the_ad_on_its_subject_and_no_other(network):
    store = Store(SIX, network)
    for title in SIX:
        assert store.shown(SUBJECTS[title].partition(",")[0]) == [title]
    assert not any(store.shown(word) for word in COMMON)
    assert not Store(SIX).shown("sneakers")


def test_an_implied_word_counts_for_less_than_the_word(network):
    store = Store(["Running shoes", ("Sale", "Sneakers")], network)
    assert store.shown("sneakers") == ["Sale", "Running shoes"]


@pytest.mark.parametrize(("on_a_subject", "is_heeded"), [(300, False), (1_000, True)])
def test_a_network_of_short_titles_counts_if_it_explains_them(tmp_path, on_a_subject, is_heeded):
    rng = random.Random(0)

    def title(number):
        first, choices = (100 * (number % 5), 6) if number < on_a_subject else (1_000, 100)
        return " ".join(made_word(first + word) for word in rng.sample(range(choices), 3))

    model = network_of([{"id": n, "title": title(n)} for n in range(1_000)], tmp_path)
    assert model.network.concepts
    assert is_telling(model) == is_heeded


def test_support_is_one_for_own_terms_and_less_for_implied_ones(network):
    keys = analyzer_for("english").query("sneakers shoes laces coffee free zebra")[:-1]
    judge, plain = Store(SIX, network).judge, Store(SIX).judge
    own, in_compound, implied, *unrelated = judge.support(judge.ask("sneakers"), keys)
    assert own == 1
    assert 0.8 < in_compound < 1
    assert 0.8 < implied < 1
    assert max(unrelated) < 0.1
    assert plain.support(plain.ask("sneakers"), keys).tolist() == [1, 0, 0, 0, 0, 0]


def slow_grams(text):
    words, run = text.split(), text.replace(" ", "")
    edges = {f"^{word[:3]}" for word in words} | {f"{w[-3:]}$" for w in words if len(w) > 2}
    return edges | {run[at : at + 4] for at in range(len(run) - 3)}


def test_gram_signals_follow_their_formulas():
    titles = ["men s running shoes", "trail runner", "shoehorn", "sunning lounger", "tv"] * 5
    query = slow_grams("running shoe")
    held = list(map(slow_grams, titles))

    def weight(grams, power):
        holders = (max(sum(gram in each for each in held), 3) for gram in grams)
        return sum(np.log((len(titles) + 1_001) / (count + 0.5)) ** power for count in holders)

    judge = Store(titles).judge
    rows = dict(
        zip(SIGNALS, judge.signals(judge.ask("running shoe"), np.arange(25))[0], strict=True)
    )
    cosines = [weight(query & g, 2) / np.sqrt(weight(query, 2) * weight(g, 2)) for g in held]
    coverage = [weight(query & grams, 1) / weight(query, 1) for grams in held]
    assert rows["gram_cosine"] == pytest.approx(cosines, abs=1e-5)
    assert rows["gram_coverage"] == pytest.approx(coverage, abs=1e-5)


def test_a_chain_of_parts_has_the_grams_of_its_letters_once():
    lexicon, words, starts = analyzer_for("english").split(["abc-def-ghi"])
    keys = grams_of(lexicon.tobytes(), words, starts[:1], starts[1:]).keys
    assert len(keys) == 2 * len(words) + len("abcdefghi") - 3


@given(st.lists(st.tuples(st.text(), st.text()), max_size=3), st.text(st.characters()))
def test_any_text_gives_a_probability(network, ads, query):
    for store in (Store(ads), Store(ads, network)):
        relevance = store.relevance(query)
        assert ((relevance >= 0) & (relevance <= 1)).all()
        assert set(store.found(query)) <= set(range(len(ads)))


@pytest.mark.parametrize("unit", ["a", "a1", "a ", "跑鞋", "é-", "running shoes ", None])
def test_long_queries_and_titles(network, unit):
    text = unit * (100_000 // len(unit)) if unit else " ".join(map(made_word, range(10_000)))
    store = Store([text, (text, text), "Garden hose"], network)
    assert 2 not in store.found(text)
    assert store.relevance(text)[2] < FLOOR


def test_threads_share_a_judge(network):
    store = Store([ACME, *OTHERS] * 20, network)
    queries = ["running shoes", "sneakers", "kids hats", "bootlaces"] * 50
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(store.shown, queries)) == list(map(store.shown, queries))
