import os
from contextlib import closing

import pytest
from hypothesis import settings

import phil
from databases import SERVER, Server
from samples import sample_documents

NO_SERVER = "to test on Postgres, run .ci/run or set PHIL_TEST_POSTGRES to a server's URL"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # Two processes that compile one kernel at once can mix up the files of Numba's cache.
    if worker := os.environ.get("PYTEST_XDIST_WORKER"):
        os.environ["NUMBA_CACHE_DIR"] = str(config.rootpath / ".pytest_cache" / f"numba-{worker}")


@pytest.fixture
def collection(tmp_path):
    with phil.open(tmp_path / "phil.db") as opened:
        yield opened


@pytest.fixture(scope="session")
def sample_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "phil.db"
    with phil.open(path) as opened:
        opened.index(sample_documents())
    return path


@pytest.fixture(scope="session")
def sample(sample_path):
    """The bundled sample, indexed. Tests must not write to it."""
    with phil.open(sample_path) as opened:
        yield opened


@pytest.fixture(scope="session")
def server():
    if not SERVER:
        pytest.skip(NO_SERVER)
    with closing(Server(SERVER)) as connected:
        yield connected


@pytest.fixture
def postgres(server, tmp_path, monkeypatch):
    """The URL of an empty database."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with server.emptied() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    """Where to make a new store, on each kind of database."""
    is_file = request.param == "sqlite"
    return str(tmp_path / "phil.db") if is_file else request.getfixturevalue("postgres")


@pytest.fixture
def on_each(store):
    """A collection on each kind of database."""
    with phil.open(store) as opened:
        yield opened


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if count := sum(NO_SERVER in str(report.longrepr) for report in skipped):
        terminalreporter.write_line(f"{count} tests were skipped: {NO_SERVER}", yellow=True)
