"""Texts to learn from, which need no ids."""

import pytest

from phil import read_texts
from phil.documents import title_and_text

FILES = {
    "log.txt": "red shoes\n\nblue hat\n",
    "queries.log": "red shoes\r\nblue hat",
    "log.jsonl": '{"query": "red shoes", "user": "u1"}\n{"id": 2, "Text": "blue hat"}\n',
    "log.json": '{"rows": [{"query": "red shoes"}, {"query": "blue hat"}]}',
    "log.csv": "Searches in May\nTime;Query;Clicks\n9:00;red shoes;3\n9:01;blue hat;0\n",
    "terms.csv": "Date,Search term,Country\n1 May,red shoes,Peru\n2 May,blue hat,Chad\n",
    "list.json": '["red shoes", "blue hat"]',
    "words.csv": "phrase\nred shoes\nblue hat\n",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_gives_its_queries_however_it_was_saved(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FILES[name].encode(encoding))
    texts = ["".join(title_and_text(each)).strip() for each in read_texts(tmp_path / name)]
    assert texts == ["red shoes", "blue hat"]


def test_a_folder_gives_its_documents(tmp_path):
    (tmp_path / "a.md").write_text("# Hats\nblue hat\nred hat")
    assert [title_and_text(each)[0] for each in read_texts([tmp_path])] == ["Hats"]


def test_a_log_with_no_known_column_says_that_all_are_read(tmp_path, caplog):
    (tmp_path / "log.csv").write_text("when,typed\nMay,red shoes\nJune,blue hat\n")
    assert len(list(read_texts(tmp_path / "log.csv"))) == 2
    assert ['"when", "typed"' in each.getMessage() for each in caplog.records] == [True]
