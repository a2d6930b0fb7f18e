"""What a sync retires. A row remembers the file that first brought it, or last synced it."""

import os
import secrets
from collections import Counter
from collections.abc import Iterable

from xxhash import xxh3_64_intdigest as key_of

from phil.ads.changes import Pair
from phil.ads.tree import Tree
from phil.campaigns import Form
from phil.store.market import LEVELS, AdRow, Row

_FORMS = 8  # a file's key ends in its form


def source_key(source: str, form: Form) -> int:
    """Records and pipes have no lasting name, so each import of them counts as another file."""
    is_file = os.path.isfile(source)  # noqa: PTH113 (is_file can raise)
    key = key_of(os.fsencode(os.path.realpath(source))) if is_file else secrets.randbits(64)
    return key // (2 * _FORMS) * _FORMS + form


class Scope:
    """The rows that an import's files should still have, once it has touched those that they do.

    A file speaks only for the advertisers that the import names, unless it is among the `shared`,
    which may hold anyone's ads. Then it also speaks for any file of which it has half the ads.
    """

    def __init__(
        self, tree: Tree, keywords: Iterable[Pair], files: set[int], shared: set[int], whole: bool
    ) -> None:
        ads = [row for row in tree.before.values() if isinstance(row, AdRow)]
        earlier = [*ads, *(old for old, _ in keywords if old)]
        had = Counter(row.source for row in ads if row.status != "removed")
        lacks = Counter(row.source for row in tree.live(AdRow) if row.number not in tree.before)
        self._tree, self._whole = tree, whole
        self._shared = shared and shared | {key for key in had if had[key] >= lacks[key]}
        forms = {Form.flat, *(key % _FORMS for key in files)}  # an export of Phil's is flat
        sources = {row.source for row in earlier if row.status != "removed"}
        self._versions = files | {key for key in sources if key % _FORMS in forms}
        given = (tree.rows[number] for number in tree.before)
        self._owners = {tree.owner(row) for row in given if not isinstance(row, AdRow)}

    def __contains__(self, row: Row) -> bool:
        if row.source in self._shared:
            return True
        if not (self._whole or row.source in self._versions):
            return False
        owner = self._tree.owner(row)
        is_theirs = self._shared and row.source in self._versions and self._is_lone(owner)
        return owner in self._owners or bool(is_theirs)

    def retire(self) -> None:
        """Remove the rows of the tree that were not given, unless something is still under them."""
        tree, needed = self._tree, set[int]()
        for kind in reversed(LEVELS):
            absent = (row for row in tree.live(kind) if row.number not in tree.before)
            tree.set_status([r for r in absent if r.number not in needed and r in self], "removed")
            needed = {row.parent for row in tree.live(kind)}

    def _is_lone(self, owner: str) -> bool:
        """Say whether an advertiser is only the name of an ad that had none."""
        ad = self._tree.find(AdRow, 0, owner)
        return bool(ad and self._tree.lineage(ad)[1].name == owner)
