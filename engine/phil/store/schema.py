"""The tables as queries see them. The migrations give their types and keys."""

from sqlalchemy import TableClause, column, table

from phil_migrations import VERSION_TABLE


def _table(name: str, columns: str) -> TableClause:
    return table(name, *map(column, columns.split()))


version = _table(VERSION_TABLE, "version_num")
collections = _table("phil_collections", "id name language")

# Each write adds a revision. Its random token tells it from the same revision of a restored copy.
revisions = _table("phil_revisions", "collection revision token last_number")

# A document's number is never used again: replacing it deletes one number and adds another.
documents = _table("phil_documents", "number collection id body")
deletions = _table("phil_deletions", "collection revision number")

# The documents with the numbers from the first to the last were read from the file at a path.
sources = _table("phil_sources", "collection first_number last_number path")

# A document that labels were written into has a digest of its body as it was given.
originals = _table("phil_originals", "collection number digest")

# Terms and concepts are nodes of one graph, so a link can join any two of them.
networks = _table(
    "phil_networks", "collection revision last_number documents asked texts length spread"
)
terms = _table("phil_terms", "collection node stem word share universal repeats clean")
compounds = _table("phil_compounds", "collection node gain")
concepts = _table("phil_concepts", "collection node low middle high")
links = _table("phil_links", "collection child parent weight")

# Texts that are learned from but not indexed, kept for when the network is learned again.
lessons = _table("phil_lessons", "collection number title text")

# Advertisers, campaigns, groups and ads are one tree and share their numbers. A keyword has a
# number of another series, and any of them as its parent.
_IN_TREE = "collection number parent name status source foreign_id held"
_DATES = "start_date end_date"
advertisers = _table("phil_advertisers", _IN_TREE)
campaigns = _table("phil_campaigns", f"{_IN_TREE} daily_budget shared_budget time_zone {_DATES}")
ad_groups = _table("phil_ad_groups", f"{_IN_TREE} bid {_DATES}")
ads = _table("phil_ads", f"{_IN_TREE} title text url fields bid default_bid in_stock {_DATES}")
keywords = _table("phil_keywords", f"{_IN_TREE} match negative bid url listed")
markets = _table(
    "phil_markets",
    "collection secret revision wording ads unlearned turn reserve floor token_seconds",
)

# The books. A row has the turn at which it last changed, so that a reader can catch up.
clicks = _table("phil_clicks", "collection nonce at campaign ad charge")
spend = _table("phil_spend", "collection day campaign micros turn")
responses = _table("phil_responses", "collection ad exposure clicks turn")
traffic = _table("phil_traffic", "collection day term campaign ad impressions clicks micros")

# A classifier's description is JSON, and its arrays are bytes, cut into parts.
classifiers = _table("phil_classifiers", "collection name token about")
classifier_parts = _table("phil_classifier_parts", "collection name number content")
