import pytest


def test_a_text_file_has_its_resolved_path_as_id(write, records, monkeypatch):
    path = write("folder/notes.txt.gz", "One\r\ntwo\n")
    monkeypatch.chdir(path.parent)
    assert records("../folder/notes.txt.gz") == [
        {"id": str(path.resolve()), "title": "notes.txt", "text": "One\ntwo"}
    ]


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ('---\ndate: 1\ntitle: "A: b"\n---\n# Other', "A: b"),
        ("+++\ntitle = 'Toml'\n+++\n", "Toml"),
        ("---\n# comment\ndate: 1\n---\n## Heading ##\n", "Heading"),
        ("```sh\n# comment\n```\n# C#\n", "C#"),
        ("Underlined\n===\ntext", "Underlined"),
        ("#hashtag only", "a.md"),
    ],
)
def test_markdown_titles(read, content, title):
    assert read("a.md", content)[0]["title"] == title


def test_front_matter_is_kept_apart_from_the_text(read):
    [record] = read("a.md", "---\ntitle: T\ntags: [cat]\n---\nBody\n")
    assert (record["text"], record["front_matter"]) == ("Body", "tags: [cat]")


def test_html_gives_visible_text(read):
    [record] = read(
        "a.HTML",
        """<title> Cats &amp;
        cars </title><style>p {}</style><h1>Jag<b>uar</b></h1><p>one
        two<br>three<script>code()</script><!-- note --></p><p hidden>secret</p>
        <table><tr><td>a</td><td>b</td></table><i style="display: none">x</i>end""",
    )
    assert record["title"] == "Cats & cars"
    assert record["text"] == "Jaguar\none two\nthree\na\nb\nend"


@pytest.mark.parametrize(
    ("content", "title"),
    [("<svg><title>Icon</title></svg><h1>Head</h1>", "Head"), ("<p>text", "a.htm")],
)
def test_html_without_a_title(read, content, title):
    assert read("a.htm", content)[0]["title"] == title


def test_deeply_nested_html(read):
    assert read("a.html", "<span>" * 3000 + "deep")[0]["text"] == "deep"
