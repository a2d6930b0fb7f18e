"""Scores candidates by their words and their concepts, then by likeness to the best of them."""

from typing import NamedTuple

import numpy as np

from phil.arrays import Floats, Ints
from phil.index.postings import K1, B
from phil.kernels import kernel
from phil.search.pool import Pool
from phil.search.sparse import cosines_to_centroid
from phil.text.bags import count_terms

# The weights were fitted on the retrieval sets and rounded; halving any one changes little.
MATCH = {
    "keyword": 1.0,  # BM25, over the best candidate's
    "word_pairs": 0.4,  # the query's neighbouring words are neighbours here too
    "coverage": 0.4,  # the share of the query's idf that the document has
    "title_coverage": 0.2,  # and that its title has
    "title_precision": 0.2,  # the share of the title's idf that the query has
    "exact_title": 0.4,  # the title is the query word for word, before stemming
    "concept": 0.3,  # the cosine of the concept vectors
}
FEEDBACK = {"word_feedback": 0.8, "concept_feedback": 0.6}  # cosines to the best ten's centroid
_FEEDBACK_DOCUMENTS = 10
_FEEDBACK_STEEPNESS = 6.0
_TITLES_SPELLED = 30
_PAIRED_TOKENS = 256  # of the query


class Scores(NamedTuple):
    match: Floats  # before feedback, which pulls towards the commonest meaning
    final: Floats
    parts: dict[str, Floats]  # add up to the final scores


def fuse(pool: Pool) -> Scores:
    best = pool.bm25.max() or 1.0
    pairs, title_coverage, title_precision = _phrasing(
        pool.terms, pool.starts, pool.idf, pool.asked
    )
    signals = np.array(
        [
            pool.bm25 / best,
            pairs / best,
            pool.coverage,
            title_coverage,
            title_precision,
            _exact_titles(pool, title_coverage + title_precision),
            pool.cosines(),
        ]
    )
    signals *= np.array([*MATCH.values()])[:, None]
    match = signals.sum(axis=0)
    top = match.max() or 1.0
    match /= top
    parts = dict(zip(MATCH, signals / top, strict=True))
    leaders = (-match).argsort(kind="stable")[:_FEEDBACK_DOCUMENTS]
    trust = np.zeros(len(match))
    trust[leaders] = np.exp(_FEEDBACK_STEEPNESS * (match[leaders] - 1))
    starts, terms, counts = count_terms(pool.terms, pool.starts, len(pool.idf))
    weights = _unit_bm25(starts, terms, counts, pool.idf, pool.snapshot.mean_length)
    alike = cosines_to_centroid(starts, terms, weights, len(pool.idf), trust)
    parts["word_feedback"] = FEEDBACK["word_feedback"] * alike
    final = match + parts["word_feedback"]
    if pool.concept_count:
        alike = cosines_to_centroid(*pool.concepts, pool.concept_count, trust)
        parts["concept_feedback"] = FEEDBACK["concept_feedback"] * alike
        final += parts["concept_feedback"]
    return Scores(match, final, parts)


def _exact_titles(pool: Pool, agreement: Floats) -> Floats:
    exact, alike = np.zeros(len(agreement)), (agreement > 1.999).nonzero()[0][:_TITLES_SPELLED]
    if len(alike):
        asked = pool.snapshot.analyzer.split([pool.question.text])
        spellings = asked.spellings()
        words = [spellings[word].decode() for word in asked.words.tolist()]
        for candidate, position in zip(alike.tolist(), pool.positions[alike].tolist(), strict=True):
            segment, document = pool.snapshot.locate(position)
            exact[candidate] = segment.title_words(document) == words
    return exact


@kernel
def _phrasing(terms: Ints, starts: Ints, idf: Floats, asked: int) -> Floats:
    """Return each candidate's score for word pairs, and its title's coverage and precision."""
    signals = np.zeros((3, len(starts) // 2))
    query = terms[: min(starts[0], _PAIRED_TOKENS)]
    together, titled = np.zeros(len(query) + 1), np.full(asked, -1)
    query_idf = 1e-30
    for term in range(asked):
        query_idf += idf[term]
    for document in range(len(starts) // 2):
        title, text, stop = starts[2 * document], starts[2 * document + 1], starts[2 * document + 2]
        title_idf, matched = 1e-30, 0.0
        for term in terms[title:text]:
            title_idf += idf[term]
            if term < asked:
                matched += idf[term]
                signals[1, document] += (titled[term] != document) * idf[term] / query_idf
                titled[term] = document
        signals[2, document] = matched / title_idf
        for token in range(title + 1, stop if len(query) > 1 else 0):
            if terms[token] < asked and terms[token - 1] < asked and token != text:
                for at in range(1, len(query)):
                    together[at] += query[at] == terms[token] and query[at - 1] == terms[token - 1]
        for at in range(1, len(query)):
            weight = min(idf[query[at - 1]], idf[query[at]])
            signals[0, document] += weight * together[at] / (together[at] + K1)
            together[at] = 0
    return signals


@kernel
def _unit_bm25(
    starts: Ints, terms: Ints, counts: Floats, idf: Floats, mean_length: float
) -> Floats:
    weights = np.empty(len(counts), np.float32)
    for row in range(len(starts) - 1):
        entries = range(np.uint64(starts[row]), np.uint64(starts[row + 1]))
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
