"""A store's version, and the migrations that bring it up to date."""

import re
import threading

import sqlalchemy as sa
from sqlalchemy import Connection

from phil.errors import StoreError
from phil.store import schema
from phil_migrations import HEAD, VERSION_TABLE

_migrating = threading.Lock()  # Alembic keeps its context in a global


def version_of(connection: Connection, name: str) -> str | None:
    """Return the version of the store, if there is one. Refuse one that this Phil cannot know."""
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    return known_version(connection, name)


def known_version(connection: Connection, name: str) -> str:
    version = connection.scalar(sa.select(schema.version))
    if version is None:
        raise StoreError(f"{name} has lost the row of {VERSION_TABLE}; restore a backup elsewhere")
    if not re.fullmatch(r"\d{4}", str(version)) or str(version) > HEAD:
        raise StoreError(f"{name} was made by a newer Phil; upgrade Phil")
    return str(version)


def migrate(connection: Connection, name: str) -> None:
    """Make the tables or bring them up to date, within the caller's write."""
    if version_of(connection, name) == HEAD:  # another writer came first
        return
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "phil_migrations:")
    with _migrating:
        command.upgrade(settings, "head")
