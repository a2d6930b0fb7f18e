"""Databases on the tests' Postgres server, and SQL from outside of Phil on either kind."""

import os
import secrets
import sqlite3
from contextlib import closing, contextmanager

import psycopg
from sqlalchemy import make_url

SERVER = os.environ.get("PHIL_TEST_POSTGRES")
UTF8 = "ENCODING 'UTF8' LOCALE 'C'"


class Server:
    def __init__(self, url):
        self.url = url
        self._shared = None

    @contextmanager
    def database(self, options=UTF8):
        url = self._create(options)
        yield url
        self._drop(url)

    @contextmanager
    def emptied(self):
        """Give one database to test after test, since making another takes far longer."""
        self._shared = self._shared or self._create(UTF8)
        yield self._shared
        drop_connections(self._shared)
        run_sql(self._shared, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")

    def close(self):
        if self._shared:
            self._drop(self._shared)

    def _create(self, options):
        name = f"phil_{secrets.token_hex(6)}"
        run_sql(self.url, f"CREATE DATABASE {name} TEMPLATE template0 {options}")
        return changed(self.url, database=name)

    def _drop(self, url):
        run_sql(self.url, f"DROP DATABASE {make_url(url).database} WITH (FORCE)")


def changed(url, query=(), **parts):
    url = make_url(url).set(**parts).update_query_dict(dict(query))
    return url.render_as_string(hide_password=False).replace("+", "%20")


def is_url(store):
    return "://" in str(store)


def run_sql(store, statement):
    if is_url(store):
        connection = psycopg.connect(store, autocommit=True)
    else:
        connection = sqlite3.connect(store, isolation_level=None)
    with closing(connection):
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def table_names(store):
    listed = (
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        if is_url(store)
        else "SELECT name FROM sqlite_master WHERE type = 'table'"
    )
    return {name for (name,) in run_sql(store, listed)}


def drop_connections(url):
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    ended = f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}"
    while run_sql(url, ended):
        pass
