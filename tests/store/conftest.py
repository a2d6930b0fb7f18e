import pytest

import phil
from stores import fill


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    """A SQLite store with some of everything. Tests must not write to it."""
    path = tmp_path_factory.mktemp("full") / "phil.db"
    fill(path)
    return path


@pytest.fixture(scope="session")
def backup(full):
    with phil.open(full) as collection:
        collection.backup(full.with_name("backup.db"))
    return full.with_name("backup.db")


@pytest.fixture
def filled(store, backup):
    """A copy of the full store, on each kind of database."""
    with phil.open(store) as collection:
        collection.restore(backup)
    return store
