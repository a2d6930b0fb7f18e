"""Stores of earlier schemas open whole, and a migration is all or nothing."""

import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from alembic import command, op
from alembic.config import Config
from sqlalchemy import MetaData

import phil
from databases import is_url, run_sql, table_names
from phil.store.copying import copy_rows
from phil.store.database import Database
from phil.store.forks import connected
from phil.store.sqlite import SqliteFile
from phil_migrations import HEAD
from stores import FIXTURES, killed, unpack

VERSIONS = sorted(path.name[7:11] for path in FIXTURES.glob("schema-*.db.gz"))
# Documents, concepts, ads, and each click's charge. Later fixtures come from stores.py.
HELD = {"0001": (72, 24, 0, []), "0002": (67, 3, 0, []), "0003": (48, 2, 15, [1_465_429])}


def columns_and_rows(path):
    listed = "SELECT group_concat(name) FROM pragma_table_info('{}')"
    names = {name: run_sql(path, listed.format(name))[0][0] for name in table_names(path)}
    queries = [f"SELECT {names[name]} FROM {name}" for name in names.keys() - {"phil_version"}]
    return {query: set(run_sql(path, query)) for query in queries}


def version_in(store):
    return run_sql(store, "SELECT version_num FROM phil_version")[0][0]


@pytest.fixture
def old(store, tmp_path):
    """A store of the first schema, on each kind of database."""
    path = unpack("0001", tmp_path)
    if not is_url(store):
        return shutil.move(path, store)
    with closing(Database(store)) as database, connected(database._backend.engine, None) as target:
        settings = Config(attributes={"connection": target})
        settings.set_main_option("script_location", "phil_migrations:")
        command.upgrade(settings, "0001")
        with SqliteFile(path, "old").peeking() as source:
            (found := MetaData()).reflect(source)
            copy_rows(source, target, found.sorted_tables, lambda _: None)
    return store


@pytest.mark.parametrize("version", VERSIONS)
def test_a_store_of_each_schema_opens_whole(tmp_path, version):
    before = columns_and_rows(path := unpack(version, tmp_path))
    with phil.open(path) as collection:
        info, first = collection.info(), next(collection.export())
        charges = [row["spend_micros"] for row in collection.ads.report() if row["clicks"]]
        assert first["id"] in collection.search(first["title"]).ids
        assert bool(collection.ads.match("jaguar", preview=True)) == bool(info["ads"])
        assert collection.check().ok
        if version > "0004":
            texts = ["a sedan's engine", "Hunting in the jungles"]
            assert [each.label for each in collection.classify.predict(texts)] == ["cars", "cats"]
    held = info["documents"], info["concepts"], info["ads"], charges
    assert held == HELD[version] if version in HELD else all(held)
    assert version_in(path) == HEAD
    assert {query: set(run_sql(path, query)) for query in before} == before


def test_an_older_backup_is_restored_and_left_as_it_was(on_each, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    before = (path := unpack("0003", folder)).read_bytes()
    assert on_each.restore(path)["documents"] == 48
    assert sum(row["spend_micros"] for row in on_each.ads.report()) == 1_465_429
    assert [each.read_bytes() for each in folder.iterdir()] == [before]


def test_a_migration_that_fails_or_is_killed_changes_nothing(old, monkeypatch):
    def fail(*_):
        raise OSError("no space left")

    before = table_names(old)
    with monkeypatch.context() as patch, phil.open(old) as collection:
        patch.setattr(op, "create_index", fail)  # in the third migration
        with pytest.raises(OSError, match="no space"):
            collection.info()
    killed(f"phil.open({old!r}).info()", at="alembic.op.create_index")
    assert (table_names(old), version_in(old)) == (before, "0001")
    with phil.open(old) as collection:
        assert collection.info()["documents"] == 72


def test_processes_may_open_an_old_store_at_once(old):
    script = """import sys, alembic.command
from phil.store.database import Database
database = Database(sys.argv[1])
print(flush=True), input()
with database.reading() as connection:
    print(connection.exec_driver_sql("SELECT count(*) FROM phil_ads").scalar())"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    openers = [subprocess.Popen([sys.executable, "-c", script, old], **pipes) for _ in range(2)]
    assert [each.stdout.readline() for each in openers] == ["\n"] * 2
    for each in openers:
        print(file=each.stdin, flush=True)
    assert [each.communicate()[0] for each in openers] == ["0\n"] * 2


def test_a_store_that_a_newer_phil_has_migrated_is_not_written_to(filled, backup):
    with phil.open(filled) as early, phil.open(filled) as late:
        early.info()
        run_sql(filled, "UPDATE phil_version SET version_num = '9999'")
        for use in (late.info, lambda: early.delete("cats-01"), lambda: late.restore(backup)):
            with pytest.raises(phil.StoreError, match="newer Phil"):
                use()
    assert run_sql(filled, "SELECT count(*) FROM phil_documents WHERE id = 'cats-01'") == [(1,)]
