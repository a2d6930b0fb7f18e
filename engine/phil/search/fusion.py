"""Scores candidates by their words and their concepts, then by likeness to the best of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.index.cosines import fill_signals
from phil.index.postings import K1, B
from phil.kernels import kernel, uint64
from phil.search.pool import Pool
from phil.sparse import cosines_to_centroid
from phil.text.bags import count_terms

# Chosen on eight sets of abstracts, entities and products; halving any one changes little.
MATCH = {
    "keyword": 1.0,  # BM25, over the best candidate's
    "word_pairs": 0.4,  # the query's neighbouring words are neighbours here too
    "coverage": 0.65,  # the share of the query's weight that the document has
    "title_coverage": 0.2,  # the share of its idf that the title has
    "title_precision": 0.4,  # the share of the title's idf that the query has
    "exact_title": 0.4,  # the title is the query word for word, before stemming
    "concept": 0.1,  # the cosine of the concept vectors
    "implied_words": 0.8,  # the document has the concepts of the query's words that it lacks
}
FEEDBACK = {"word_feedback": 0.7, "concept_feedback": 0.7}  # cosines to the best ten's centroid
_FEEDBACK_DOCUMENTS = 10
_FEEDBACK_STEEPNESS = 8.0
_TITLES_SPELLED = 30
_PAIRED_TOKENS = 256  # of the query
_MATCH_SIGNALS = len(MATCH)
_TITLE_COVERAGE, _TITLE_PRECISION, _EXACT_TITLE, _CONCEPT, _IMPLIED = range(3, _MATCH_SIGNALS)
_NAMES = (*MATCH, *FEEDBACK)
_WEIGHTS = np.array([*MATCH.values(), *FEEDBACK.values()])


class Scores(NamedTuple):
    match: Floats  # before feedback, which pulls towards the commonest meaning
    final: Floats
    names: Sequence[str]
    parts: Floats  # a row for each name; they add up to the final scores


def fuse(pool: Pool) -> Scores:
    parts = _word_signals(pool.terms, pool.starts, pool.idf, pool.asked, pool.bm25, pool.coverage)
    _mark_exact_titles(pool, parts[_TITLE_COVERAGE] + parts[_TITLE_PRECISION], parts[_EXACT_TITLE])
    if (reading := pool.question.reading) and (model := pool.snapshot.model):
        fill_signals(
            *model.loadings, reading.dense, pool.terminals, pool.weights, pool.holds,
            *pool.concepts, pool.trust, parts[_CONCEPT], parts[_IMPLIED],
        )  # fmt: skip
    match, heed = _weigh(parts, pool.trust * bool(pool.concept_count))
    by_word, by_concept = parts[-2], parts[-1]
    starts, terms, counts = count_terms(pool.terms, pool.starts, len(pool.idf))
    weights = _unit_bm25(starts, terms, counts, pool.idf, pool.snapshot.mean_length)
    by_word *= cosines_to_centroid(starts, terms, weights, len(pool.idf), heed)
    if pool.concept_count:
        by_concept *= cosines_to_centroid(*pool.concepts, pool.concept_count, heed)
    return Scores(match, match + by_word + by_concept, _NAMES, parts)


def _mark_exact_titles(pool: Pool, agreement: Floats, exact: Floats) -> None:
    alike = (agreement > 1.999).nonzero()[0][:_TITLES_SPELLED]
    if len(alike):
        asked = pool.snapshot.analyzer.split([pool.question.text])
        spellings = asked.spellings()
        words = [spellings[word].decode() for word in asked.words.tolist()]
        for candidate, position in zip(alike.tolist(), pool.positions[alike].tolist(), strict=True):
            segment, document = pool.snapshot.locate(position)
            exact[candidate] = segment.title_words(document) == words


@kernel
def _word_signals(
    terms: Ints, starts: Ints, idf: Floats, asked: int, bm25: Floats, coverage: Floats
) -> Floats:
    """Return a row for each signal, with the first five filled in."""
    signals, best = np.zeros((len(_WEIGHTS), len(bm25))), bm25.max() or 1.0
    query = terms[: min(starts[0], _PAIRED_TOKENS)]
    together, titled = np.zeros(len(query) + 1), np.full(asked, -1)
    query_idf = 1e-30
    for term in range(asked):
        query_idf += idf[term]
    for document in range(len(bm25)):
        title, text, stop = starts[2 * document], starts[2 * document + 1], starts[2 * document + 2]
        title_idf, matched, covered, pairs = 1e-30, 0.0, 0.0, 0.0
        for term in terms[title:text]:
            title_idf += idf[term]
            if term < asked:
                matched += idf[term]
                covered += (titled[term] != document) * idf[term]
                titled[term] = document
        for token in range(title + 1, stop if len(query) > 1 else 0):
            if max(terms[token], terms[token - 1]) < asked and token != text:
                for at in range(1, len(query)):
                    together[at] += query[at] == terms[token] and query[at - 1] == terms[token - 1]
        for at in range(1, len(query)):
            pairs += min(idf[query[at - 1]], idf[query[at]]) * together[at] / (together[at] + K1)
            together[at] = 0
        column = signals[:, document]
        column[0], column[1], column[2] = bm25[document] / best, pairs / best, coverage[document]
        column[3], column[4] = covered / query_idf, matched / title_idf
    return signals


@kernel
def _weigh(signals: Floats, trust: float) -> tuple[Floats, Floats]:
    """Weigh the signals in place, so that the best match is 1. Return the matches, and the heed
    that feedback pays to each candidate."""
    size = signals.shape[1]
    match, heed = np.zeros(size), np.zeros(size)
    for signal in range(_MATCH_SIGNALS):
        for candidate in range(size):
            match[candidate] += _WEIGHTS[signal] * signals[signal, candidate]
    top = match.max() or 1.0
    for candidate in range(size):
        match[candidate] /= top
        for signal, weight in enumerate(_WEIGHTS):
            is_match = signal < _MATCH_SIGNALS
            signals[signal, candidate] = (
                weight * signals[signal, candidate] / top if is_match else weight
            )
        signals[-1, candidate] *= trust
    unheeded = match.copy()
    for _ in range(min(_FEEDBACK_DOCUMENTS, size)):
        leader = unheeded.argmax()
        heed[leader], unheeded[leader] = np.exp(_FEEDBACK_STEEPNESS * (match[leader] - 1)), -1
    return match, heed


@kernel
def _unit_bm25(
    starts: Ints, terms: Ints, counts: Floats, idf: Floats, mean_length: float
) -> Floats:
    weights = np.empty(len(counts), np.float32)
    for row in range(len(starts) - 1):
        entries = range(uint64(starts[row]), uint64(starts[row + 1]))
        length = squares = np.float32(0)
        for entry in entries:
            length += counts[entry]
        damping = np.float32(K1 * (1 - B + B * length / mean_length))
        for entry in entries:
            weights[entry] = idf[terms[entry]] * counts[entry] / (counts[entry] + damping)
            squares += weights[entry] ** 2
        scale = np.float32(1 / np.sqrt(squares + 1e-30))
        for entry in entries:
            weights[entry] *= scale
    return weights
