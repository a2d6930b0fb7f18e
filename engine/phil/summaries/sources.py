"""Turns strings and records into the sentences that a summary draws on."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phil.arrays import Ints
from phil.documents import Document, Text, as_records, checked, from_body, title_and_text
from phil.summaries.budget import count_words
from phil.summaries.paragraphs import has_stop
from phil.summaries.splitting import sentences_of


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
    ids: list[str] = []
    for number, document in enumerate(_documents(given)):
        ids.append(document.id)
        title, text = _prose(document)
        found, first = sentences_of(text, language), len(sentences)
        for piece, is_sentence in zip(found, _are_sentences(found), strict=True):
            (sentences if is_sentence else headings).append((piece, number, len(sentences) - first))
        if title:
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


def _prose(document: Document) -> tuple[str, str]:
    """Return a title and a text. Other fields are read only where the record has no `text`."""
    record = from_body(document.body)
    text = title_and_text({"text": record["text"]})[1] if "text" in record else document.text
    # The readers give a file that has no title its name for one.
    path = Path(document.id.removesuffix(".gz"))
    title = "" if path.name == document.title and path.is_absolute() else document.title
    return (title, text) if text.strip() else ("", title)


def _are_sentences(pieces: list[str]) -> list[bool]:
    """Where most of a text ends in stops, the rest is headings, bylines, menus and tables."""
    stops = [*map(has_stop, pieces)]
    balance = sum(
        len(each) if stop else -len(each) for each, stop in zip(pieces, stops, strict=True)
    )
    return stops if balance > 0 else [True] * len(pieces)
