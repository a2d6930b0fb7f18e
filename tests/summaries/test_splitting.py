import textwrap

import pytest

from phil.summaries.splitting import sentences_of

STORY = [
    "Mr. Smith met U.S. Treasury officials in St. Louis on Monday, and they agreed on a loan.",
    "Acme Inc. will borrow $3.5 million from the First National Bank of Ohio before March 31.",
    '"We are pleased," he said.',
    "Shares in General Electric, Boeing and Ford Motor rose by 2.5 percent on the news.",
]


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
