"""The command, run as a person runs it."""

import json
import os
import pty
import signal
import subprocess

import pytest

from pdfs import pdf_of
from running import PHIL, values
from samples import SAMPLE, sample_documents


def test_the_demo_shows_three_meanings_and_leaves_nothing(phil, tmp_path):
    shown = phil("demo", PHIL_DB=str(tmp_path / "mine.db")).stdout
    assert "$ phil index" in shown
    assert "$ phil search jaguar" in shown
    assert "25 documents match, with 3 meanings" in shown
    assert "Ad  See a wild jaguar" in shown
    assert not list(tmp_path.iterdir())


def test_a_collection_from_start_to_end(phil):
    added = phil("index", "-", "--json", stdin=SAMPLE.read_text(encoding="utf-8"))
    assert (values(added), added.stderr) == ([{"added": 340, "replaced": 0, "unchanged": 0}], "")
    (answer,) = values(phil("search", "jaguar", "-k", 3, "--json"))
    assert list(answer) == ["id", "query", "total", "suggestion", "corrected", "meanings", "hits"]
    assert list(answer["meanings"][0]) == ["id", "label", "likelihood"]
    keys = ["id", "score", "title", "snippet", "path", "page", "meaning", "fields"]
    assert list(answer["hits"][2]) == keys
    first, *others = sample_documents()
    assert values(phil("get", first["id"], "--json")) == [first]
    assert "no document has the id 'nil'" in phil("delete", first["id"], "nil", status=1).stderr
    assert values(phil("export")) == others
    assert values(phil("learn", "--concepts", 9, "--json"))[0]["concepts"] == 9
    assert "documents   339" in phil("info").stdout


def test_a_sampled_page_depends_on_its_seed_and_not_on_the_threads(phil, sample_path):
    def page(seed, threads):
        limits = {"PHIL_THREADS": threads, "OPENBLAS_NUM_THREADS": threads}
        arguments = "search", "jaguar", "--sample", "--seed", seed, "--db", sample_path, "--json"
        return values(phil(*arguments, **limits))[0]["hits"]

    assert page(1, "1") == page(1, "2") != page(2, "2")


def test_batches_reranking_and_explanations(phil, sample_path):
    batch = phil(
        "search",
        "--queries",
        "-",
        "--json",
        stdin='crane\n{"id": "q", "text": "bat"}\n',
        PHIL_DB=str(sample_path),
    )
    assert [(each["id"], len(each["meanings"])) for each in values(batch)] == [("1", 2), ("q", 2)]
    request = json.dumps({"id": "r", "query": "jaguar", "candidates": sample_documents()[:40]})
    (answer,) = values(phil("rerank", "--queries", "-", "-k", 4, "--json", stdin=request))
    assert (answer["id"], len(answer["hits"])) == ("r", 4)
    explained = phil("search", "river", "bank", "--explain", "--db", sample_path).stdout
    assert "keyword +" in explained
    assert "concepts: " in explained


def test_threads_do_not_change_the_output(phil):
    outputs = set()
    for threads in "13":
        phil("index", SAMPLE, "--db", threads, PHIL_THREADS=threads)
        outputs.add(
            phil("search", "mercury", "--json", "--db", threads, PHIL_THREADS=threads).stdout
        )
    assert len(outputs) == 1


def test_a_bad_record_is_named_and_nothing_goes_in(phil, tmp_path):
    phil("index", "-", stdin='{"id": "a", "text": "kept"}')
    (tmp_path / "bad.jsonl").write_text('{"id": "b", "text": "fine"}\n{"id": "c", \n')
    error = phil("index", "bad.jsonl", status=1).stderr
    assert "bad.jsonl" in error
    assert "line 2" in error
    assert values(phil("export")) == [{"id": "a", "text": "kept"}]


def test_an_unreadable_file_in_a_folder_is_skipped(phil, tmp_path):
    (tmp_path / "notes").mkdir()
    for name, content in {
        "a.md": b"# Tea",
        ".hidden.md": b"# Secret",
        "b.txt.gz": b"\x1f\x8bbroken",
    }.items():
        (tmp_path / "notes" / name).write_bytes(content)
    done = phil("index", "notes", "--json", status=1)
    assert values(done)[0]["added"] == 1
    assert "b.txt.gz" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["search", "tea"], 1, "there is no store at phil.db"),
        (["index", "nowhere.csv"], 1, "nowhere.csv"),
        (["index", SAMPLE, "--db", "no/such.db"], 1, "its folder does not exist"),
        (["search"], 2, "either a QUERY or --queries"),
        (["search", "tea", "--diversity", "nan"], 2, "not from 0 to 1"),
        (["search", "tea", "--mode", "psychic"], 2, "hybrid"),
    ],
)
def test_mistakes_get_one_message_and_make_no_store(phil, tmp_path, arguments, status, message):
    done = phil(*arguments, status=status)
    assert message in done.stderr
    assert (done.stdout, list(tmp_path.iterdir())) == ("", [])


def test_text_stays_text_in_a_terminal(phil):
    nasty = "[bold]tea[/nope] \x1b[2J\x9b1m\u202e :smile: é"
    phil("index", "-", stdin=json.dumps({"id": nasty, "title": nasty, "text": nasty, nasty: nasty}))
    for shown in (phil("search", nasty, "--explain").stdout, phil("get", nasty).stdout):
        assert "[bold]tea[/nope]" in shown
        assert ":smile:" in shown
        assert not set(shown) & set("\x1b\x9b\u202e")
    assert "tea" in phil("search", "tea", PYTHONIOENCODING="ascii").stdout


def test_progress_is_shown_on_a_terminal(tmp_path):
    ours, theirs = pty.openpty()
    command = [PHIL, "index", SAMPLE, "--db", tmp_path / "phil.db"]
    with (
        subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}),
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        while b"Finding concepts" not in shown:
            shown += screen.read(4096)
    assert b"Learning concepts" in shown


def test_help_imports_nothing_heavy(phil):
    imported = phil("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "typer" in imported
    assert not any(name in imported for name in ("numpy", "numba", "sqlalchemy", "faiss"))


def test_a_file_is_named_as_it_was_indexed(phil, tmp_path):
    (tmp_path / "tea.md").write_text("# Tea")
    phil("index", "tea.md")
    (tmp_path / "tea.md").unlink()
    assert values(phil("get", "tea.md", "--json"))[0]["title"] == "Tea"
    assert values(phil("delete", "tea.md", "--json")) == [{"deleted": 1}]


def test_an_interrupted_write_says_so_and_stores_nothing(phil, tmp_path):
    phil("index", "-", stdin='{"id": "kept"}')
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([PHIL, "index", "-", "--db", tmp_path / "phil.db"], **pipes) as writer:
        for number in range(600):  # far more than a pipe holds, so the write is under way
            print(json.dumps({"id": number, "text": "word " * 1000}), file=writer.stdin, flush=True)
        writer.send_signal(signal.SIGINT)
        assert writer.communicate()[1].startswith("stopped;")
    assert writer.returncode != 0
    assert values(phil("export")) == [{"id": "kept"}]


def test_spelling(phil, sample_path):
    def run(*arguments, **options):
        return phil(*arguments, "--db", sample_path, **options)

    assert run("spell", "Jagaur", "engnie!").stdout == "Jaguar engine!\n"
    assert values(run("spell", "--queries", "-", "--json", stdin="jagaur\nengine\n")) == [
        {"id": "1", "query": "jagaur", "corrected": "jaguar"},
        {"id": "2", "query": "engine", "corrected": "engine"},
    ]
    shown = run("search", "--queries", "-", stdin="jagaur\njagaur engine\n").stdout
    assert "Showing results for jaguar  25 documents match" in shown
    assert "Did you mean jaguar engine?" in shown
    assert "Did you mean jaguar?" in run("search", "jagaur", "--no-correct").stdout
    assert "give either a TEXT" in run("spell", status=2).stderr


def test_the_uses_of_concepts(phil, sample_path, tmp_path):
    def run(*arguments, **options):
        return phil(*arguments, "--db", sample_path, **options)

    concepts = values(run("concepts", "--json"))
    assert list(concepts[0]) == ["id", "label", "terms", "parents", "belief", "words"]
    assert len(run("concepts").stdout.splitlines()) == len(concepts)
    assert "← engine" in run("concepts", "an", "engine").stdout
    assert "raises no concept" in run("concepts", "zzqx").stderr
    assert "Wrote" in run("concepts", "--graphviz", "c.dot", "--html", "c.html").stdout
    assert sorted(file.name for file in tmp_path.iterdir()) == ["c.dot", "c.html"]
    assert "cannot use no/c.dot" in run("concepts", "--graphviz", "no/c.dot", status=1).stderr
    assert run("compounds", "our solar system").stdout == "solar system\n"
    assert len(values(run("generate", "--concept", 1, "-n", 3, "--json"))) == 3
    (comparison,) = values(run("compare", "espresso", "coffee-01", "--json"))
    assert (comparison["distance"] < 0.5, list(comparison["shared"][0])) == (
        True,
        ["id", "label", "share"],
    )
    assert list(values(run("similar", "cats-02", "-k", 1, "--json"))[0]) == [
        "id",
        "title",
        "distance",
    ]
    assert "coffee-" in run("similar", "--text", "espresso").stdout
    clusters = values(run("cluster", "-k", 4, "--json"))
    assert [list(each) for each in clusters] == [["id", "label", "size", "documents"]] * 4


def test_learning_from_a_log(phil, tmp_path):
    phil("index", SAMPLE)
    (tmp_path / "log.txt").write_text("cortado espresso\ncortado coffee beans\n" * 10)
    assert values(phil("learn", "--from", "log.txt", "--json"))[0]["documents"] == 340
    assert "coffee" in phil("similar", "--text", "cortado").stdout
    assert "none.txt" in phil("learn", "--from", "none.txt", status=1).stderr


def test_a_synced_folder_shows_paths_and_pages(phil, tmp_path):
    (folder := tmp_path / "shelf").mkdir()
    (folder / "a.pdf").write_bytes(pdf_of(["apples", "pears"]))
    (folder / "b.txt").write_text("plums")
    phil("index", "shelf")
    (folder / "b.txt").unlink()
    assert "1 unchanged, 1 removed." in phil("index", "shelf", "--sync").stdout
    assert "shelf/a.pdf,page2" in "".join(phil("search", "pears").stdout.split())
    phil("index", "-", "--sync", stdin="", status=2)
