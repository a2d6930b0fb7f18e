"""Turns strings and records into the sentences that a summary draws on."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phil.arrays import Ints
from phil.documents import Document, Text, as_records, checked, from_body
from phil.summaries.budget import count_words
from phil.summaries.fields import prose_of
from phil.summaries.pieces import pieces_of


class Sentences(NamedTuple):
    """The documents' sentences in order, and then their headings, which are never quoted."""

    texts: list[str]
    documents: Ints  # the number of the document that each is from
    places: Ints  # how many of that document's sentences come before it
    lengths: Ints  # in words, of the sentences alone
    ids: list[str]  # of the documents


def read_sentences(given: Iterable[Text] | Text, language: str) -> Sentences:
    sentences: list[tuple[str, int, int]] = []
    headings: list[tuple[str, int, int]] = []
    read = [(each.id, _title(each), from_body(each.body)) for each in _documents(given)]
    ids = [key for key, _, _ in read]
    for number, texts in enumerate(prose_of([record for _, _, record in read])):
        title, first = read[number][1], len(sentences)
        for text in texts or [title]:
            for piece, is_sentence in pieces_of(text, language):
                place = len(sentences) - first
                (sentences if is_sentence else headings).append((piece, number, place))
        if title and texts:
            headings.append((title, number, 0))
    pieces = sentences + headings
    documents, places = np.array([each[1:] for each in pieces], np.int64).reshape(-1, 2).T
    lengths = np.array([count_words(text) for text, _, _ in sentences], np.int64)
    return Sentences([text for text, _, _ in pieces], documents, places, lengths, ids)


def _documents(given: Iterable[Text] | Text) -> Iterable[Document]:
    """A string, or a record with no id, is known by its index."""

    def with_id(index: int, each: Text) -> Mapping[str, object] | Document:
        record = {"text": each} if isinstance(each, str) else each
        if isinstance(record, Mapping) and not record.keys() & {"id", "_id"}:
            return {"id": index, **record}
        return record

    several = [given] if isinstance(given, str | Mapping | Document) else given
    return checked((with_id(*pair) for pair in enumerate(as_records(several, "text"))), "text")


def _title(document: Document) -> str:
    """The readers give a file that has no title its name for one."""
    path = Path(document.id.removesuffix(".gz"))
    return "" if path.name == document.title and path.is_absolute() else document.title
