"""What names a store, and that a password in the name is never shown."""

import sys
import traceback
from pathlib import Path
from urllib.parse import quote

import pytest

import phil
from phil.store.locations import locate, name_of

SHOP = {"user": "me", "password": "hunter2", "host": "db", "dbname": "shop"}


@pytest.mark.parametrize(
    ("address", "differences"),
    [
        ("postgresql://me:hunter2@db/shop", {}),
        (" postgres://me:hunter2@db/shop\n", {}),
        ("postgresql+psycopg2://me:hunter2@db/shop", {}),
        ("postgresql:///shop?host=db&user=me&password=hunter2", {}),
        ("host=db dbname=shop user=me password=hunter2", {}),
        ("keepalives=0 password=hunter2 user=me host=db dbname=shop", {"keepalives": "0"}),
        ("postgresql://me:hunter2@a:1,b:2/shop", {"host": "a,b", "port": "1,2"}),
        ("postgresql://me:hunter2@[::1]:5/shop", {"host": "::1", "port": "5"}),
        ("postgresql://me:hunter2@%2Frun/shop?sslmode=allow", {"host": "/run", "sslmode": "allow"}),
        ("postgresql://me@corp:hunter2@db/shop", {"user": "me@corp"}),
        ("postgresql://me@db/shop?password=@hunter2", {"password": "@hunter2"}),
        *(
            (f"postgresql://me:{spelled}@db/shop", {"password": password})
            for password in (f"hunter2{mark}hunter2" for mark in "@/:?#% é[&=")
            for spelled in (password, quote(password, safe=""))
        ),
    ],
)  # fmt: skip
def test_each_form_of_address_is_read_and_named_without_its_password(address, differences):
    assert locate(address) == SHOP | differences
    assert "hunter2" not in name_of(locate(address))


@pytest.mark.parametrize(
    "address",
    [
        "postgresql:/me:hunter2@db/shop",
        "postgresql//me:hunter2@db/shop",
        "postgresql:me:hunter2@db/shop",
        "postgresql:///me:hunter2@db/shop",
        "postgrse://me:hunter2@db/shop",
        "postgres ql://me:hunter2@db/shop",
        "'postgresql://me:hunter2@db/shop'",
        "jdbc:postgresql://db/shop?password=hunter2",
        "me:hunter2@db/shop",
        "postgresql://me:hunter2/shop",
        "postgresql://me:hunter2?x=hunter2@db/shop",
        "postgresql://me:x@hunter2/x@db/shop",
        "postgresql://db/shop&password=hunter2",
        "postgresql://db/shop?user=me?password=hunter2",
        "postgresql://db/shop?pasword=hunter2",
        "postgresql://db/shop?password=x&hunter2",
        "postgresql://db/shop?password=%hunter2",
        "host=db password=x hunter2",
        "Host=db;Password=hunter2",
        Path("postgresql://me:hunter2@db/shop"),
    ],
)
def test_a_mistyped_address_is_no_file_name_and_is_not_repeated(address):
    with pytest.raises(phil.StoreError) as caught:
        locate(address)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("name", ["postgres.db", "me@home.db", "year=2027.db", "./12:30@home.db"])
def test_a_file_may_have_a_name_that_is_like_an_address(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert locate(name) == tmp_path / name


def test_a_server_that_is_not_there_is_named_without_the_password(tmp_path):
    url = f"postgresql://me:hunter2@/shop?host={tmp_path}&password=hunter2"
    with phil.open(url) as collection, pytest.raises(phil.StoreError, match="running") as caught:
        collection.info()
    assert f"postgresql://me@/shop?host={tmp_path}" in str(caught.value)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))
    assert "hunter2" not in repr(vars(collection._keeper.database._backend))


def test_a_missing_driver_is_named_with_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(phil.StoreError, match=r'pip install "\.\[postgres\]"'):
        phil.open("postgresql://me@/shop")
