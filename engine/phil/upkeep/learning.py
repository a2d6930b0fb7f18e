"""When and how a collection's network is learned."""

import numpy as np

from phil.errors import InputError
from phil.index.model import MAX_CONCEPTS, learn_from
from phil.network.learning import PASSES
from phil.store.networks import last_learned
from phil.upkeep.keeper import Keeper

FEWEST_DOCUMENTS = 20
_SAMPLE_DOCUMENTS = 64_000
_SAMPLE_TOKENS = 8_000_000


def is_due(keeper: Keeper) -> bool:
    """Say whether there is no network, or it has seen no more than half of the documents."""
    state = keeper.state()
    with keeper.reading() as ledger:
        learned = last_learned(ledger)
    last_number = learned.last_number if learned else 0
    unseen = sum(
        np.count_nonzero(part.alive[part.segment.numbers.searchsorted(last_number, side="right") :])
        for part in state.parts.values()
    )
    return bool(unseen >= max(state.snapshot.documents / 2, FEWEST_DOCUMENTS))


def check_settings(concepts: int | None, seed: int) -> None:
    if concepts is not None and not (isinstance(concepts, int) and 1 <= concepts <= MAX_CONCEPTS):
        raise InputError(f"concepts must be from 1 to {MAX_CONCEPTS:,}, not {concepts!r}")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"the seed must be a whole number from 0 up, not {seed!r}")


def learn_network(keeper: Keeper, concepts: int | None, seed: int) -> None:
    """Learn from a sample while others go on writing, then switch network and vectors together."""
    state = keeper.state()
    snapshot = state.snapshot
    if not snapshot.documents:
        raise InputError(
            "the collection has no documents to learn from; add some with `phil index`"
        )
    keeper.progress("Learning concepts", 0, PASSES)
    size = min(_SAMPLE_DOCUMENTS, max(int(_SAMPLE_TOKENS / snapshot.mean_length), FEWEST_DOCUMENTS))
    vocabulary, network = learn_from(
        state.analyzer,
        snapshot.sample(size),
        concepts,
        seed,
        on_pass=lambda: keeper.progress("Learning concepts", 1, PASSES),
    )
    with keeper.writing() as write:
        write.set_network(vocabulary, network, learned_at=state)
