import textwrap

import pytest

from phil.summaries.pieces import pieces_of

STORY = [
    "Mr. Smith met U.S. Treasury officials in St. Louis on Monday, and they agreed on a loan.",
    "Acme Inc. will borrow $3.5 million from the First National Bank of Ohio before March 31.",
    '"We are pleased," he said.',
    "Shares in General Electric, Boeing and Ford Motor rose by 2.5 percent on the news.",
]


def sentences_of(text, language="english"):
    return [piece.text for piece in pieces_of(text, language)]


def quotable(text):
    return [piece.text for piece in pieces_of(text, "english") if piece.is_sentence]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_wrapping_at_any_width_changes_nothing(line_end):
    for width in range(36, 130):
        text = line_end.join(textwrap.wrap(" ".join(STORY), width))
        assert sentences_of(text, "english") == STORY, text


def test_paragraphs_marked_by_indent_with_a_short_first_line():
    text = (
        "Standard Oil Co and BP North America\n"
        "Inc said they plan to form a venture to manage the money market\n"
        "borrowing of Standard Oil and of Acme Inc.\n"
        "    Terms were not given.\n Reuter"
    )
    first, *others = sentences_of(text, "english")
    assert first == " ".join(text.split("\n")[:3])
    assert others == ["Terms were not given.", "Reuter"]


@pytest.mark.parametrize(
    "lines",
    [
        [", and is accurate .", "the map is good, roads etc .", "Value", "but " * 60 + "no !"] * 4,
        ["so good", "it broke in a week and nobody at the shop would help", "meh", "ok."] * 4,
        ["the battery lasts for a whole week", "the screen is much too dark to read", "i love it"],
        ["Floods close the valley road", *STORY],
        ["FLOODS CLOSE THE VALLEY ROAD AFTER A WEEK OF HEAVY RAIN", "Nobody was hurt."],
    ],
)
def test_a_sentence_or_heading_a_line(lines):
    assert sentences_of("\n".join(lines), "english") == lines


def test_a_long_headline_right_above_wrapped_text():
    headline = "Acme borrows millions from a bank in Ohio, lifting shares"
    text = "\n".join([headline, *textwrap.wrap(" ".join(STORY), 70)])
    assert sentences_of(text, "english") == [headline, *STORY]


def test_one_overlong_line_does_not_hide_the_wrapping():
    lines = [" ".join(STORY), *textwrap.wrap(" ".join(STORY * 4), 60)]
    assert sentences_of("\n".join(lines), "english") == STORY * 5


def test_markdown():
    text = """# Install the tool on a machine of your own
It needs Python,
and little else.

```sh
pip install tool. Then wait.

tool run
```
| Name | Use |
|---|---|
- The first item is so long that it has to be wrapped on to
  Another line
- A second item
1. Open the lid.
> A quoted remark that
> goes on.
"""
    assert sentences_of(text, "english") == [
        "Install the tool on a machine of your own",
        "It needs Python, and little else.",
        "The first item is so long that it has to be wrapped on to Another line",
        "A second item",
        "Open the lid.",
        "A quoted remark that goes on.",
    ]


@pytest.mark.parametrize(
    ("language", "gap", "sentences"),
    [
        ("german", " ", ["Am 3. Oktober kam Dr. Müller z.B. nach Köln.", "Es regnete."]),
        ("chinese", "", ["今天天气很好。", "我们去公园吧！", "好吗？"]),
        ("english", "", ["今天天气很好。", "我们去公园吧！"]),
        ("none", " ", STORY),
    ],
)
def test_languages_in_short_and_very_long_paragraphs(language, gap, sentences):
    for times in (1, 1_000):
        assert sentences_of(gap.join(sentences * times), language) == sentences * times


def test_a_very_long_sentence_stays_whole():
    sentences = ["It began.", "Then " + "on and " * 5_000 + "on.", "It ended."]
    assert sentences_of(" ".join(sentences), "english") == sentences


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("english", ["The fire began at 3 a.m. Tuesday in a shed.", "It is out."]),
        ("english", ["He said the U.S. Is willing to drop the tax.", "Japan is not."]),
        ("english", ["Ohio pays $3 million, approx. half of it.", "It has approx. 500 staff."]),
        ("english", ["It weighs 2.5 lbs. and is wide.", "iPhones weigh less."]),
        ("english", ["it weighs 2.5 lbs. and is wide.", "the lid leaks.", "very sad"]),
        ("english", ["The mayor spoke on Monday.", '"We will rebuild.', "It will take years."]),
        ("english", ['It has a 55" screen.', "The sound is poor.", 'My 40" set was better.']),
        ("english", ['Mine is 55".', 'Hers is 40".', "Both work."]),
        ("english", ["It broke :( after a day.", "They sent another.", "It works :) so far."]),
        ("english", ['"We are ready. We start in May," he said.', "Few agree."]),
        ("german", ["Der 1. FC Köln gewann.", "Sie ist aus dem 19. Jahrhundert.", "Es war 2023."]),
        ("french", ["M. Macron a parlé.", "« Non. Jamais », a dit M. Dupont.", "C'est fini."]),
    ],
)
def test_no_fragments_and_no_needless_joins(language, sentences):
    assert sentences_of(" ".join(sentences), language) == sentences


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "()", ("« ", " »")])
@pytest.mark.parametrize("times", [5, 50])
def test_a_long_quotation_is_split(marks, times):
    said = "We'll build the bridge again next year."
    sentences = ["She spoke.", marks[0] + said, *[said] * times, said + marks[1], "Few agree."]
    assert sentences_of(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "reviews",
    [
        [
            "The battery lasts all day and charges in about an hour or so",
            "Battery life is excellent, easily two days with light use.",
            "the screen is too dim outdoors and scratches very easily too",
            "Screen is hard to read in the sun but the battery is great.",
            "Delivery was quick and the packaging was neat and recyclable",
            "Speakers crackle at high volume, which is a real shame.",
        ],
        ["Great battery life.", "Lasts all day", "Screen too dim.", "It is dim.", "It crackles"],
    ],
)
def test_reviews_a_line_with_and_without_stops(reviews):
    assert quotable("\n".join(reviews)) == reviews


def test_the_last_sentence_of_a_paragraph_needs_no_stop():
    assert quotable("It died after only a week. Never again")[-1] == "Never again"


@pytest.mark.parametrize(
    "other",
    [
        "By Jane Smith, Staff Writer\nPublished Jan. 5, 2024 at 3:15 p.m.",
        "Photo: J. Doe/Reuters.",
        "What happens next?",
        "## The editor is new.",
        "    first(x). second(y).",
        "~~~\nRun it. Then wait.\n~~~",
        "[ref]: https://example.com/docs.",
        "![A picture of the editor.](shot.png)",
        "<!-- Remove this note.\n\nAnd this one. -->",
    ],
)
def test_what_is_not_prose_is_not_quoted(other):
    assert quotable(f"{STORY[0]}\n\n{other}\n\n{STORY[3]}") == [STORY[0], STORY[3]]


@pytest.mark.parametrize("prose", ["By Monday, Acme had left.", "    It was indented."])
def test_prose_that_only_looks_otherwise(prose):
    assert quotable(f"{STORY[0]}\n\n{prose}\n\n{STORY[3]}") == [STORY[0], prose.strip(), STORY[3]]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Traffic was light\nall day, police said.", "Traffic was light all day, police said."),
        ("It is a well-\nknown road.", "It is a well-known road."),
        ("It has short-\nand long-term uses.", "It has short- and long-term uses."),
        ("气象台预计，\n降雨将持续到周五。", "气象台预计，降雨将持续到周五。"),
        ("台风于周二凌晨登陆，带来强降\n雨。", "台风于周二凌晨登陆，带来强降雨。"),
    ],
)
def test_a_break_in_mid_sentence(text, sentence):
    assert quotable(text) == [sentence]
