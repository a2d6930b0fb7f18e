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
