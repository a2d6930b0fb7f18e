"""Concepts as people see them: listed, drawn and generated."""

import random
import re
from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

import phil
from phil.concepts.drawing import graphviz_of, page_of
from phil.concepts.listing import as_tree
from samples import made_word, texts

NAMES = {1: "sport", 10: "skiing", 100: "slalom"}  # a subject, one of its fields, one of its topics


@pytest.fixture(scope="module")
def tiers(tmp_path_factory):
    """Each text has words of one of 27 topics, and of the field and the subject above it."""
    rng, documents = random.Random(0), []
    for number in range(2700):
        topic = 100 * rng.randint(1, 3) + 10 * rng.randrange(3) + rng.randrange(3)
        drawn = [(topic // 10 ** rng.randrange(3), rng.randrange(12)) for _ in range(24)]
        words = [(not word and NAMES.get(of)) or made_word(100 * of + word) for of, word in drawn]
        documents.append({"id": number, "text": " ".join(words)})
    with phil.open(tmp_path_factory.mktemp("tiers") / "phil.db") as collection:
        collection.index(documents)
        yield collection


def test_slalom_raises_skiing_and_above_it_sport(tiers):
    subject, field, topic = sorted(tiers.concepts("Slaloms!"), key=lambda concept: concept.id)
    assert [subject.parents, field.parents, topic.parents] == [[], [subject.id], [field.id]]
    for concept, name in zip((subject, field, topic), NAMES.values(), strict=True):
        assert name in tiers._keeper.state().model.outline(concept.id).terms
        assert (concept.words, concept.belief > 0.25) == (["slaloms"], True)


def test_the_tree_has_each_concept_once_below_its_first_parent(tiers):
    concepts, path = tiers.concepts(), []
    for depth, concept in as_tree(concepts):
        path[depth:] = [concept.id]
        assert path[-2:-1] == concept.parents[:1]
    assert sorted(concept.id for _, concept in as_tree(concepts)) == list(range(len(concepts)))


def test_the_drawings_hold_every_concept_and_link(tiers, tmp_path):
    concepts = tiers.concepts(graphviz=tmp_path / "c.dot", html=tmp_path / "c.html")
    edges = re.findall(r"(\w+) -> (\d+)", (tmp_path / "c.dot").read_text())
    links = [(str(p), str(each.id)) for each in concepts for p in each.parents or ["universal"]]
    assert edges == links
    page = LexborHTMLParser((tmp_path / "c.html").read_text(encoding="utf-8"))
    for concept in concepts:
        node = page.css_first(f"#c{concept.id}")
        assert node.css_first("b").text() == concept.label
        assert node.parent.id == (f"c{concept.parents[0]}" if concept.parents else None)
    assert not page.css("[src], link, a:not([href^='#'])")


def test_text_stays_text_in_the_drawings(sample):
    markup = '</b><script>"$x\\'
    concept = replace(sample.concepts()[0], label=markup, terms=[markup], words=[markup])
    page = LexborHTMLParser(page_of([concept], title=markup))
    assert [page.css_first(tag).text() for tag in ("b", "li")] == [markup, markup]
    assert len(page.css("script")) == 1
    assert r'label="0: </b><script>\"$x\\"' in graphviz_of([concept])


def test_an_ambiguous_word_raises_its_meanings_and_context_settles_it(sample):
    assert {"engine", "prey"} <= {t for each in sample.concepts("jaguar") for t in each.terms}
    best, *others = sample.concepts("The Jaguar's engines")
    assert (best.belief > 0.9, "car" in best.terms, best.words) == (
        True,
        True,
        ["engines", "jaguar"],
    )
    assert all(each.belief < 0.2 for each in others)


@pytest.mark.parametrize("text", ["", "  ", "the of", "zzqx", "\0\ud800", {"title": None}])
def test_a_text_with_no_known_word_raises_nothing(sample, text):
    assert sample.concepts(text) == sample.compounds(text) == []


def test_generated_texts_are_of_their_concept_and_follow_the_seed(sample):
    coffee = sample.concepts("coffee beans")[0].id
    made = sample.generate(coffee, count=30, seed=1)
    assert all(each.text and each.concepts[0] == coffee for each in made)
    assert sample.concepts(" ".join(each.text for each in made))[0].id == coffee
    assert made == sample.generate(coffee, count=30, seed=1) != sample.generate(coffee, 30, seed=2)
    with pytest.raises(phil.InputError, match="no concept 99"):
        sample.generate(99)


@pytest.mark.parametrize("documents", [texts(a="one"), texts(a="", b=""), texts(a="x y", b="x y")])
def test_a_tiny_collection_says_that_it_has_no_concepts(collection, documents):
    collection.index(documents)
    assert collection.learn()["concepts"] == 0
    uses = [collection.concepts, collection.generate, collection.cluster]
    for use in [*uses, lambda: collection.compare("x", "y"), lambda: collection.similar("a")]:
        with pytest.raises(phil.InputError, match="has no concepts"):
            use()
