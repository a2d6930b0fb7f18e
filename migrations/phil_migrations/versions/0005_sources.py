"""The files that documents came from, and what they were before labels were written."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "phil_sources",
        sa.Column("collection", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("first_number", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("last_number", sa.BigInteger(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "phil_originals",
        sa.Column("collection", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("number", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
