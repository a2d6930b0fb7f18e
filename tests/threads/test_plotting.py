import sys
from xml.etree import ElementTree

import pytest

import phil.threads
from phil.errors import InputError, PhilError
from phil.threads.finding import Thread
from phil.threads.plotting import draw

TITLES = ["$5 up, $\\frac{ down", "<b> & \x00\x1b bell", "\U00013000 地震"]
THREAD = Thread("$a$, b", ["1", "2", "3"], ["2021-03", "2021-03", "2021-03"], TITLES)


def test_titles_stay_text(tmp_path, caplog):
    draw([THREAD], tmp_path / "a.svg")
    texts = {each.text for each in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")}
    assert texts >= {"1. $a$, b", TITLES[0], "<b> & bell", TITLES[2]}
    assert not caplog.records


def test_missing_characters_get_one_warning(tmp_path, caplog):
    draw([THREAD], tmp_path / "a.PNG")
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")
    assert ["no font" in each.message for each in caplog.records] == [True]


@pytest.mark.parametrize("dates", [["0001", "2021", "9999"], ["2021-03-01T10:00:00"] * 3])
def test_any_dates_give_the_same_file_each_time(tmp_path, dates):
    for name in ("a.svg", "b.svg"):
        draw([Thread("a", THREAD.documents, dates, TITLES)], tmp_path / name)
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_no_threads(tmp_path):
    draw([], tmp_path / "a.svg")
    assert "No threads" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.txt", ".png"), ("a", ".png"), ("none/a.png", "no folder"), ("folder.png", "name a file")],
)
def test_a_wrong_file_is_refused_before_dates_are_read(sample, tmp_path, name, message):
    (tmp_path / "folder.png").mkdir()
    with pytest.raises(InputError, match=message):
        sample.threads("no such field", plot=tmp_path / name)


def test_without_matplotlib(sample, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "phil.threads.plotting")
    monkeypatch.delattr(phil.threads, "plotting")
    with pytest.raises(PhilError, match="extra `plots`"):
        sample.threads("no such field", plot=tmp_path / "a.png")
