"""Writers that wait, connections that are lost, and forks."""

import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, repeat

import pytest

import phil
from databases import changed, drop_connections, run_sql
from phil.store import ledger
from phil.store.database import Database
from phil.upkeep import keeper
from samples import texts


def test_a_waiting_writer_says_so_and_ctrl_c_stops_it(on_each, store):
    script = """import signal, sys
from phil.store.database import Database
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits none
with Database(sys.argv[1]).writing():
    pass"""
    on_each.index([])
    with on_each._keeper.locked():
        waiter = subprocess.Popen([sys.executable, "-c", script, store], stderr=subprocess.PIPE)
        assert b"waiting for another writer" in waiter.stderr.readline()
        waiter.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in waiter.communicate(timeout=30)[1]
    assert on_each.index(texts(a="kettle"))["added"] == 1


def test_a_writer_in_a_loop_does_not_starve_another(on_each, store):
    on_each.index([])
    done, turns = threading.Event(), []

    def hog():
        with closing(Database(store)) as database:
            while not done.is_set():
                with database.writing():
                    turns.append("hog")
                    done.wait(0.02)

    with ThreadPoolExecutor() as threads, closing(Database(store)) as database:
        hogging = threads.submit(hog)
        for _ in range(10):
            while turns[-1:] != ["hog"] and not hogging.done():
                done.wait(0.001)
            with database.writing():
                turns.append("other")
        done.set()
        hogging.result()
    assert turns.count("hog") < 60


def test_a_write_inside_another_is_refused_and_does_not_hang(on_each):
    def documents():
        yield from ({"id": str(number), "text": "word " * 60_000} for number in range(5))
        on_each.delete("0")

    with pytest.raises(phil.StoreError, match="inside another"):
        on_each.index(documents())


def test_a_servers_time_limits_do_not_cut_a_writers_wait_short(postgres):
    options = "-clock_timeout=20 -cdefault_transaction_isolation=serializable"
    strict = changed(postgres, {"options": options})
    with phil.open(strict) as one, phil.open(strict) as other, ThreadPoolExecutor() as threads:
        one.index(texts(a="kettle", b="kettle"))
        with one._keeper.writing() as write:
            write.delete(["a"])
            waiting = threads.submit(other.delete, ["a", "b"])
            with pytest.raises(TimeoutError):
                waiting.result(0.3)
        assert waiting.result() == {"deleted": 1, "missing": ["a"]}


def test_a_connection_that_was_dropped_between_calls_is_made_again(postgres):
    with phil.open(postgres) as collection:
        collection.index(texts(a="kettle"))
        drop_connections(postgres)
        assert collection.get("a")
        drop_connections(postgres)
        assert collection.delete("a")["deleted"] == 1


def test_a_read_that_loses_its_connection_half_way_is_run_again(postgres, monkeypatch):
    def find_ledger(connection, name):
        if next(is_dropped):
            drop_connections(postgres)
        return ledger.find_ledger(connection, name)

    with phil.open(postgres) as collection:
        collection.index(texts(a="kettle"))
        monkeypatch.setattr(keeper, "find_ledger", find_ledger)
        for read, expected in [
            (lambda: collection.search("kettle").ids, ["a"]),
            (lambda: collection.get(["a"]), texts(a="kettle")),
            (collection.ads.report, []),
        ]:
            is_dropped = chain([True], repeat(False))
            assert read() == expected


@pytest.mark.parametrize("count", [3, 30], ids=["insert", "copy"])
def test_a_write_that_loses_its_connection_says_that_nothing_changed(postgres, count):
    def drop(stage, *_):
        if stage == "Indexing":
            drop_connections(postgres)

    documents = [{"id": str(n), "text": "word " * (300_000 // count)} for n in range(2 * count)]
    with phil.open(postgres, progress=drop) as collection:
        collection.index([])
        with pytest.raises(phil.StoreError, match=r"lost the connection.*nothing was changed"):
            collection.index(documents)
        assert list(collection.export()) == []


def test_a_connection_lost_in_a_commit_says_that_the_write_may_stand(postgres):
    with phil.open(postgres) as collection:
        collection.index([])
        run_sql(
            postgres,
            """CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(9); END';
            CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON phil_documents
            INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hang_up()""",
        )
        with pytest.raises(phil.StoreError, match="may or may not have been committed"):
            collection.index(texts(a="kettle"))


def test_a_host_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr("phil.store.postgres._CONNECT_SECONDS", "2")  # the least that libpq takes
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://me@127.0.0.1:{silent.getsockname()[1]}/shop"
        with phil.open(url) as collection, pytest.raises(phil.StoreError, match="timeout"):
            collection.info()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_and_its_parent_both_go_on_writing(on_each):
    def write(name):
        for number in range(5):
            on_each.index(texts(**{f"{name}{number}": "kettle"}), learn=False)

    write("before")
    if not (child := os.fork()):
        status = 1
        try:
            write("child")
            on_each.close()
            status = 0
        finally:
            os._exit(status)
    write("parent")
    on_each.close()
    assert os.waitpid(child, 0)[1] == 0
    assert len(list(on_each.export())) == 15
