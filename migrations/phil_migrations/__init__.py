"""The store's schema, as Alembic migrations."""

HEAD = "0005"  # known here so that opening an up-to-date store need not import Alembic
VERSION_TABLE = "phil_version"
