"""Compounds, the scale of texts, and what a network needs to be learned again in the same way."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("phil_networks", _number("documents", sa.BigInteger(), 0))
    op.add_column("phil_networks", sa.Column("asked", sa.Integer()))
    op.add_column("phil_networks", _number("texts", sa.Integer(), 0))
    op.add_column("phil_networks", _number("length", sa.Double(), 3))
    op.add_column("phil_networks", _number("spread", sa.Double(), 0.5))
    op.add_column("phil_terms", _number("repeats", sa.Double(), 1))
    op.add_column("phil_terms", _number("clean", sa.Double(), 1))
    op.create_table(
        "phil_compounds",
        *_keys("collection", "node"),
        sa.Column("gain", sa.Double(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "phil_lessons",
        *_keys("collection", "number"),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("title", "text")),
    )


def _keys(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer(), primary_key=True, autoincrement=False) for name in names]


def _number(name: str, kind: sa.types.TypeEngine[Any], default: float) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=sa.text(str(default)))
