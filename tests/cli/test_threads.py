import json

import pytest

import phil as library
from stories import stories


@pytest.fixture(autouse=True)
def _store(tmp_path):
    documents = [
        each | {"title": f"\x1b[31m{each['title']}", "date": f"{int(each['id'][-1]) + 1}/4/2021"}
        for each in stories(3, 3)
    ]
    with library.open(tmp_path / "phil.db") as collection:
        collection.index(documents)


def test_json_and_a_plot(phil, tmp_path):
    options = "--length", 3, "--date-order", "DMY", "--plot", "a.pdf", "--json"
    done = phil("threads", "--date-field", "date", *options)
    threads = sorted(json.loads(line)["documents"] for line in done.stdout.splitlines())
    assert threads == [["0-00", "0-01", "0-02"], ["1-00", "1-01", "1-02"]]
    assert done.stderr.startswith("warning: found only 2 of 10 threads")
    assert done.stderr.count("\n") == 1
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_timelines(phil):
    options = "-k", 1, "--length", 3, "--date-order", "mdy"
    heading, *lines = phil("threads", "--date-field", "date", *options).stdout.splitlines()
    assert heading.startswith("1. ")
    assert [line.split()[1] for line in lines] == ["2021-01-04", "2021-02-04", "2021-03-04"]
    assert lines[2].endswith("-02]")
    assert "\x1b" not in "".join(lines)


def test_errors(phil):
    assert "--date-order dmy" in phil("threads", "--date-field", "date", status=1).stderr
    assert "--date-field" in phil("threads", status=2).stderr
