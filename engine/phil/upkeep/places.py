"""Where a store's derived files are: a folder for each collection, named by its number."""

import os
import shutil
from pathlib import Path

from sqlalchemy import Connection
from xxhash import xxh3_64_hexdigest

from phil.index.files import Folder
from phil.index.images import Images
from phil.store.database import Database
from phil.store.ledger import Ledger
from phil.store.tidying import all_ledgers, postgres_identity


class Places:
    def __init__(self, database: Database) -> None:
        self.images = Images()
        self._store = database.path
        self._root = Path(f"{database.path}.index") if database.path else None

    def folder(self, ledger: Ledger, *inner: str) -> Folder:
        # The files hold the documents' text, so they are as private as the store.
        mode = self._store.stat().st_mode & 0o666 if self._store else 0o600
        path = self._root_for(ledger.connection).joinpath(str(ledger.collection), *inner)
        return Folder(path, mode, self.images)

    def remove_strays(self, connection: Connection) -> None:
        """Remove the folders of collections whose first write never ended. Only a writer may."""
        root = Folder(self._root_for(connection), 0, self.images)
        if len(found := set(filter(str.isdecimal, root.names()))) > 1:
            for name in found - {str(each.collection) for each in all_ledgers(connection).values()}:
                shutil.rmtree(root.path / name, ignore_errors=True)

    def _root_for(self, connection: Connection) -> Path:
        if self._root is None:
            cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
            self._root = Path(cache, "phil", xxh3_64_hexdigest(postgres_identity(connection)))
        return self._root
