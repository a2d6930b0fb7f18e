"""What differs on a server: its settings, its roles, its other users and other machines."""

import secrets
import time
from contextlib import closing

import psycopg
import pytest

import phil
from adverts import ad, shown
from databases import changed, run_sql, table_names
from phil.store.database import Database
from phil.store.ledger import find_ledger
from samples import texts
from stores import answers_of, files_in, fill, rows_of

ODD_SETTINGS = "-cextra_float_digits=-9 -cbytea_output=escape -cclient_encoding=LATIN1"


def test_the_same_writes_give_the_same_answers(postgres, full):
    fill(postgres)
    assert answers_of(postgres) == answers_of(full)


@pytest.mark.parametrize(
    "options",
    ["ENCODING UTF8 LOCALE_PROVIDER icu ICU_LOCALE 'en'", "ENCODING SQL_ASCII LOCALE 'C'"],
    ids=["English order", "no encoding"],
)
def test_a_databases_settings_change_nothing(postgres, server, backup, full, tmp_path, options):
    terms = [f"{first} shoes" for first in ("_", "-", "z", "é", "a", "1", "𝔸" * 190)]
    with server.database(options) as url:
        url = changed(url, {"options": ODD_SETTINGS})
        with phil.open(url) as collection, phil.open(url, "ads") as other:
            collection.restore(backup)
            collection.backup(tmp_path / "copy")
            other.ads.import_([ad("a", keywords=['"shoes"'])])
            assert all(other.ads.match(term) for term in terms)
            assert other.ads.report()[0]["search_terms"] == sorted(terms)[:5]
            other.index(longest := [{"id": secrets.token_hex(1000)}])
            assert other.get([longest[0]["id"]]) == longest
        assert answers_of(url) == answers_of(full)
    assert rows_of(tmp_path / "copy") == rows_of(full)


def test_a_database_that_cannot_hold_all_text_is_refused(server):
    with server.database("ENCODING LATIN1 LOCALE 'C'") as url, phil.open(url) as collection:
        with pytest.raises(phil.StoreError, match="is in LATIN1"):
            collection.index(texts(a="kettle"))
        assert not table_names(url)


def test_bulk_loads_use_copy(postgres, monkeypatch):
    statements, real = [], psycopg.Cursor.copy
    monkeypatch.setattr(
        psycopg.Cursor, "copy", lambda *given: statements.append(given[1]) or real(*given)
    )
    with phil.open(postgres) as collection:
        collection.index([{"id": str(number)} for number in range(30)], learn=False)
        for bid in (1, 2):
            collection.ads.import_([ad(str(n), bid=bid) for n in range(30)], learn=False)
        assert [each["bid"] for each in collection.ads.export()] == [2] * 30
    tables = [statement.as_string().split('"')[1] for statement in statements]
    assert (tables.count("phil_documents"), tables.count("phil_ads")) == (1, 2)


def test_a_table_without_statistics_is_not_read_whole(postgres):
    fetched = """SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables
        WHERE relname = 'phil_documents'"""
    with phil.open(postgres) as collection:
        collection.index([{"id": str(n), "text": "a " * 99} for n in range(5000)], learn=False)
    with closing(Database(postgres)) as database, database.reading() as connection:
        ledger = find_ledger(connection, "default")
        assert len(ledger.find([str(number) for number in range(500)])) == 500
        assert connection.exec_driver_sql(fetched).scalar() < 1000
        assert len(list(ledger.scan(1, 5000))) == 5000
        assert connection.exec_driver_sql(fetched).scalar() < 6000


def test_an_applications_tables_and_locks_are_its_own(postgres):
    own = {"alembic_version", "documents", "ads", "collections"}
    for name in own:
        run_sql(postgres, f"CREATE TABLE {name} AS SELECT 'ours' AS version_num")
    with psycopg.connect(postgres) as application, phil.open(postgres) as collection:
        application.execute("SELECT pg_advisory_lock(%s)", [int.from_bytes(b"phil")])
        collection.index(texts(a="kettle"))
    made = "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
    assert {name for (name,) in run_sql(postgres, made) if not name.startswith("phil_")} == own
    assert all(run_sql(postgres, f"TABLE {name}") == [("ours",)] for name in own)


def test_each_schema_is_a_store_of_its_own(postgres):
    inner = changed(postgres, {"options": '-csearch_path="Shop%1"'})
    with phil.open(postgres) as one, phil.open(inner) as other:
        one.index(texts(a="kettle"))
        with pytest.raises(phil.StoreError, match="no schema on the search path"):
            other.index([])
        run_sql(postgres, 'CREATE SCHEMA "Shop%1"')
        with one._keeper.locked():
            other.index(texts(b="kettle"))
        assert (one.search("kettle").ids, other.search("kettle").ids) == (["a"], ["b"])
    run_sql(postgres, 'DROP SCHEMA "Shop%1" CASCADE')


def test_a_role_that_may_only_read_can_search_and_back_up(postgres, backup, full, tmp_path):
    with phil.open(postgres) as collection:
        collection.restore(backup)
    reader = changed(postgres, {"options": "-crole=pg_read_all_data"})
    assert answers_of(reader) == answers_of(full)
    with phil.open(reader) as collection:
        assert collection.backup(tmp_path / "copy")["ads"] == 15
        with pytest.raises(phil.StoreError, match=r"permission denied.*use a role"):
            collection.delete("cats-01")


def test_nothing_outlasts_a_transaction_so_a_pooler_may_share_connections(postgres):
    left = """SELECT name FROM pg_prepared_statements
        UNION ALL SELECT name FROM pg_settings WHERE source = 'session'
        UNION ALL SELECT mode FROM pg_locks WHERE locktype = 'advisory'
            AND pid = pg_backend_pid()"""
    with phil.open(postgres) as collection:
        for number in range(8):
            collection.index(texts(a=f"kettle{number}"))
        with collection._keeper.database._backend.engine.connect() as pooled:
            assert pooled.exec_driver_sql(left).all() == []


def test_a_machine_that_only_reads_keeps_its_own_files_tidy(postgres, tmp_path, monkeypatch):
    def on(machine, name="default"):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / machine))
        return phil.open(changed(postgres, {"sslpassword": "hunter2"}), name)

    def look():
        time.sleep(0.11)
        found = reader.search("kettle walrus", 99).ids, shown(reader, "shoes walrus")
        return found, {path: data for path, data in files_in(tmp_path / "far").items() if data}

    with on("near") as writer, on("near", "later") as later:
        writer.index(texts(a="kettle"))
        writer.backup(tmp_path / "copy")
        later.index(texts(a="walrus"))
        with on("far") as reader, on("far", "later") as other:
            assert (reader.info()["documents"], other.search("walrus").ids) == (1, ["a"])
            for number in range(12):
                writer.index(texts(**{f"n{number}": "walrus"}), learn=False)
                writer.ads.import_([ad("a", f"Walrus shoes {number}")], learn=False)
                (hits, ads), files = look()
                assert (len(hits), ads) == (number + 2, ["a"])
            assert 3 <= len(files) <= 6
            with on("near") as restorer:
                restorer.restore(tmp_path / "copy", overwrite=True)
            found, files = look()
    assert found == (["a"], [])
    assert [b"alrus" in data for data in files.values()] == [False]
    assert not any("hunter2" in str(path) for path in tmp_path.rglob("*"))
