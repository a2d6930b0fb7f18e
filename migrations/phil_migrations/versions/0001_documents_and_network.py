"""Collections, their documents and revisions, and their networks."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "phil_collections",
        _key("id"),
        _value("name", sa.Text(), unique=True),
        _value("language", sa.Text()),
    )
    op.create_table(
        "phil_revisions",
        _key("collection"),
        _key("revision"),
        _value("token", sa.Text()),
        _value("last_number", sa.BigInteger()),
    )
    op.create_table(
        "phil_documents",
        sa.Column("number", number, primary_key=True, autoincrement=False),
        _value("collection", sa.Integer()),
        _value("id", sa.Text()),
        _value("body", sa.Text()),
        sa.UniqueConstraint("collection", "id"),
    )
    op.create_table(
        "phil_deletions",
        _key("collection"),
        _key("revision"),
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "phil_networks",
        _key("collection"),
        _value("revision", sa.Integer()),
        _value("last_number", sa.BigInteger()),
    )
    op.create_table(
        "phil_terms",
        _key("collection"),
        _key("node"),
        _value("stem", sa.Text()),
        _value("word", sa.Text()),
        _value("share", sa.Double()),
        _value("universal", sa.Double()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "phil_concepts",
        _key("collection"),
        _key("node"),
        _value("low", sa.Double()),
        _value("middle", sa.Double()),
        _value("high", sa.Double()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "phil_links",
        _key("collection"),
        _key("child"),
        _key("parent"),
        _value("weight", sa.Double()),
        sqlite_with_rowid=False,
    )


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer(), primary_key=True, autoincrement=False)


def _value(name: str, kind: sa.types.TypeEngine[Any], unique: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, unique=unique)
