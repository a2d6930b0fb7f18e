"""How relevant an ad's text is to a query, from 0 to 1, whatever other ads are in the running."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from phil.ads.grams import Grams, grams_of
from phil.ads.implying import FAINT, Implier, emphasis, has_subject, implied, reading_of
from phil.ads.signals import cosines, in_heads, spelled
from phil.ads.titles import NO_ID, Titles, index_titles, rarity
from phil.arrays import Flags, Floats, Ints, Keys
from phil.index.files import Arrays
from phil.index.postings import score_documents
from phil.index.segment import Segment
from phil.index.snapshot import Snapshot
from phil.search.pool import Question, ask
from phil.text.analyzer import STOP_KEYS
from phil.text.bags import number_keys
from phil.text.languages import SHOPPING

FLOOR = 0.3  # set so that one word of two in a title usually fails, and two of three pass

# Chosen on three sets of ads and products; halving or doubling one moves nDCG by under 0.003.
SIGNALS = {
    "coverage": 1.2,  # the share of the query's weight that the ad has or nearly spells
    "keyword": 0.6,  # BM25, over the most that it could be
    "gram_cosine": 1.2,  # of the query and the title
    "gram_coverage": 1.0,  # the share of the weight of the query's grams that the title has
    "head": 0.3,  # the share of the query's weight that the title has before any "for" or "with"
}
_WEIGHTS = np.array([*SIGNALS.values()])
# The score that gives even odds, by the number of words. It falls as about their square root,
# since half of a long query is better evidence than half of a short one. Set on tiny stores.
_EVEN_SCORES = (2.5, 2.5, 2.5, 2.05, 1.75, 1.6, 1.45)
_STEEPNESS = 5  # of relevance in the score and in coverage; nDCG differs little from 3 to 6
_WHOLE = 0.7  # the relevance of an ad for having all that is wanted, wherever it has it
# Past so many terms, a mere mention in the text counts for less: think of "return policy".
_SHORT_AD, _FADING = 50, 0.3
_CHARACTERS = 500  # of a query are judged
# These parts of a web address say nothing of what is wanted.
_ADDRESS = re.compile(r"\b(?:https?://|www\b)|(?<=\w)\.(?:com|org|net|gov|edu)\b", re.IGNORECASE)
_WORD = re.compile(r"[\u2e80-\u9fff]{1,2}|[^\s\u2e80-\u9fff]+")  # a Chinese word is about a pair


class Asked(NamedTuple):
    question: Question  # its reading, if it has one, has no beliefs
    terms: Keys  # distinct, and none of them a stop word
    shares: Floats  # of the terms in the query's weight
    tokens: Ints  # where each term first occurs
    grams: Grams
    numbers: Ints  # of each gram among the distinct ones
    distinct: Keys
    weights: Floats  # of those
    even: float  # the score that gives even odds
    contexts: Floats | None  # the concepts that go with each term
    wanted: Floats  # the terms' shares without words such as "buy"


def extras_of(segment: Segment) -> Arrays:
    """Return the derived arrays that a `Judge` needs besides the segment."""
    return index_titles(segment)


class Judge:
    """Judges the ads of a snapshot that has one segment. Any thread may use it.

    `texts`, by default the ads, show what each word of a query goes with.
    """

    def __init__(self, snapshot: Snapshot, extras: Arrays, texts: Snapshot | None = None) -> None:
        self._snapshot, self._titles = snapshot, Titles(snapshot, extras)
        self._segment = snapshot.parts[0].segment
        model, analyzer = snapshot.model, snapshot.analyzer
        self._shopping = set(analyzer.query(SHOPPING.get(analyzer.language, ""))[:-1].tolist())
        self._implier = Implier(texts or snapshot, model) if model else None

    def ask(self, query: str) -> Asked:
        snapshot = self._snapshot
        question = ask(snapshot, query, use_network=False)
        text = _ADDRESS.sub(" ", query[:_CHARACTERS])
        keys = (question.keys if text == query else snapshot.analyzer.query(text))[:-1]
        tokens = number_keys(keys)[1]
        tokens = tokens[keys[tokens] >= STOP_KEYS]
        terms = keys[tokens]
        idf = rarity(snapshot.postings, snapshot.documents, terms)
        contexts = self._implier.contexts(terms) if self._implier else None
        if contexts is not None:
            idf *= emphasis(contexts)
            question = question._replace(reading=reading_of(contexts, idf))
        lexicon, words, starts = snapshot.analyzer.split([text], as_query=True)
        grams = grams_of(lexicon.tobytes(), words, starts[:1], starts[1:])
        numbers, firsts = number_keys(grams.keys)
        distinct = grams.keys[firsts]
        weights = self._titles.weights(distinct)
        even = _EVEN_SCORES[min(len(terms), len(_WORD.findall(text)), len(_EVEN_SCORES) - 1)]
        wanted = idf * [key not in self._shopping for key in terms.tolist()]
        shares, wanted = idf / idf.sum(), wanted / (wanted.sum() or 1)
        spelling = grams, numbers, distinct, weights
        return Asked(question, terms, shares, tokens, *spelling, even, contexts, wanted)

    def rankings(self, asked: Asked, among: Snapshot) -> list[Callable[[int], Ints]]:
        """Return the ways to find so many ads, best first: by words, spelling and concepts."""
        keys, reading = np.concatenate((asked.terms, NO_ID)), asked.question.reading

        def by_words(depth: int) -> Ints:
            best = among.best_by_keyword(keys, np.array([0, len(keys)]), depth, False)[0][0]
            return np.asarray(best[best >= 0])

        def by_concepts(depth: int) -> Ints:
            assert reading
            near, nearness = among.best_by_concept(reading.concepts, reading.dense, depth)
            return near[nearness > FAINT]

        by_spelling: Callable[[int], Ints] = partial(self._titles.best, asked.distinct, among)
        return [by_words, by_spelling, by_concepts] if reading else [by_words, by_spelling]

    def relevance(self, asked: Asked, positions: Ints) -> Floats:
        """Return a noisy-or of two causes: the ad scores well, or it covers the whole query."""
        signals, wholeness = self.signals(asked, positions)
        odds = (_WEIGHTS @ signals / asked.even) ** _STEEPNESS
        return np.asarray(1 - (1 - _WHOLE * wholeness**_STEEPNESS) / (1 + odds))

    def signals(self, asked: Asked, positions: Ints) -> tuple[Floats, Floats]:
        """Return a row for each of `SIGNALS`, from 0 to 1, and the share held of what is wanted."""
        snapshot, segment, titles = self._snapshot, self._segment, self._titles
        _, terms, shares, tokens, grams, numbers, distinct, weights, _, contexts, wanted = asked
        keyword, _, has_terms = score_documents(
            snapshot.postings, snapshot.mean_length, terms, shares, positions
        )
        gram_coverage, has_grams = titles.holding(distinct, weights, positions)
        near = spelled(has_grams, numbers, grams.firsts, grams.lasts, tokens)
        coverage = shares @ np.maximum(near, has_terms)
        if contexts is not None:
            near = np.maximum(near, implied(contexts, snapshot.concepts(positions)))
        mention = np.minimum(_SHORT_AD / (segment.lengths[positions] + 1), 1) ** _FADING
        wholeness = wanted @ np.maximum(near, has_terms * mention)
        cosine = cosines(has_grams, weights, titles.norms[positions])
        texts = segment.word_keys, segment.word_starts, segment.words, segment.starts
        head = in_heads(*texts, terms, shares, positions)
        return np.array([coverage, keyword, cosine, gram_coverage, head]), wholeness

    def is_elsewhere(self, asked: Asked, positions: Ints) -> Flags:
        """Flag the ads of a known subject that lack a word of the query that has another."""
        if (contexts := asked.contexts) is None:
            return np.zeros(len(positions), np.bool_)
        snapshot, vectors = self._snapshot, self._snapshot.concepts(positions)
        held = score_documents(
            snapshot.postings, snapshot.mean_length, asked.terms, asked.shares, positions
        )[2]
        foreign = has_subject(contexts)[:, None] & ~held & (implied(contexts, vectors) == 0)
        return np.asarray(foreign.any(axis=0) & (np.diff(vectors.starts) > 0))

    def support(self, asked: Asked, keys: Keys) -> Floats:
        """Return 1 for each term that the query has, and else how strongly it implies the term."""
        own = set(asked.question.keys[:-1].tolist())
        held = np.array([key in own for key in keys.tolist()], np.float64)
        if not self._implier or asked.contexts is None:
            return held
        return np.maximum(held, self._implier.support(asked.contexts, keys))
