import os
import shutil
import tracemalloc
from itertools import count
from pathlib import Path

import pytest

import phil
from adverts import ad
from databases import run_sql, table_names
from phil.store.copying import own_tables
from samples import texts
from stores import answers_of, files_in, killed, rows_of


def test_a_store_comes_back_row_for_row_through_either_database(filled, full, tmp_path):
    assert rows_of(filled) == rows_of(full)
    assert answers_of(filled) == answers_of(full)
    with phil.open(filled, "any name") as collection, phil.open(tmp_path / "back.db") as back:
        counts = collection.backup(tmp_path / "copy")
        assert back.restore(tmp_path / "copy") == counts
    assert rows_of(tmp_path / "back.db") == rows_of(full)
    assert counts.items() >= {"collections": 2, "ads": 15, "clicks": 1, "classifiers": 1}.items()


def test_a_backup_holds_one_state_while_others_write(filled, full, tmp_path):
    def write(*_):
        with phil.open(filled) as other:
            other.index(texts(late=f"word{other.info()['revision']}"), learn=False)

    with phil.open(filled, progress=write) as collection:
        collection.backup(tmp_path / "copy")
        assert collection.get("late")
    assert rows_of(tmp_path / "copy") == rows_of(full)


def test_waiting_impressions_are_in_the_backup(on_each, tmp_path):
    on_each.ads.import_([ad("a")])
    on_each.ads.match("shoes")
    on_each.backup(tmp_path / "copy")
    assert run_sql(tmp_path / "copy", "SELECT impressions FROM phil_traffic") == [(1,)]


def test_rows_are_streamed(filled, tmp_path):
    for number in range(24):
        run_sql(filled, f"INSERT INTO phil_lessons VALUES (2, {number}, '', '{'a' * 2**20}')")
    with phil.open(filled) as collection:
        tracemalloc.start()
        collection.backup(tmp_path / "copy")
        collection.restore(tmp_path / "copy", overwrite=True)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < (tmp_path / "copy").stat().st_size / 2


def test_a_backup_and_what_is_restored_from_it_are_private(backup, collection, tmp_path):
    collection.restore(backup)
    assert {path.stat().st_mode & 0o777 for path in (backup, tmp_path / "phil.db")} == {0o600}


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        *((name, "store itself") for name in ("phil.db", "phil.db-wal", "soft", "hard")),
        ("phil.db.index/1/copy", "store itself"),
        (".", "not a plain file"),
        ("nowhere/copy", "cannot write"),
        ("other.db", "in use"),
        ("-", "is a file"),
        ("postgresql://me:hunter2@/shop", "is a file"),
    ],
)
def test_a_backup_never_goes_where_it_would_do_harm(tmp_path, monkeypatch, target, cause):
    monkeypatch.chdir(tmp_path)
    with phil.open("phil.db") as collection, phil.open("other.db") as other:
        collection.index(texts(a="kettle")), other.index([])
        Path("soft").symlink_to("phil.db"), os.link("phil.db", "hard")
        before = {*tmp_path.rglob("*")}
        with pytest.raises(phil.PhilError, match=cause):
            collection.backup(target, overwrite=True)
        assert {*tmp_path.rglob("*")} == before
        assert collection.get("a")


def test_a_file_is_replaced_only_when_asked_and_never_by_half(full, tmp_path):
    (target := tmp_path / "notes.txt").write_text("Dear diary")
    with phil.open(full) as collection:
        with pytest.raises(phil.InputError, match="--overwrite"):
            collection.backup(target)
        code = f"phil.open({str(full)!r}).backup({str(target)!r}, overwrite=True)"
        killed(code, at="phil.store.copying.insert_rows", call=9)
        assert target.read_text() == "Dear diary"
        collection.backup(target, overwrite=True)
    assert list(tmp_path.iterdir()) == [target]
    assert rows_of(target) == rows_of(full)


def test_a_store_is_overwritten_only_when_asked_and_never_by_half(store, backup, full):
    with phil.open(store, "mine") as collection:
        collection.index(texts(a="kettle"))
        run_sql(store, "CREATE TABLE phil_fans AS SELECT 'ours' AS name")
        before = rows_of(store)
        with pytest.raises(phil.StoreError, match="--overwrite"):
            collection.restore(backup)
        code = f"phil.open({store!r}).restore({str(backup)!r}, overwrite=True)"
        killed(code, at="phil.store.copying.count_contents")
        assert rows_of(store) == before
        assert collection.search("kettle").ids == ["a"]
        collection.restore(backup, overwrite=True)
    assert rows_of(store) == rows_of(full) | {"phil_fans": [("ours",)]}


def test_a_backup_that_is_stopped_leaves_nothing(filled, tmp_path):
    def stop(*_):
        if next(batches) == [table.name for table in own_tables()].index("phil_lessons"):
            raise KeyboardInterrupt

    batches = count()
    for number in range(3):  # so that rows are still arriving
        run_sql(filled, f"INSERT INTO phil_lessons VALUES (2, {number}, '', '{'a' * 2**20}')")
    (folder := tmp_path / "backups").mkdir()
    with phil.open(filled, progress=stop) as collection:
        with pytest.raises(KeyboardInterrupt):
            collection.backup(folder / "copy")
        assert collection.get("cats-01")
    assert not list(folder.iterdir())


def test_a_first_restore_that_is_stopped_leaves_no_store(store, backup):
    def stop(*_):
        raise KeyboardInterrupt

    with phil.open(store, progress=stop) as collection, pytest.raises(KeyboardInterrupt):
        collection.restore(backup)
    assert not table_names(store)
    with phil.open(store) as collection:
        assert collection.restore(backup)["ads"] == 15


def test_the_file_of_a_store_in_use_can_be_restored(on_each, tmp_path):
    with phil.open(tmp_path / "live.db") as live:
        live.index(texts(a="still in the log"))
        on_each.restore(tmp_path / "live.db")
    assert on_each.search("log").ids == ["a"]


def replacing(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


def of_another_program(path):
    path.unlink()
    run_sql(path, "CREATE TABLE orders (id)")


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (Path.unlink, "does not exist"),
        (lambda path: os.truncate(path, 0), "is empty"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "malformed|damaged"),
        (lambda path: os.truncate(path, path.stat().st_size - 1), "cut short"),
        (lambda path: path.write_text("Dear diary, " * 99), "not a database"),
        (replacing(b"Geneva", b"Genova"), "rows have changed"),
        (replacing(b"Geneva", b"Gen\xffva"), "damaged"),
        (replacing(b"in_stock", b"in_st\xffck"), "damaged"),
        (replacing(b"in_stock", b"in_stack"), "damaged"),
        (lambda path: run_sql(path, "UPDATE phil_version SET version_num = '9999'"), "newer Phil"),
        (of_another_program, "another program"),
    ],
)
def test_a_bad_backup_is_refused_before_the_store_is_touched(backup, full, tmp_path, harm, cause):
    harm(bad := Path(shutil.copy(backup, tmp_path)))
    shutil.copy(full, tmp_path)
    before = files_in(tmp_path)
    for name in (full.name, "new.db"):
        with phil.open(tmp_path / name) as collection, pytest.raises(phil.PhilError, match=cause):
            collection.restore(bad, overwrite=True)
    assert files_in(tmp_path) == before


def test_a_damaged_store_is_restored_over_and_kept(collection, backup, full, tmp_path):
    collection.index(texts(a="kettle"))
    collection.close()
    (tmp_path / "phil.db").write_bytes(b"rubbish" * 999)
    collection.restore(backup, overwrite=True)
    assert rows_of(tmp_path / "phil.db") == rows_of(full)
    assert (tmp_path / "phil.db.damaged-1").read_bytes() == b"rubbish" * 999


def test_open_collections_see_what_was_restored(store, tmp_path):
    def held(collection):
        slate = collection.ads.match("shoes", preview=True)
        return collection.search("kettle walrus").ids, slate.ids

    def click(collection):
        collection.ads.click(collection.ads.match("shoes")[0].click_token)

    with phil.open(store) as reader, phil.open(store) as restorer:
        reader.index(texts(a="kettle"))
        reader.ads.import_([ad("a", daily_budget=0.01)])
        reader.backup(tmp_path / "copy")
        click(reader)
        assert held(reader) == (["a"], [])  # the budget is spent
        restorer.restore(tmp_path / "copy", overwrite=True)
        for _ in range(3):  # the books pass the turn that the reader knew
            restorer.ads.match("shoes"), restorer.ads.report()
        assert held(reader) == (["a"], ["a"])

        reader.index(texts(b="walrus"))
        reader.ads.import_([ad("b", "Walrus hats")])
        assert reader.ads.match("walrus hats").ids == ["b"]  # an impression waits
        restorer.restore(tmp_path / "copy", overwrite=True)
        assert held(reader) == held(restorer) == (["a"], ["a"])
        assert [row["advertiser"] for row in reader.ads.report()] == ["a"]
    derived = [
        data for path, data in files_in(tmp_path).items() if data and path.parent != tmp_path
    ]
    assert derived
    assert not any(b"alrus" in data for data in derived)


def test_a_backup_can_be_used_as_a_store_and_restored_again(backup, collection, tmp_path):
    with phil.open(copy := shutil.copy(backup, tmp_path)) as used:
        for document in used.export():
            with pytest.raises(phil.StoreError, match="is a backup"):
                used.delete(document["id"])
            break
        used.index(texts(a="kettle"), learn=False)
    collection.restore(copy)
    assert collection.get("a")


def test_a_click_token_never_charges_the_heir_to_its_ads_number(on_each, tmp_path):
    on_each.ads.import_([ad("a")])
    on_each.backup(tmp_path / "copy")
    token = on_each.ads.match("shoes")[0].click_token
    on_each.restore(tmp_path / "copy", overwrite=True)
    assert on_each.ads.click(token)["ad"] == "a"
    on_each.ads.import_([ad("b", "Walrus hats")])
    token = on_each.ads.match("walrus hats")[0].click_token
    on_each.restore(tmp_path / "copy", overwrite=True)
    on_each.ads.import_([ad("c", "Otter gloves")])
    with pytest.raises(phil.InputError, match="no click token"):
        on_each.ads.click(token)


def test_a_store_that_has_lost_a_table_is_restored(filled, backup, full):
    run_sql(filled, "DROP TABLE phil_links")
    with phil.open(filled) as collection:
        assert collection.check().problems[0].cause == "the table phil_links is gone"
        collection.restore(backup, overwrite=True)
    assert rows_of(filled) == rows_of(full)
