"""Diversifies another engine's results, by searching them as a collection of their own."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from phil.arrays import Floats
from phil.documents import Document, as_records, checked
from phil.index.model import Model
from phil.index.segment import analyze, build_segment
from phil.index.snapshot import Part, Snapshot
from phil.index.vectors import Vectors, build_vectors
from phil.search.answer import Answer, Reasons
from phil.search.claims import claims_of_ranking
from phil.search.meanings import Meanings
from phil.search.options import DIVERSITY, Options, check_query, options_of
from phil.search.pool import Pool, ask
from phil.search.ranking import results_of
from phil.text.analyzer import Analyzer, analyzer_for
from phil.text.languages import DEFAULT_LANGUAGE, language_named

MAX_GROUPED = 1_000  # grouping is quadratic, so later candidates keep their order


def rerank(
    query: str,
    candidates: Iterable[Mapping[str, Any]],
    k: int = 10,
    *,
    offset: int = 0,
    diversity: float = DIVERSITY,
    language: str = DEFAULT_LANGUAGE,
) -> Answer:
    """Reorder documents, given best first, so that each meaning has places in proportion.

    A candidate may carry its engine's `score`.
    """
    options = options_of(k, offset, diversity, "hybrid", False)
    return rerank_with(analyzer_for(language_named(language)), None, query, candidates, options)


def rerank_with(
    analyzer: Analyzer,
    model: Model | None,
    query: str,
    candidates: Iterable[Mapping[str, Any]],
    options: Options,
) -> Answer:
    check_query(query)
    documents, given = _distinct(candidates)
    segment = build_segment(analyzer, [analyze(analyzer, range(len(documents)), documents)])
    part = Part.whole(segment)
    if model:
        arrays = build_vectors(model, segment, lambda steps: None)
        part = replace(part, vectors=Vectors.from_arrays(model, arrays))
    snapshot, order = Snapshot(analyzer, [part], model), np.arange(len(documents))
    scores = _by_rank(len(order)) if given is None else given
    reasons = None
    if documents and options.diversity:
        pool = Pool(snapshot, ask(snapshot, query, use_network=True), order[:MAX_GROUPED])
        standing = scores[:MAX_GROUPED] if given is None else _standing(given[:MAX_GROUPED])
        meanings = Meanings(pool, claims_of_ranking(pool, standing))
        chosen = meanings.order(options.stop, options.diversity)
        order = np.append(chosen, order[MAX_GROUPED:])
        reasons = Reasons(pool, chosen.tolist(), ["given"], scores[None], meanings)
    order = order[: options.stop]
    return Answer(query, results_of(snapshot, order, scores[order], options, reasons), 0)


def _distinct(candidates: Iterable[Mapping[str, Any]]) -> tuple[list[Document], Floats | None]:
    """Return the first candidate with each id, and their scores if they all have one."""
    records = list(as_records(candidates, "candidate"))
    scores = [each.get("score") if isinstance(each, Mapping) else None for each in records]
    unscored = (
        {name: each[name] for name in each if name != "score"} if isinstance(score, Real) else each
        for each, score in zip(records, scores, strict=True)
    )
    firsts: dict[str, tuple[Document, Any]] = {}
    for document, score in zip(checked(unscored, "candidate"), scores, strict=True):
        firsts.setdefault(document.id, (document, score))
    documents, given = [pair[0] for pair in firsts.values()], [pair[1] for pair in firsts.values()]
    scored = all(isinstance(score, Real) and isfinite(score) for score in given)
    return documents, np.array(given, np.float64) if scored else None


def _standing(scores: Floats) -> Floats:
    """Put an engine's scores, which may rise as distances do, on a scale from 1 down to 0.5."""
    if scores[0] != scores[-1]:
        fall = (scores[0] - scores) / (scores[0] - scores[-1])
        if (np.diff(fall) >= 0).all():
            standing: Floats = 1 - fall / 2
            return standing
    return _by_rank(len(scores))


def _by_rank(count: int) -> Floats:
    """Return scores that fall as those of a typical specific query do."""
    return (1.0 + np.arange(count)) ** -0.15
