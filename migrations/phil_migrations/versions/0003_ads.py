"""Ads, with their parents and keywords, and the books."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_TEXT, _WHOLE, _REAL, _FLAG = sa.Text(), sa.BigInteger(), sa.Double[float](), sa.Boolean()


def upgrade() -> None:
    dates = {"start_date": _TEXT, "end_date": _TEXT}
    budget = {"daily_budget": _WHOLE, "shared_budget": _TEXT, "time_zone": _TEXT}
    _tree("phil_advertisers")
    _tree("phil_campaigns", **budget, **dates)
    _tree("phil_ad_groups", bid=_WHOLE, **dates)
    shown = {"title": _TEXT, "text": _TEXT, "url": _TEXT, "fields": _TEXT}
    _tree("phil_ads", **shown, bid=_WHOLE, default_bid=_WHOLE, in_stock=_FLAG, **dates)
    _tree("phil_keywords", match=_TEXT, negative=_FLAG, bid=_WHOLE, url=_TEXT, listed=_FLAG)
    op.create_index("phil_keywords_parent", "phil_keywords", ["collection", "parent"])
    op.create_index("phil_campaigns_parent", "phil_campaigns", ["collection", "parent"])
    _table(
        "phil_markets", {}, secret=_TEXT, revision=_TEXT, wording=_TEXT, ads=_WHOLE,
        unlearned=_WHOLE, turn=_WHOLE, reserve=_WHOLE, floor=_REAL, token_seconds=_WHOLE,
    )  # fmt: skip
    _table("phil_clicks", {"nonce": _TEXT}, at=_REAL, campaign=_WHOLE, ad=_WHOLE, charge=_WHOLE)
    _table("phil_spend", {"day": _TEXT, "campaign": _WHOLE}, micros=_WHOLE, turn=_WHOLE)
    _table("phil_responses", {"ad": _WHOLE}, exposure=_REAL, clicks=_WHOLE, turn=_WHOLE)
    op.create_index("phil_responses_turn", "phil_responses", ["collection", "turn"])
    keys = {"day": _TEXT, "term": _TEXT, "campaign": _WHOLE, "ad": _WHOLE}
    _table("phil_traffic", keys, impressions=_WHOLE, clicks=_WHOLE, micros=_WHOLE)


def _tree(table: str, /, **values: Any) -> None:
    shared = {"parent": _WHOLE, "name": _TEXT, "status": _TEXT, "source": _WHOLE}
    _table(table, {"number": _WHOLE}, **shared, foreign_id=_TEXT, held=_FLAG, **values)


def _table(table: str, keys: dict[str, Any], /, **values: Any) -> None:
    op.create_table(
        table,
        *(
            sa.Column(name, kind, primary_key=True, autoincrement=False)
            for name, kind in {"collection": sa.Integer(), **keys}.items()
        ),
        *(sa.Column(name, kind) for name, kind in values.items()),
        sqlite_with_rowid=False,
    )
