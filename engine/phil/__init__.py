"""Search that learns a collection's concepts and shows each meaning of a query in proportion."""

from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING

from phil.errors import InputError, PhilError, StoreError
from phil.progress import Progress, silent

if TYPE_CHECKING:
    from phil.ads.slate import ShownAd, Slate
    from phil.collection import Collection
    from phil.readers import read_documents, read_records, read_texts
    from phil.search.answer import Answer, Hit, Meaning
    from phil.search.reranking import rerank
    from phil.summaries.summarizing import Summary, summarize

__all__ = [
    "Answer",
    "Collection",
    "Hit",
    "InputError",
    "Meaning",
    "PhilError",
    "ShownAd",
    "Slate",
    "StoreError",
    "Summary",
    "open",
    "read_documents",
    "read_records",
    "read_texts",
    "rerank",
    "summarize",
]

# These are imported on first use, so that `phil --help` does not wait for Numba.
_HOMES = {
    "Answer": "search.answer",
    "Collection": "collection",
    "Hit": "search.answer",
    "Meaning": "search.answer",
    "ShownAd": "ads.slate",
    "Slate": "ads.slate",
    "Summary": "summaries.summarizing",
    "read_documents": "readers",
    "read_records": "readers",
    "read_texts": "readers",
    "rerank": "search.reranking",
    "summarize": "summaries.summarizing",
}


def open(
    store: str | PathLike[str] = "phil.db", collection: str = "default", progress: Progress = silent
) -> "Collection":
    """Open a collection in a SQLite file or at a Postgres URL. The first write makes it."""
    from phil.collection import Collection

    return Collection(store, collection, progress)


def __getattr__(name: str) -> object:
    if name in ("classify", "dpp"):
        return import_module(f"phil.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'phil' has no attribute {name!r}")
    return getattr(import_module(f"phil.{_HOMES[name]}"), name)
