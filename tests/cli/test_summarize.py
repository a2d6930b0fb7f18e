import pytest

from running import values

FIRST, SECOND = "Floods closed the valley road on Monday.", "Müller's café was spared by the water."


def test_files_need_no_store_and_make_none(phil, tmp_path):
    (tmp_path / "a.txt").write_bytes(f"Flood news\r\n{FIRST}\r\n".encode("utf-16"))
    (tmp_path / "b.html").write_text(f"<h1>Spared</h1><p>{SECOND}<p>{FIRST}", "utf-8")
    (tmp_path / "empty.txt").touch()
    [summary] = values(phil("summarize", ".", "--json"))
    assert summary == {
        "sentences": [
            {"text": FIRST, "source": str(tmp_path / "a.txt")},
            {"text": SECOND, "source": str(tmp_path / "b.html")},
        ]
    }
    assert len(list(tmp_path.iterdir())) == 3


def test_a_table_on_standard_input_is_shown_as_text_with_its_sources(phil):
    table = f"key,story\nk1,{FIRST} The [bold]bridge\x1b[2J held.\nk2,{SECOND}\n"
    done = phil("summarize", "-", "--id-field", "key", "--text-field", "story", stdin=table)
    shown = f"{FIRST} [1]\nThe [bold]bridge\ufffd[2J held. [1]\n{SECOND} [2]\n\n[1] k1\n[2] k2\n"
    assert done.stdout == shown


def test_a_query_gives_what_the_library_does(phil, sample, sample_path):
    done = phil(
        "summarize", "--query", "jaguar", "-k", 5, "--words", 40, "--db", sample_path, "--json"
    )
    assert values(done) == [sample.summarize("jaguar", 5, words=40).to_dict()]


def test_a_budget_that_nothing_fits_is_explained(phil):
    done = phil("summarize", "-", "--words", 3, "--json", stdin=FIRST)
    assert values(done) == [{"sentences": []}]
    assert "at least 7 words" in done.stderr


def test_an_unreadable_file_in_a_folder_is_named_and_the_rest_are_used(phil, tmp_path):
    (tmp_path / "a.txt").write_text(FIRST)
    (tmp_path / "b.json").write_text("{")
    done = phil("summarize", ".", status=1)
    assert FIRST in done.stdout and "skipped b.json" in done.stderr


@pytest.mark.parametrize("arguments", [[], ["a.txt", "--query", "x"], ["a.txt", "--words", 0]])
def test_wrong_usage(phil, arguments):
    phil("summarize", *arguments, status=2)


@pytest.mark.parametrize("options", [[], ["--text-field", "review"]])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"review,rating\n{FIRST},1\n{SECOND},5\n"),
        ("a.jsonl", f'{{"review": "{FIRST}", "by": "Ann Lee"}}\n{{"review": "{SECOND}"}}\n'),
    ],
)
def test_a_record_with_no_id_is_known_by_file_and_row(phil, tmp_path, name, content, options):
    (tmp_path / name).write_text(content, "utf-8")
    done = phil("summarize", name, *options)
    assert done.stdout == f"{FIRST} [1]\n{SECOND} [2]\n\n[1] {name}, row 1\n[2] {name}, row 2\n"
    assert "--id-field" in phil("index", name, *options, status=1).stderr


def test_files_may_number_their_records_alike(phil, tmp_path):
    (tmp_path / "a.csv").write_text(f"id,text\n1,{FIRST}\n")
    (tmp_path / "b.csv").write_text(f"id,text\n1,{SECOND}\n", "utf-8")
    assert phil("summarize", "a.csv", "b.csv").stdout.endswith("[1] 1\n[2] b.csv, id 1\n")


def test_a_web_page_gives_only_its_prose(phil, tmp_path):
    (tmp_path / "a.html").write_text(
        "<nav>Go to the home page.</nav><h2>The road is shut.</h2><li>Lorries are banned</li>"
        "<p>traffic is slow.<p>Rain was light<br>in the morning.<footer>All rights reserved."
    )
    shown = "traffic is slow. [1]\nRain was light in the morning. [1]\n\n"
    assert phil("summarize", "a.html").stdout.startswith(shown)
