"""Classifiers."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "phil_classifiers",
        *_keys(),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("token", "about")),
    )
    op.create_table(
        "phil_classifier_parts",
        *_keys(),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
    )


def _keys() -> list[sa.Column[Any]]:
    return [
        sa.Column("collection", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text(), primary_key=True),
    ]
