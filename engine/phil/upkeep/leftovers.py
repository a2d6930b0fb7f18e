"""Removes the files of writes that never committed. Only the store's one writer may do so."""

import shutil

from phil.index.files import Folder
from phil.store.ledger import Ledger
from phil.store.market import load_market
from phil.store.tidying import all_ledgers
from phil.upkeep.names import number_of, revision_of


def remove_leftovers(ledger: Ledger, of_documents: Folder, of_ads: Folder) -> None:
    if of_documents.names():
        _remove_later(of_documents, ledger.head()[0].number)
    if of_ads.names():
        market = load_market(ledger)
        _remove_later(of_ads, number_of(market.revision) if market else 0)
    if others := {*of_documents.path.parent.glob("[0-9]*")} - {of_documents.path}:
        real = {str(each.collection) for each in all_ledgers(ledger.connection).values()}
        for folder in others:
            if folder.name.isdecimal() and folder.name not in real:  # its first write never ended
                shutil.rmtree(folder, ignore_errors=True)


def _remove_later(folder: Folder, head: int) -> None:
    folder.remove(lambda name: (revision_of(name) or 0) > head)
