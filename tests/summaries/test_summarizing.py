import random

import pytest

import phil
from phil.summaries import choosing

LEAD = "A strong earthquake struck northern Peru on Monday, killing forty people."
NEWS = [
    {"id": "a", "text": f"{LEAD} Markets were shut for a holiday. Rescue teams reached Piura."},
    {"id": "b", "text": "Forty people died when an earthquake struck Peru. The mayor owns a farm."},
    {"id": "c", "text": "Rescue teams dug all night after the strong earthquake. Bread ran short."},
]


def texts(documents, **options):
    return [sentence.text for sentence in phil.summarize(documents, **options)]


def random_sentences(count, seed=0):
    rng = random.Random(seed)
    words = ["".join(rng.choices("bdfgklmnprz", k=7)) for _ in range(500)]
    return [
        " ".join(rng.sample(words, rng.randint(3, 25))).capitalize() + "." for _ in range(count)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_whole_sentences_in_order_with_their_sources_within_the_budget(seed):
    rng, sentences = random.Random(seed), random_sentences(60, seed)
    words, count = rng.choice([None, rng.randint(10, 300)]), rng.choice([None, rng.randint(1, 9)])
    documents = [" ".join(sentences[at : at + 10]) for at in range(0, 60, 10)]
    summary = phil.summarize(documents, words=words, sentences=count)
    places = [sentences.index(each.text) for each in summary]
    assert places and places == sorted(set(places))
    assert [each.source for each in summary] == [str(at // 10) for at in places]
    left = (words or (10_000 if count else 100)) - len(summary.text.split())
    assert left >= 0 and len(summary) <= (count or 60)
    unused = [len(each.split()) for each in sentences if each not in summary.text]
    assert len(summary) == count or not any(4 <= length <= left for length in unused)


def test_what_the_documents_agree_on_comes_first():
    assert phil.summarize(NEWS, sentences=1).to_dict() == {
        "sentences": [{"text": LEAD, "source": "a"}]
    }


def test_a_second_subject_beats_more_of_the_first():
    lines = [f"The battery life is great {when}." for when in ("on long trips", "in cold weather")]
    lines += ["The battery life is great for daily work.", "Sadly battery life fades with age."]
    lines += [f"The screen is too dark {when}." for when in ("in full sun", "for old films")]
    lines += ["The screen is too dark to read maps."]
    summary = " ".join(texts(lines, sentences=2))
    assert "battery" in summary and "screen" in summary


def test_an_early_sentence_beats_a_late_one():
    pair = ["Farmers planted barley near rivers.", "Sailors painted ships near harbours."]
    assert texts(pair[0] + " Nothing else happened there today. " + pair[1], words=5) == pair[:1]
    late = ["Yes. " * 5 + pair[0], pair[1]]
    assert texts(late, sentences=1) == pair[1:]


def test_a_sentence_that_stands_alone_beats_one_that_leans_on_another():
    lines = ["He closed the harbour bridge to lorries.", "Police closed the harbour bridge today."]
    assert texts(lines, sentences=1) == lines[1:]


@pytest.mark.parametrize(
    "copy",
    [
        LEAD,
        LEAD.upper(),
        LEAD.replace(",", " -").replace(".", "!"),
        LEAD.replace("Monday", "Tuesday"),
        f"LIMA, March 3 (Wire) - {LEAD[:-1]}, two senior police officers told local radio.",
    ],
)
def test_no_repeats_even_with_room_for_them(copy):
    summary = texts([*NEWS, copy], words=1_000)
    assert len(summary) == 7
    assert sum("northern peru" in each.lower() for each in summary) == 1


def test_a_line_that_every_page_has_gains_nothing_by_it():
    footer = " Subscribe to the daily newsletter for more world news."
    assert "Subscribe" not in str(
        phil.summarize([each["text"] + footer for each in NEWS], words=25)
    )


def test_titles_headings_and_fields_are_not_quoted_beside_a_text():
    record = {"title": "Was Peru hit?", "text": f"Peru hit\n\n{LEAD}", "by": "Ann wrote this."}
    assert texts(record) == [LEAD]
    assert texts({"title": LEAD, "text": LEAD}) == [LEAD]
    assert texts({"title": "Peru hit", "text": ""}) == ["Peru hit"]
    assert texts({"body": LEAD}) == texts({"text": [LEAD]}) == [LEAD]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (LEAD, [LEAD]),
        ([LEAD] * 500, [LEAD]),
        ("Go. Stop now.", ["Go.", "Stop now."]),
        ("It is what it is. And so are we.", ["It is what it is.", "And so are we."]),
        (f"{LEAD[:-1]}.[12]\n\nSee also", [f"{LEAD[:-1]}.[12]"]),
    ],
)
def test_small_texts_come_back_whole(given, expected):
    assert texts(given, words=10**30, sentences=10**30) == expected


def test_stop_words_alone_can_be_chosen_among():
    assert texts("It is what it is. And so are we.", sentences=1) == ["It is what it is."]


@pytest.mark.parametrize("nothing", [[], "", [" \n"], "... !!!", [{"id": "a"}]])
def test_nothing_to_summarize(nothing, caplog):
    assert texts(nothing) == []
    assert "no sentences" in caplog.text


def test_a_sentence_is_never_cut_to_fit(caplog):
    assert texts(LEAD, words=10) == texts("on and " * 50_000) == []
    assert "at least 11 words" in caplog.text and "at least 100000 words" in caplog.text
    assert texts(LEAD, words=11) == [LEAD]


def test_a_chinese_character_is_a_word():
    text = "秘鲁北部发生强烈地震。强烈地震造成四十人死亡。市长有一个农场。救援队已到达秘鲁北部。"
    assert texts(text, words=12) == ["秘鲁北部发生强烈地震。"]


def test_the_shortlist_grows_with_the_budget_up_to_a_limit(monkeypatch, caplog):
    sentences = random_sentences(700)
    assert len(texts(sentences, sentences=300)) == 300
    assert not caplog.text
    monkeypatch.setattr(choosing, "MOST_SENTENCES", 400)
    assert len(texts(sentences, sentences=700)) == 400
    assert "best 400 sentences" in caplog.text


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        (LEAD, {"words": 0}, "words must be a whole number from 1 up"),
        (LEAD, {"sentences": -1}, "sentences must be"),
        (LEAD, {"words": 2.5}, "words must be"),
        (LEAD, {"language": "klingon"}, "unknown language"),
        (None, {}, "give a list"),
        ([LEAD, 7], {}, "text 2"),
    ],
)
def test_wrong_arguments(documents, options, message):
    with pytest.raises(phil.InputError, match=message):
        phil.summarize(documents, **options)


def test_only_fields_of_prose_are_quoted_and_each_by_itself():
    others = {"date": "2024-01-02", "author": "Ann Lee Jr.", "url": "https://a.example/b", "n": 4}
    records = [
        {"pros": "Boils water very fast", "cons": "The lid leaks. It gets hot", **others},
        {"pros": "Looks good on the counter", "mood": "happy", **others},
        others,
    ]
    assert texts(records) == [
        "Boils water very fast",
        "The lid leaks.",
        "It gets hot",
        "Looks good on the counter",
    ]
