"""Makes a store's derived files again from its rows, and leaves no deleted text behind."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from phil.ads.office import Office
from phil.errors import StoreError
from phil.index.model import Model
from phil.store.erasing import erase_old_pages
from phil.store.market import load_market
from phil.store.networks import last_recipe
from phil.store.tidying import all_ledgers
from phil.text.analyzer import Analyzer, Tokens
from phil.upkeep.keeper import Keeper
from phil.upkeep.learning import learn_network
from phil.upkeep.names import revision_of


def rebuild(keeper: Keeper) -> dict[str, int]:
    with keeper.database.reading() as connection:
        names = list(all_ledgers(connection))
    counts = Counter(collections=len(names), documents=0, ads=0, relearned=0)
    try:
        for name in names:
            with _old_files_gone(each := Keeper(keeper.database, name, keeper.progress)):
                counts.update(_rebuild_one(each))
    finally:
        keeper.expire()
    keeper.progress("Erasing old pages", 0, None)
    erase_old_pages(keeper.database)
    return dict(counts)


@contextmanager
def _old_files_gone(keeper: Keeper) -> Iterator[None]:
    """Other work goes on if it cannot remove a file. This must not, having promised to."""
    with keeper.reading() as ledger:
        folders = keeper.folder(ledger), keeper.folder(ledger, "ads")
    old = [{name for name in folder.names() if revision_of(name) is not None} for folder in folders]
    yield
    used = keeper.state().files()
    for folder, names in zip(folders, old, strict=True):
        folder.remove((unwanted := names - used).__contains__)
        if unwanted & folder.names():
            raise StoreError(
                f"cannot remove the old files in {folder.path}; "
                "run `phil rebuild` as their owner, or delete that folder"
            )


def _rebuild_one(keeper: Keeper) -> dict[str, int]:
    with keeper.writing(anew=True) as write:
        write.rebuild()
    (office := Office(keeper)).rebuild()
    with keeper.reading() as ledger:
        market, recipe = load_market(ledger), last_recipe(ledger)
    state, ads = keeper.state(), office.latest()[0].words if market else None
    texts = [part.segment.tokens for part in [*state.parts.values(), *(ads.parts if ads else ())]]
    texts.append(state.analyzer.split(text for lesson in recipe.lessons for text in lesson))
    counts = {"documents": state.snapshot.documents, "ads": ads.documents if ads else 0}
    if not (state.model and _has_lost_terms(state.model, state.analyzer, texts)):
        return counts
    if any(counts.values()):
        learn_network(keeper, recipe, 0, ads)
    else:
        with keeper.writing() as write:
            write.drop_network()
    if market:
        office.prepare()
    return counts | {"relearned": 1}


def _has_lost_terms(model: Model, analyzer: Analyzer, texts: list[Tokens]) -> bool:
    """Say whether the network has a word or a compound that is no longer in any text."""
    is_used = np.zeros(len(model.keys) + 1, np.bool_)  # the last stands for any other term
    for tokens in texts:
        keys = analyzer.keys(tokens.spellings())
        is_used[model.terminals_of(keys)] = True
        is_used[model.lexicon.find(keys[tokens.words], tokens.starts).compounds] = True
    return not is_used[:-1].all()
