"""Summaries of texts, and of a query's hits."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from phil.documents import Text
from phil.index.snapshot import Snapshot
from phil.search.options import DIVERSITY, check_query, options_of
from phil.search.ranking import search
from phil.summaries.budget import Budget, budget_of
from phil.summaries.choosing import choose
from phil.summaries.focus import Focus, focus_of
from phil.summaries.sources import read_sentences
from phil.summaries.terms import terms_of
from phil.text.analyzer import Analyzer, analyzer_for
from phil.text.languages import DEFAULT_LANGUAGE, language_named

_log = logging.getLogger("phil")


@dataclass(frozen=True)
class Sentence:
    text: str
    source: str  # the id of its document


@dataclass(frozen=True)
class Summary:
    """Sentences in the order of their documents, and of each document's text."""

    sentences: list[Sentence]

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def summarize(
    documents: Iterable[Text] | Text,
    *,
    words: int | None = None,
    sentences: int | None = None,
    language: str = DEFAULT_LANGUAGE,
) -> Summary:
    """Choose whole sentences that cover the documents, within both limits or else 100 words.

    A document is a record or a string. The source of one with no id is its index, as a string.
    """
    budget = budget_of(words, sentences)
    return _summary(documents, analyzer_for(language_named(language)), budget, None)


def summarize_hits(
    snapshot: Snapshot, query: str, k: int, words: int | None, sentences: int | None
) -> Summary:
    check_query(query)
    budget = budget_of(words, sentences)
    answer = search(snapshot, query, options_of(k, 0, DIVERSITY, "hybrid", False), None)
    if not answer:
        _log.warning("the query has no hits to summarize")
        return Summary([])
    if answer.corrected:
        _log.warning("nothing matches %r, so this is a summary for %r", query, answer.suggestion)
    hits, focus = focus_of(snapshot, answer)
    return _summary([hit.document for hit in hits], snapshot.analyzer, budget, focus)


def _summary(
    documents: Iterable[Text] | Text, analyzer: Analyzer, budget: Budget, focus: Focus | None
) -> Summary:
    found = read_sentences(documents, analyzer.language)
    chosen = choose(found, terms_of(found.texts, analyzer), budget, focus).tolist()
    return Summary([Sentence(found.texts[at], found.ids[found.documents[at]]) for at in chosen])
