import os
import secrets

import pytest
import sqlalchemy as sa
from hypothesis import settings

import phil
from samples import sample_documents

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path, monkeypatch):
    """Where to make a new store, on each kind of database."""
    if request.param == "sqlite":
        yield str(tmp_path / "phil.db")
        return
    if "PHIL_TEST_POSTGRES" not in os.environ:
        pytest.skip("set PHIL_TEST_POSTGRES to a server's URL to test on Postgres")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    server, name = sa.make_url(os.environ["PHIL_TEST_POSTGRES"]), f"phil_{secrets.token_hex(6)}"
    engine = sa.create_engine(
        server.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT"
    )
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        yield server.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()
