"""The path of a query: retrieve a pool of candidates, score them, and order them by meaning."""

import logging
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, count, repeat

import numpy as np

from phil.arrays import Floats, Ints, Keys
from phil.index.cosines import products
from phil.index.passages import REACH
from phil.index.snapshot import Snapshot
from phil.kernels import in_parallel, kernel
from phil.search.answer import Answer, Reasons, Results
from phil.search.claims import NEAR_BEST, claims_of_search
from phil.search.fusion import Scores, fuse
from phil.search.meanings import Meanings
from phil.search.options import DIVERSITY, Options
from phil.search.pool import Pool, Question, ask, passage_vectors
from phil.spelling.correcting import correct

# The pool does not depend on the page, so pages neither repeat nor skip a hit.
POOL = 100
_BY_CONCEPT = 30  # more candidates, which need have none of the query's words
_LEAST_COSINE = 0.3  # keeps barely related documents off the page; set by judgement
_REACHES = REACH // 6, REACH  # a sentence and its surroundings, which may be on another subject
_HITS_AT_ONCE = 20_000
_NO_CONCEPTS = (
    "the collection has no concepts, so words were matched; "
    "`phil learn` finds some once there are a few dozen documents"
)

_log = logging.getLogger("phil")


def search(snapshot: Snapshot, query: str, options: Options, corrects: bool | None) -> Answer:
    """Answer a query, or its correction if it is one word that matches nothing.

    Plain BM25 does that only if asked, since a correction takes as long as many such searches.
    """
    is_plain = options.mode == "keyword" and not options.diversity
    if (not is_plain if corrects is None else corrects) and (text := _correction(snapshot, query)):
        return search(snapshot, text, options, False).standing_for(query)
    if not is_plain:
        results = _rank(snapshot, query, options)
        results.suggests = True
        return Answer(query, results, 0)
    keys = snapshot.analyzer.query(query)
    return Answer(query, _by_score(snapshot, keys, _one_run(len(keys)), options), 0)


def search_many(
    snapshot: Snapshot, queries: Sequence[str], options: Options, corrects: bool | None
) -> list[Answer]:
    if corrects or options.diversity or options.mode != "keyword":
        return [search(snapshot, query, options, corrects) for query in queries]
    step = _HITS_AT_ONCE // (options.stop + 1) + 1
    keys, starts = snapshot.analyzer.queries(queries)

    def answer_from(first: int) -> Iterator[Answer]:
        some = starts[first : first + step + 1]
        results = _by_score(snapshot, keys[some[0] : some[-1]], some - some[0], options)
        return map(Answer, queries[first : first + step], repeat(results), count())

    return list(chain.from_iterable(in_parallel(answer_from, range(0, len(queries), step))))


def meanings_of(snapshot: Snapshot, query: str) -> Meanings | None:
    """Return the meanings that a default search finds."""
    reasons = _rank(snapshot, query, Options(0, 1, DIVERSITY, "hybrid", False)).reasons
    return reasons and reasons.meanings


def results_of(
    snapshot: Snapshot, positions: Ints, scores: Floats, options: Options, reasons: Reasons | None
) -> Results:
    """Return the results of one query, whose ranking may run on past the page."""
    ids, width = snapshot.ids(positions), min(len(positions), options.stop)
    return Results(
        snapshot,
        positions[None],
        scores[None],
        ids,
        options.offset,
        width,
        options.explain,
        reasons,
    )


def _correction(snapshot: Snapshot, query: str) -> str | None:
    """Return what to search for in place of a lone word that no document has."""
    if len(query.split(maxsplit=1)) != 1:
        return None
    if any(snapshot.idf(snapshot.analyzer.query(query)).tolist()):
        return None
    corrected = correct(snapshot, query)
    return corrected if corrected != query else None


def _by_score(snapshot: Snapshot, keys: Keys, starts: Ints, options: Options) -> Results:
    offset, stop, _, _, explain, _ = options
    width = stop if stop < snapshot.documents else snapshot.documents
    positions, scores, ids = snapshot.best_by_keyword(keys, starts, width)
    return Results(snapshot, positions, scores, ids, offset, width, explain, None, True)


def _rank(snapshot: Snapshot, query: str, options: Options) -> Results:
    _, stop, diversity, mode, _, seed = options
    question = ask(snapshot, query, use_network=mode != "keyword")
    if mode == "concept" and not question.reading:
        _log.warning(_NO_CONCEPTS)
        mode = "keyword"
    retrieve = partial(
        _by_concept_or_passage if mode == "concept" else _by_keyword, snapshot, question
    )
    positions, retrieved = retrieve(POOL)
    census = None
    if mode == "hybrid":
        positions, census = _widened(snapshot, question, positions, bool(diversity))
    if not len(positions):
        return results_of(snapshot, positions, retrieved, options, None)
    pool = Pool(snapshot, question, positions)
    match, final, names, parts = _score(pool, mode, retrieved)
    if diversity:
        meanings = Meanings(pool, claims_of_search(pool, match, final, census))
        order = meanings.order(stop, diversity) if seed is None else _drawn(meanings, options)
    else:
        meanings, order = None, (-final).argsort(kind="stable")[:stop]
    ranked, scores = positions[order], final[order]
    if stop > len(positions) and len(retrieved) == POOL:
        # FAISS's shortlist changes with its length, so later pages rank every document exactly.
        more, lower = retrieve(snapshot.documents if mode == "concept" else stop)
        more, lower = more[:stop], lower[:stop]
        new = ~np.isin(more, positions)
        ranked = np.append(ranked, more[new])
        scores = np.append(scores, np.minimum(lower[new] / retrieved[-1], 1) * final.min())
    reasons = Reasons(pool, order.tolist(), names, parts, meanings)
    return results_of(snapshot, ranked, scores, options, reasons)


def _drawn(meanings: Meanings, options: Options) -> Ints:
    from phil.search.sampling import drawn_order  # which most searches need not wait for

    return drawn_order(meanings, options)


def _widened(
    snapshot: Snapshot, question: Question, positions: Ints, for_meanings: bool
) -> tuple[Ints, Ints | None]:
    """Add to BM25's candidates. Also return a census of the matches, if one was taken."""
    census = None
    if for_meanings and len(question.terms) == 1 and len(positions) == POOL:
        # For one word BM25 ranks mostly by shortness, which can hide a meaning with longer texts.
        census = snapshot.best_by_count(question.keys, _one_run(len(question.keys)), POOL)
        positions = _joined(positions, census)
    if question.reading:
        near, cosines = _by_concept(snapshot, question, _BY_CONCEPT)
        positions = _joined(positions, near[cosines > _LEAST_COSINE])
    return positions, census


@kernel
def _joined(known: Ints, more: Ints) -> Ints:
    positions, size = np.concatenate((known, more)), len(known)
    for position in more:
        if position not in known:
            positions[size] = position
            size += 1
    return positions[:size]


def _by_keyword(snapshot: Snapshot, question: Question, k: int) -> tuple[Ints, Floats]:
    starts = _one_run(len(question.keys))
    k = min(k, snapshot.documents)
    positions, scores, _ = snapshot.best_by_keyword(question.keys, starts, k, with_ids=False)
    found = np.count_nonzero(scores)
    return positions[0, :found], scores[0, :found].astype(np.float64)


def _by_concept(snapshot: Snapshot, question: Question, k: int) -> tuple[Ints, Floats]:
    assert question.reading
    return snapshot.best_by_concept(question.reading.concepts, question.reading.dense, k)


def _by_concept_or_passage(snapshot: Snapshot, question: Question, k: int) -> tuple[Ints, Floats]:
    """Judge a long document that has the query's words by the concepts of its best passage."""
    assert question.reading
    positions, cosines = _by_concept(snapshot, question, k)
    if not (snapshot.has_long and len(long := snapshot.best_long(question.keys, POOL))):
        return positions, cosines
    centres = snapshot.passages(question.terms, snapshot.idf(question.terms), long)[2]
    rows, dense = np.arange(len(long)), question.reading.dense
    vectors = (passage_vectors(snapshot, long, centres, reach) for reach in _REACHES)
    closeness = np.mean([products(*each, rows, dense) for each in vectors], axis=0)
    others = ~np.isin(positions, long)
    positions, cosines = np.append(positions[others], long), np.append(cosines[others], closeness)
    best = (-cosines).argsort(kind="stable")[: min(k, np.count_nonzero(cosines))]
    return positions[best], cosines[best]


def _score(pool: Pool, mode: str, retrieved: Floats) -> Scores:
    if mode != "hybrid":
        return Scores(retrieved / retrieved[0], retrieved, [mode], retrieved[None])
    match, final, names, parts = scores = fuse(pool)
    segment, first = pool.snapshot.locate(int(pool.positions[0]))
    if segment.id_keys[first] != pool.question.keys[-1]:
        return scores
    lead = np.zeros(len(final))  # the query is the first candidate's id
    lead[0] = final.max() * (1 + 2 * NEAR_BEST) - final[0] or 1
    return Scores(match, final + lead, [*names, "id"], np.vstack([parts, lead]))


@lru_cache
def _one_run(length: int) -> Ints:
    return np.array([0, length])
