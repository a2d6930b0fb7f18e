"""Chooses a summary's sentences: a shortlist by merit, then the likeliest set of a DPP."""

import logging

import numpy as np

from phil.arrays import Flags, Floats, Ints, Rows
from phil.dpp import DPP
from phil.sparse import unit_rows
from phil.summaries.budget import TYPICAL_SENTENCE, Budget
from phil.summaries.focus import Focus
from phil.summaries.repeats import without_repeats
from phil.summaries.sources import Sentences
from phil.summaries.terms import Terms
from phil.summaries.worth import fluency_of, sums_over, worth_of_terms

# Set by judgement.
MOST_SENTENCES = 2_000  # of a shortlist, whose comparison is quadratic, and so of a summary
_SHORTLIST, _CHOICE = 200, 3  # it grows until it would fill the budget so many times
_SHORTEST, _LONGEST = 4, 80  # words; others are used only if these cannot fill the budget
_LEAST_MERIT = 0.05  # of the best sentence for a query

# These lie on a plateau of ROUGE-2, as those of `worth.py` do.
_PADDING, _BREVITY = 10, 0.8  # a sentence's merit is its worth / (its words + padding) ** brevity
_OVERHEAD = 4  # words; without it a budget of words goes on scraps that name the subject
_GAIN = 2.5  # log quality² of the best sentence; the less it is, the more variety counts

_log = logging.getLogger("phil")


def choose(sentences: Sentences, terms: Terms, budget: Budget, focus: Focus | None) -> Ints:
    """Return the numbers of a summary's sentences, in order."""
    lengths = sentences.lengths
    documents, has_words = sentences.documents[: len(lengths)], ~terms.is_empty[: len(lengths)]
    if focus:
        has_words &= focus.is_relevant(terms, documents)
    usable = np.flatnonzero(_usable(lengths, has_words, budget))
    if not len(usable):
        return usable
    term_worth = worth_of_terms(sentences, terms)
    merits = sums_over(terms, term_worth)[: len(lengths)] / _bulk(lengths)
    if focus:
        merits *= focus.emphasis(terms, documents, merits)
    ranked = usable[np.argsort(-merits[usable], kind="stable")]
    shortlist = _shortlist(ranked, terms, lengths, budget, bool(focus))
    if focus:
        shortlist = _without_padding(shortlist, merits, lengths, budget)
    costs = lengths[shortlist]
    if budget.times_filled_by(costs) <= 1:
        if len(usable) > MOST_SENTENCES:
            _log.warning("a summary draws on only the best %s sentences", f"{MOST_SENTENCES:,}")
        return np.sort(shortlist)

    features = _features(terms.rows.take(shortlist), term_worth)
    if focus:
        features = focus.with_meanings(features, sentences.documents[shortlist])
    gains = _gains(merits[shortlist] * fluency_of(sentences, shortlist), costs, budget)
    dpp = DPP.from_features(features, log_quality=gains / 2)
    k = min(budget.sentences, len(shortlist))
    if costs.sum() <= budget.words:
        return np.sort(shortlist[dpp.greedy(k)])
    return np.sort(shortlist[dpp.greedy(k, costs=costs, budget=budget.words)])


def _usable(lengths: Ints, has_words: Flags, budget: Budget) -> Flags:
    fits = has_words & (lengths <= budget.words)
    if not has_words.any():
        _log.warning("there are no sentences to summarize")
    elif not fits.any():
        _log.warning("no sentence fits; allow at least %d words", lengths[has_words].min())
    ordinary = fits & (lengths >= _SHORTEST) & (lengths <= _LONGEST)
    return ordinary if budget.times_filled_by(lengths[ordinary]) >= 1 else fits


def _shortlist(ranked: Ints, terms: Terms, lengths: Ints, budget: Budget, are_hits: bool) -> Ints:
    size = _SHORTLIST
    while True:
        shortlist = without_repeats(terms, ranked[:size], are_hits)
        is_enough = budget.times_filled_by(lengths[shortlist]) >= _CHOICE
        if is_enough or size >= min(len(ranked), MOST_SENTENCES):
            return shortlist
        size = min(_CHOICE * size, MOST_SENTENCES)


def _without_padding(shortlist: Ints, merits: Floats, lengths: Ints, budget: Budget) -> Ints:
    """Leave the last few words unspent, rather than spend them on whatever is short enough."""
    good = shortlist[merits[shortlist] >= _LEAST_MERIT * merits[shortlist[0]]]
    return good if budget.times_filled_by(lengths[good]) > 1 else shortlist


def _features(rows: Rows, term_worth: Floats) -> Floats:
    """Return unit vectors whose inner product is the share of two sentences' worth in common."""
    rows = unit_rows(rows._replace(values=np.sqrt(term_worth[rows.columns])))
    _, terms, uses = np.unique(rows.columns, return_inverse=True, return_counts=True)
    is_shared, owners = uses[terms] > 1, rows.row_of_each()
    features = np.zeros((rows.height, rows.height + np.count_nonzero(uses > 1)), np.float32)
    columns = rows.height - 1 + np.cumsum(uses > 1)[terms]
    features[owners[is_shared], columns[is_shared]] = rows.values[is_shared]
    # Most terms are in one sentence alone, and one column holds all of those that it has.
    own = np.bincount(owners, rows.values**2 * ~is_shared, rows.height)
    np.fill_diagonal(features, np.sqrt(own))
    return features


def _gains(merits: Floats, lengths: Ints, budget: Budget) -> Floats:
    """Return what each sentence adds to the log determinant, if it is like no other."""
    gains: Floats = _GAIN * merits / (merits.max() or 1)
    if budget.is_short_of_words:  # the budget charges for length, so the gain must not as well
        return gains * _substance(lengths) / _substance(np.array(TYPICAL_SENTENCE))
    return gains


def _substance(lengths: Ints) -> Floats:
    return np.asarray(_bulk(lengths) * lengths / (lengths + _OVERHEAD))


def _bulk(lengths: Ints) -> Floats:
    return np.asarray((lengths + _PADDING) ** _BREVITY)
