"""Learning with no links between concepts, to measure the hierarchy against."""

from unittest.mock import patch

from phil.network import learning


def without_hierarchy():
    """Return a context in which the leaves may be as many as all concepts, and get no parents."""

    def unchanged(draft, *_):
        return draft

    return patch.multiple(
        learning, add_parents=unchanged, propose_children=unchanged, _FOR_PARENTS=0
    )
