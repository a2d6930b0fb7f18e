"""What `spell` corrects, and what it leaves alone."""

import random

import pytest

import phil
from samples import on_subjects, sample_documents, subject_text, texts

WORDS = """
    The jaguar occurred to an independent architect who was running a necessary experiment.
    We receive a six-cylinder engine, a well-known computer and a red wire in the kitchen.
    Coat costs, tolerance, walking and talked. An elegant café in Zürich. Einstein doesn't."""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with phil.open(tmp_path_factory.mktemp("small") / "phil.db") as collection:
        collection.index(texts(words=WORDS, jaguer="", **{"wire-kichen": "", "my enginee": ""}))
        yield collection


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("jagaur", "jaguar"),
        ("neccesary", "necessary"),
        ("arkitect", "architect"),
        ("kitchrn", "kitchen"),
        ("xomputer", "computer"),
        ("omputer", "computer"),
        ("teh", "the"),
        ("occured", "occurred"),
        ("independant", "independent"),
        ("redwire", "red wire"),
        ("the comp uter", "the computer"),
        ("doesnt doens", "doesn't doesn't"),
        ("zurihc", "zürich"),
        (
            '  "Jagaur",\tRECIEVE (well-knwon)  jagaur\'s!',
            '  "Jaguar",\tRECEIVE (well-known)  jaguar\'s!',
        ),
        ("the Einstien experiment", "the Einstein experiment"),
    ],
)
def test_mistakes_are_mended(small, wrong, right):
    assert small.spell(wrong) == right


@pytest.mark.parametrize(
    "text",
    [
        *("", " \n", "???", "\ud800 \0", "qzxvkwj", "elephant", "x" * 5_000),
        *("jaguars", "runs", "walked", "coats", "cost", "tolerant", "whether", "cafe zurich"),
        *(
            "rd",
            "rde",
            "jaguar²",
            "wire \xad\xad\xad",
            "WIER",
            "jagAur",
            "sixcylinder",
            "mustn't",
            "we met Jaguor",
        ),
        *(
            "jagaur2",
            "JAGAUR-40/B",
            "jagaur_x",
            "me@jagaur.org",
            "https://x.org/jagaur",
            "jagaur.com",
        ),
        *("jaguer", "see (jaguer)", "see wire-kichen.", "my enginee"),  # ids
        *("大阪城公園", "さくらんぼ", "ภาษาไทย"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_what_is_left_alone(small, text):
    assert small.spell(text) == text
    assert small.search(text).suggestion is None


@pytest.mark.parametrize(
    ("language", "text", "wrong", "right"),
    [
        ("german", "Die Häuser an der Straße", "Häusre Strase", "Häuser Straße"),
        ("german", "Häuser", "Hauser Häusern", "Hauser Häusern"),
        ("french", "Les élèves créées", "ELEVSE", "ÉLÈVES"),
        ("russian", "Молоко и книга", "Малоко, книги", "Молоко, книги"),
        ("greek", "θάλασσα", "θάλασα", "θάλασσα"),
        ("hindi", "विद्यालय", "विदयालय", "विद्यालय"),
    ],
)
def test_other_languages(collection, language, text, wrong, right):
    collection.index(texts(a=text), language=language)
    assert collection.spell(wrong) == right


def test_made_up_joined_forms_are_not_suggested(collection):
    collection.index(texts(a="six-cylinder mother-in-law café-concert", b="e-mail email"))
    wrong = ["sixcylindre", "motherinlwa", "inlaww", "sixcyl inder", "cafeconcetr"]
    assert collection.spell_many([*wrong, "emial"]) == [*wrong, "email"]


def test_words_come_and_go_with_their_documents(collection):
    filler = on_subjects([40])
    collection.index(
        [*filler, *texts(a="zeppelin walrus", b="walrus running", c="runnings")], False
    )
    assert collection.spell("zepelin narwal") == "zeppelin narwal"
    collection.index(texts(new="narwhal"), False)
    collection.delete(["a", "c"])
    assert collection.spell("zepelin narwal walruss") == "zepelin narwhal walrus"
    assert collection.spell("runnnings") == "running"  # though the deleted word's stem is left
    collection.index(texts(b="walruses"), False)
    assert collection.spell("runnnings wlarus") == "runnnings walruses"
    collection.delete([each["id"] for each in collection.export()])
    assert collection.spell("narwal") == "narwal"


def test_segments_make_no_difference(tmp_path):
    documents, rng = sample_documents(), random.Random(0)
    words = rng.sample(" ".join(each["text"] for each in documents).split(), 600)
    typos = [word[: len(word) // 2] + word[len(word) // 2 + 1 :] for word in words]
    with phil.open(tmp_path / "one.db") as one, phil.open(tmp_path / "many.db") as many:
        one.index(documents[20:], learn=False)
        for start, stop in ((60, 340), (10, 60), (0, 10)):
            many.index(documents[start:stop], learn=False)
        many.delete([each["id"] for each in documents[10:20]])
        one.index(documents[:10], learn=False)
        assert many.info()["segments"] > one.info()["segments"]
        assert many.spell_many(typos) == list(map(one.spell, typos)) != typos


def test_the_concepts_of_the_other_words_choose_between_guesses(collection):
    rng = random.Random(1)
    brakes, braces = on_subjects([40], prefix="brake "), on_subjects([0, 40], prefix="brace ")
    collection.index(brakes + braces + on_subjects([0, 0, 60, 60]))
    for subject, word in enumerate(["brake", "brace"]):
        context = subject_text(rng, subject, 3)
        assert collection.spell(f"{context} brawe") == f"{context} {word}"


def test_a_very_long_text(small):
    assert small.spell("jagaur " * 14_000).startswith("jaguar " * 1_000)
    for text in ("a" * 100_000, "jagaur-" * 14_000, "é." * 50_000):
        assert len(small.spell(text)) == len(text)


def test_wrong_arguments(small):
    with pytest.raises(phil.InputError, match="must be a string"):
        small.spell(None)
    with pytest.raises(phil.InputError, match="give a list"):
        small.spell_many("jagaur")
