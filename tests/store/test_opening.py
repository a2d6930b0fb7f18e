import sqlite3
import threading
from contextlib import closing

import pytest
from alembic.config import Config
from alembic.script import ScriptDirectory

import phil
from phil_migrations import HEAD
from samples import texts

READS = [
    lambda collection: collection.search("a"),
    lambda collection: collection.get("a"),
    lambda collection: collection.delete("a"),
    lambda collection: collection.info(),
    lambda collection: collection.learn(),
    lambda collection: list(collection.export()),
]


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


@pytest.mark.parametrize("read", READS)
def test_only_indexing_makes_a_store(store, tmp_path, read):
    with phil.open(store) as collection, pytest.raises(phil.StoreError, match="there is no store"):
        read(collection)
    assert not list(tmp_path.iterdir())


def test_input_that_is_wrong_from_the_start_makes_no_store(collection, tmp_path):
    with pytest.raises(phil.InputError):
        collection.index([{"id": "a"}, {}])
    assert not list(tmp_path.iterdir())


def test_a_mistyped_collection_lists_the_real_ones(store):
    with phil.open(store, "books") as books, phil.open(store, "boks") as mistyped:
        books.index([])
        assert books.search("anything").hits == []
        with pytest.raises(phil.StoreError, match=r"no collection 'boks' \(it has 'books'\)"):
            mistyped.search("a")


@pytest.mark.parametrize("kind", ["not a database", "another program", "newer Phil"])
def test_what_is_not_ours_is_refused_and_left_alone(tmp_path, kind):
    path = tmp_path / "other.db"
    if kind == "not a database":
        path.write_text("Dear diary, " * 100)
    elif kind == "another program":
        run_sql(path, "CREATE TABLE orders (id)")
    else:
        with phil.open(path) as collection:
            collection.index([])
        run_sql(path, "UPDATE phil_version SET version_num = '9999'")
    before = path.read_bytes()
    with phil.open(path) as collection, pytest.raises(phil.StoreError, match=kind):
        collection.index(texts(a="b"))
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["a b?c#d%20.db", "索引.db"])
def test_any_file_name_will_do(tmp_path, name):
    with phil.open(tmp_path / name) as collection:
        collection.index(texts(a="kettle"))
    assert {path.name for path in tmp_path.iterdir()} == {name, f"{name}.index"}


def test_a_password_is_not_shown(tmp_path):
    url = f"postgresql://me:hunter2@/shop?host={tmp_path}&password=hunter2"
    with phil.open(url) as collection, pytest.raises(phil.StoreError, match="cannot use") as caught:
        collection.info()
    assert "hunter2" not in str(caught.value)


def test_head_is_the_last_migration():
    config = Config()
    config.set_main_option("script_location", "phil_migrations:")
    assert ScriptDirectory.from_config(config).get_current_head() == HEAD


def test_making_a_store_waits_for_another_that_is_doing_so(collection, tmp_path):
    rival = sqlite3.connect(tmp_path / "phil.db", isolation_level=None, check_same_thread=False)
    rival.execute("BEGIN IMMEDIATE")
    threading.Timer(0.3, rival.close).start()
    assert collection.index(texts(a="kettle"))["added"] == 1
