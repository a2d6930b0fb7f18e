"""A store in a schema of a Postgres database.

Nothing is set for longer than a transaction and nothing is prepared, so a pooler may come between.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zlib import crc32

import psycopg
import sqlalchemy as sa
from psycopg import sql
from sqlalchemy import Connection, TableClause
from sqlalchemy.engine import ExceptionContext
from xxhash import xxh3_64_hexdigest

from phil.errors import StoreError
from phil.store.failures import DroppedError, UnreachableError, cause_of, translate_errors
from phil.store.forks import connected
from phil.store.locations import Settings, name_of
from phil.store.migrating import version_of
from phil.store.turns import Notice
from phil_migrations import VERSION_TABLE

# A host that has died is given up on within a minute. The server does the same for a writer.
_KEEPALIVES = {"keepalives_idle": "20", "keepalives_interval": "10", "keepalives_count": "4"}
_DEFAULTS = {**_KEEPALIVES, "tcp_user_timeout": "60000", "fallback_application_name": "phil"}
_CONNECT_SECONDS = "10"
_IN_TRANSACTIONS = {
    "extra_float_digits": "3",
    # A table that has just grown has no statistics, and each page of a scan would sort all of it.
    "enable_sort": "off",
    "jit": "off",  # which the cost given to a sort that cannot be avoided would set off
}
_LOCK_CLASS = int.from_bytes(b"phil")
_HOME = f"""SELECT current_database(), current_setting('server_encoding'), coalesce(
    (SELECT nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
     WHERE pg_class.oid = to_regclass('{VERSION_TABLE}')), current_schema())"""


class PostgresSchema:
    path = None
    derived: Path  # like the two below, known once `version` has been asked
    _schema: str | None
    _encoding: str

    def __init__(self, settings: Settings) -> None:
        self.name = name = name_of(settings)
        timeout = {"connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", _CONNECT_SECONDS)}
        given: dict[str, Any] = _DEFAULTS | timeout | settings | {"client_encoding": "UTF8"}
        self.engine = sa.create_engine(
            "postgresql+psycopg://",  # so that SQLAlchemy never has the password to show
            creator=lambda: psycopg.connect(prepare_threshold=None, **given),
            isolation_level="AUTOCOMMIT",
            max_overflow=-1,
            use_native_hstore=False,
            execution_options={"store": name},
        )

        def failure(context: ExceptionContext) -> StoreError:
            error = context.original_exception
            if context.connection is None:
                advice = "check the address, and that the server is running and has that database"
                return UnreachableError(f"cannot use {name}: {cause_of(error)}; {advice}")
            return _failure(name, error, context.is_disconnect)

        translate_errors(self.engine, failure)

    def version(self) -> str | None:
        """Find the store on the search path, and return its schema's version if there is one."""
        with connected(self.engine, None) as connection:
            database, self._encoding, self._schema = connection.exec_driver_sql(_HOME).one()
            server = _driver(connection).info
            place = repr((server.host.rstrip("/"), server.port, database, self._schema))
            cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
            self.derived = Path(cache, "phil", xxh3_64_hexdigest(place.encode()))
            return version_of(connection, self.name)

    def make(self, permitted: int) -> None:
        if self._encoding not in ("UTF8", "SQL_ASCII"):  # the second keeps whatever it is given
            raise StoreError(
                f"{self.name} is in {self._encoding}, which cannot hold all text; "
                "use a database made by `createdb --encoding UTF8 --template template0`"
            )
        if self._schema is None:
            raise StoreError(f"no schema on the search path of {self.name} exists; create one")

    def begin_reading(self, connection: Connection) -> None:
        self._begin(connection, "REPEATABLE READ READ ONLY", {})

    def begin_writing(self, connection: Connection, durable: bool, notice: Notice) -> None:
        settings = {f"tcp_{name}": value for name, value in _KEEPALIVES.items()}
        settings |= {} if durable else {"synchronous_commit": "off"}
        # At a stricter level, the writer would not see what was committed while it waited.
        self._begin(connection, "READ COMMITTED", settings)
        if not self._lock(connection, "pg_try_advisory_xact_lock"):
            notice.start()
            limits = "SET LOCAL lock_timeout = {0}; SET LOCAL statement_timeout = {0}"
            connection.exec_driver_sql(limits.format(0))
            self._lock(connection, "pg_advisory_xact_lock")
            connection.exec_driver_sql(limits.format("DEFAULT"))

    def begin_unless_busy(self, connection: Connection) -> None:
        self._begin(connection, "READ COMMITTED READ ONLY", {})
        connection.info["is_idle"] = self._lock(connection, "pg_try_advisory_xact_lock_shared")

    def _lock(self, connection: Connection, function: str) -> bool:
        # Locks with two keys are apart from those with one, which applications mostly use.
        keys = f"{_LOCK_CLASS}, {crc32(str(self._schema).encode()) >> 1}"
        return bool(connection.exec_driver_sql(f"SELECT {function}({keys})").scalar())

    def _begin(self, connection: Connection, level: str, settings: Settings) -> None:
        schema = sql.Identifier(str(self._schema)).as_string()
        settings = {"search_path": schema, **_IN_TRANSACTIONS, **settings}
        changes = "".join(f"; SET LOCAL {name} = {value}" for name, value in settings.items())
        statements = f"BEGIN ISOLATION LEVEL {level}{changes}"
        connection.exec_driver_sql(statements, execution_options={"no_parameters": True})


def copy_in(connection: Connection, table: TableClause, rows: Iterable[Sequence[Any]]) -> None:
    names = sql.SQL(", ").join(sql.Identifier(column.name) for column in table.c)
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table.name), names)
    with _cursor(connection) as cursor, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def stream(connection: Connection, query: str) -> Iterator[Sequence[Any]]:
    """Yield rows as they arrive. A server's cursor would fetch so many, however large they are."""
    with _cursor(connection) as cursor:
        yield from cursor.stream(query.encode())


@contextmanager
def _cursor(connection: Connection) -> Iterator[psycopg.Cursor[Any]]:
    driver = _driver(connection)
    try:
        with driver.cursor() as cursor:
            yield cursor
    except psycopg.Error as error:
        raise _failure(connection.get_execution_options()["store"], error, driver.broken) from None


def _driver(connection: Connection) -> psycopg.Connection[Any]:
    driver: Any = connection.connection.driver_connection
    return driver  # type: ignore[no-any-return]


def _failure(name: str, error: BaseException, is_dropped: bool) -> StoreError:
    if is_dropped:
        return DroppedError(f"lost the connection to {name} ({cause_of(error)})")
    advice = ""
    if isinstance(
        error, psycopg.errors.InsufficientPrivilege | psycopg.errors.ReadOnlySqlTransaction
    ):
        advice = "; use a role and a server that allow this"
    return StoreError(f"cannot use {name}: {cause_of(error)}{advice}")
