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
