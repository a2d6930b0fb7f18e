"""What a command has acknowledged survives it, and the rest is whole or absent."""

import os
import resource
import signal
import sys
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

import phil
from forking import run_forked
from kills import warm_up
from promises import COMMANDS, Promises

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def killed_at(step):
    """Die at a step: before or after a write commits, or before a file is moved or removed."""
    steps, writers = count(), set()

    def advance():
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def on_file(name, arguments):
        if name == "os.rename" or (name == "os.remove" and Path(arguments[0]).exists()):
            advance()

    def on_statement(connection, cursor, statement, *_):
        if statement.startswith(("INSERT", "DELETE")):
            writers.add(connection)
        elif statement == "VACUUM" or (statement == "COMMIT" and connection in writers):
            advance()

    def prepare():
        sys.addaudithook(on_file)
        event.listen(Engine, "before_cursor_execute", on_statement)
        event.listen(Engine, "after_cursor_execute", on_statement)

    return prepare


def derived_files(tmp_path):
    return {file for file in tmp_path.rglob("*") if file.is_file() and file.name[0].isdigit()}


def attempt(promises, command, prepare=lambda: None):
    arguments, promised = promises.draw(command, 60)
    outcome = run_forked(arguments, prepare)
    promises.settle(promised, outcome)
    return outcome


@pytest.fixture
def promises(store, tmp_path):
    made = Promises(store, tmp_path)
    warm_up(made, ["index", "ads import"])
    return made


def test_a_kill_at_any_step_loses_nothing_and_leaves_nothing(promises, tmp_path):
    for command in COMMANDS:
        for step in count():
            outcome = attempt(promises, command, killed_at(step))
            if not outcome.was_killed:
                break
        assert (outcome.status, step >= 2) == (0, True)
        with phil.open(promises.store) as collection:
            collection.ads.prepare()
            segments = collection.info()["segments"]
        kinds = [file.suffix for file in derived_files(tmp_path)]
        assert sorted(kind for kind in kinds if kind != ".vectors") == [
            ".network", *[".segment"] * segments, ".standing", ".words"
        ]  # fmt: skip
        assert segments <= kinds.count(".vectors") <= segments + 1


@pytest.mark.parametrize("command", ["index", "ads import"])
def test_a_kill_while_the_store_is_made(command, store, tmp_path):
    promises = Promises(store, tmp_path)
    outcomes = [attempt(promises, command, killed_at(step)) for step in (0, 1, 0, 1, 2, 3)]
    assert outcomes[0].was_killed
    assert attempt(promises, command).status == 0


def test_the_next_write_of_any_kind_removes_what_killed_ones_left(promises, tmp_path):
    before = derived_files(tmp_path)
    for command, *options in (["index"], ["ads import"], ["index", "--collection", "other"]):
        assert run_forked(promises.draw(command, 5)[0] + options, killed_at(1)).was_killed
        assert derived_files(tmp_path) > before
        attempt(promises, "ads click")
        assert derived_files(tmp_path) == before


def test_a_draft_that_a_reader_left_is_removed(promises, tmp_path):
    before = derived_files(tmp_path)
    for kind in (".network", ".words"):
        next(file for file in before if file.suffix == kind).unlink()
        reading = ["search", "item", "--ads", "--db", promises.store]
        assert run_forked(reading, killed_at(0)).was_killed
        assert ".draft" in {file.suffix for file in derived_files(tmp_path)}
        assert run_forked(reading).status == 0
        assert derived_files(tmp_path) == before


def test_a_full_disk_is_a_clear_error_or_only_costs_time(promises, tmp_path):
    def with_room_for(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    said = ""
    for size in (20_000, 100_000):
        for command in COMMANDS:
            outcome = attempt(promises, command, with_room_for(size))
            assert outcome.status == 0 or "error: " in outcome.errors
            assert "Traceback" not in outcome.errors
            assert ".draft" not in {file.suffix for file in derived_files(tmp_path)}
            said += outcome.errors
    assert "cannot write to" in said or "has free space" in said
    assert attempt(promises, "index").status == 0
