"""A collection's ads at one revision, under its network: found in derived files, or made again."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phil.ads.deriving import files_of
from phil.ads.implying import is_telling
from phil.ads.inventory import Inventory, Standing
from phil.ads.relevance import FLOOR, Judge
from phil.ads.wording import Wording, wording_for
from phil.arrays import Ints
from phil.index.files import Arrays, Folder
from phil.index.snapshot import Part, Snapshot
from phil.index.vectors import Vectors, build_vectors
from phil.progress import Progress
from phil.store.market import Market
from phil.upkeep.names import number_of, revision_of, stamp_of, sweep
from phil.upkeep.state import State

RESERVE = 10_000  # micros
TOKEN_SECONDS = 3600


@dataclass(frozen=True)
class Stock:
    market: Market
    inventory: Inventory
    extras: Arrays
    standing: Standing
    state: State  # of the documents and the network
    folder: Folder
    progress: Progress

    def sweep(self) -> None:
        """Remove the files of earlier revisions and networks. Later ones may be a writer's."""
        ours, network = f"{self.market.wording}.", self.state.network
        of_later_networks = {
            name
            for name in self.folder.names()
            if name.startswith(ours)
            and (revision_of(name.removeprefix(ours)) or 0) > (network.number if network else 0)
        }
        used = {*files_of(self.market), self._vectors_file, *of_later_networks}
        sweep(self.folder, number_of(self.market.revision), used)

    @property
    def reserve(self) -> int:
        return RESERVE if self.market.reserve is None else self.market.reserve

    @property
    def floor(self) -> float:
        return FLOOR if self.market.floor is None else self.market.floor

    @property
    def token_seconds(self) -> int:
        return self.market.token_seconds or TOKEN_SECONDS

    @cached_property
    def bids(self) -> Ints:
        """An ad that has no bid bids the reserve."""
        return np.where(self.standing.bids < 0, self.reserve, self.standing.bids)

    @cached_property
    def wording(self) -> Wording:
        return wording_for(self.state.analyzer)

    @cached_property
    def words(self) -> Snapshot:
        """All of the ads, without the network."""
        return Snapshot(self.state.analyzer, [Part.whole(self.inventory.ads)], None)

    @cached_property
    def snapshot(self) -> Snapshot:
        model, ads = self.state.model, self.inventory.ads
        if not (model and is_telling(model) and ads.size):
            return self.words
        arrays = self.folder.load(self._vectors_file) or self.folder.save(
            self._vectors_file,
            build_vectors(model, ads, lambda n: self.progress("Reading the ads", n, ads.size)),
        )
        part = replace(self.words.parts[0], vectors=Vectors.from_arrays(model, arrays))
        return Snapshot(self.state.analyzer, [part], model)

    @cached_property
    def retrievable(self) -> Snapshot:
        """The active ads that a query can reach by more than their keywords' words."""
        alive = self.standing.active & (self.inventory.by_text | self.inventory.by_concept)
        part = replace(self.snapshot.parts[0], alive=alive)
        return Snapshot(self.state.analyzer, [part], self.snapshot.model)

    @cached_property
    def with_documents(self) -> Snapshot:
        """The documents, and then the ads."""
        if not self.state.snapshot.documents:
            return self.snapshot
        parts = [*self.state.snapshot.parts, *self.snapshot.parts]
        return Snapshot(self.state.analyzer, parts, self.snapshot.model)

    @cached_property
    def vocabulary(self) -> Snapshot:
        return Snapshot(self.state.analyzer, [Part.whole(self.inventory.vocabulary)], None)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.snapshot, self.extras, self.with_documents)

    def position_of(self, number: int) -> int:
        return int(self.inventory.ads.numbers.searchsorted(number))

    def name(self, number: int) -> str:
        return self.standing.names.at(number).decode()

    @property
    def _vectors_file(self) -> str:
        network = self.state.network
        return f"{self.market.wording}.{stamp_of(network) if network else ''}.vectors"
