import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from alembic.config import Config
from alembic.script import ScriptDirectory

import phil
from databases import run_sql
from phil_migrations import HEAD
from samples import texts
from stores import files_in

READS = [
    lambda collection: collection.search("a"),
    lambda collection: collection.get("a"),
    lambda collection: collection.delete("a"),
    lambda collection: collection.info(),
    lambda collection: collection.learn(),
    lambda collection: list(collection.export()),
]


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


def with_a_log(path):
    """Another program's database, as a crash left it."""
    with closing(sqlite3.connect(live := path.with_name("live"))) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE orders (id)")
        for ending in ("", "-wal", "-shm"):
            shutil.copy(f"{live}{ending}", f"{path}{ending}")


def from_a_newer_phil(path):
    with phil.open(path) as collection:
        collection.index([])
    run_sql(path, "UPDATE phil_version SET version_num = '9999'")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("Dear diary, " * 100), "not a database"),
        (lambda path: path.write_text("\n"), "not a database"),
        (Path.mkdir, "a folder"),
        (lambda path: run_sql(path, "CREATE TABLE orders (id)"), "another program"),
        (with_a_log, "another program"),
        (from_a_newer_phil, "newer Phil"),
    ],
)
def test_what_is_not_ours_is_refused_and_left_alone(tmp_path, backup, make, cause):
    def files():  # SQLite's shared memory is no part of a database
        return {path: path.match("*-shm") or data for path, data in files_in(tmp_path).items()}

    make(path := tmp_path / "other.db")
    before = files()
    writes = [lambda c: c.index(texts(a="b")), lambda c: c.restore(backup, overwrite=True)]
    for use in [*READS, *writes]:
        with phil.open(path) as collection, pytest.raises(phil.StoreError, match=cause):
            use(collection)
    assert files() == before


def test_an_empty_file_is_no_store_until_it_is_indexed_into(collection, tmp_path):
    (tmp_path / "phil.db").touch()
    for read in READS:
        with pytest.raises(phil.StoreError, match="there is no store"):
            read(collection)
    assert files_in(tmp_path) == {tmp_path / "phil.db": b""}
    assert collection.index(texts(a="kettle"))["added"] == 1


@pytest.mark.parametrize("name", ["a b?c#d%20.db", "索引.db"])
def test_any_file_name_will_do(tmp_path, name):
    with phil.open(tmp_path / name) as collection:
        collection.index(texts(a="kettle"))
    assert {path.name for path in tmp_path.iterdir()} == {name, f"{name}.index"}


def test_head_is_the_last_migration():
    config = Config()
    config.set_main_option("script_location", "phil_migrations:")
    assert ScriptDirectory.from_config(config).get_current_head() == HEAD


def test_making_a_store_waits_for_another_that_is_doing_so(collection, tmp_path):
    rival = sqlite3.connect(tmp_path / "phil.db", isolation_level=None, check_same_thread=False)
    rival.execute("BEGIN IMMEDIATE")
    threading.Timer(0.3, rival.close).start()
    assert collection.index(texts(a="kettle"))["added"] == 1
