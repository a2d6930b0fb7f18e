"""Which meaning of an ambiguous query each ad is for, and how many slots each meaning gets."""

from functools import cache

import numpy as np

from phil.ads.stock import Stock
from phil.arrays import Floats, Ints, Keys
from phil.dpp.greedy import Items, choose_in_proportion
from phil.search.likeness import profiles_of
from phil.search.meanings import GAIN, Meanings
from phil.search.pool import Pool, Question
from phil.search.ranking import meanings_of
from phil.sparse import cosines_to_centroid, unit_rows
from phil.text.analyzer import Analyzer
from phil.text.languages import SALES_TALK, SHOPPING

_FEWEST_DOCUMENTS = 4  # that match, for them and not the ads to tell the meanings
_BY_CONCEPT = 0.25  # beside the cosine of terms; it decides for an ad that shares no word


def meanings_for(stock: Stock, question: Question, ads: Ints) -> tuple[Ints, Floats] | None:
    """Return each ad's meaning and each meaning's likelihood, unless the query is clear.

    No bid has a say in either. They are the meanings of the search results, if there are any.
    """
    words, documents = len(set(question.terms.tolist())), stock.state.snapshot
    by_documents = words <= 2 and documents.count(question.terms) >= _FEWEST_DOCUMENTS
    if not (by_documents or words == 1):  # ads are too short to tell the senses of several words
        return None
    found = meanings_of(documents if by_documents else stock.snapshot, question.text)
    if found is None or not found.claims.openness:
        return None
    shared = _with_common_ground(found)
    if len(shared) < 2:
        return None
    snapshot = stock.with_documents if by_documents else stock.snapshot
    positions = np.append(found.pool.positions, ads + snapshot.bases[-2])
    nearest = _nearest(Pool(snapshot, question, positions), found, shared)
    return nearest, np.array(list(found.named.values()))[shared]


def quotas_of(rivals: Ints, likelihoods: Floats, leader: int, k: int) -> list[int]:
    """Deal out slots as the results' places are, given how many advertisers each meaning has."""
    groups = np.repeat(np.arange(len(rivals)), np.minimum(rivals, k))
    ones, unlike = np.ones(len(groups)), np.eye(len(groups), dtype=np.float32)
    first = int(groups.searchsorted(leader))
    chosen = choose_in_proportion(
        Items(groups, ones, ones, unlike), likelihoods, first, k, GAIN, novelty=0.0, typicality=0.0
    )
    return list(np.bincount(groups[chosen], minlength=len(rivals)).tolist())


def _with_common_ground(found: Meanings) -> Ints:
    """Return the meanings in which two texts share a word that is more than sales talk."""
    keys, talk = found.pool.keys, _sales_talk(found.pool.snapshot.analyzer)
    terms, meanings = found.profiles.columns, found.of_candidates[found.members]
    owners = meanings[found.profiles.row_of_each()]
    telling = (owners >= 0) & ~np.isin(keys[terms], talk)
    pairs, uses = np.unique(owners[telling] * len(keys) + terms[telling], return_counts=True)
    return np.unique(pairs[uses > 1] // len(keys))


@cache
def _sales_talk(analyzer: Analyzer) -> Keys:
    lists = (words.get(analyzer.language, "") for words in (SHOPPING, SALES_TALK))
    return analyzer.query(" ".join(lists))


def _nearest(pool: Pool, found: Meanings, meanings: Ints) -> Ints:
    """Return the nearest meaning to each of a pool's texts after those that were grouped."""
    grouped, size = len(found.of_candidates), len(pool.positions)
    terms = unit_rows(profiles_of(pool, np.arange(size)))
    cosines, members = np.zeros((len(meanings), size)), np.zeros(size)
    for row, meaning in zip(cosines, meanings.tolist(), strict=True):
        members[:grouped] = found.of_candidates == meaning
        row += cosines_to_centroid(*terms, len(pool.idf), members)
        if pool.concept_count:
            row += _BY_CONCEPT * cosines_to_centroid(*pool.concepts, pool.concept_count, members)
    return np.asarray(cosines[:, grouped:].argmax(axis=0))  # the likeliest, if it is like none
