"""Gives a common parent to concepts whose texts are alike, and hands it the terminals they share.

Texts are alike when the concepts fire together, and also when they never do but use the same words,
as hockey and baseball do. The next passes decide whether the parent and each of its links pay.
"""

import numpy as np

from phil.arrays import Ints, Rows
from phil.linkage import average_link
from phil.network.corpus import Corpus
from phil.network.drafts import Draft, Links
from phil.network.model import MIN_SCALE, prior_of
from phil.network.proposals import contexts_of
from phil.sparse import add_cosines, row_sums, strongest

_MOST_GROUPED = 4_000  # grouping is quadratic
_CONTEXT = 300  # terminals by which a concept's texts are compared
_CUT = 0.65  # of the likeness of nearest neighbours; so it suits any tier and any kind of text
_LEAST_ALIKE = 0.05
_LEVELS = (0.5, 0.45, 0.05)  # a new parent's shares of each


def add_parents(draft: Draft, corpus: Corpus, room: int) -> Draft:
    """Group the concepts that have no parent, and make one for each of the largest groups."""
    children, families = _families(draft, corpus, room)
    count, texts = int(families.max(initial=-1)) + 1, len(corpus.scales)
    members = draft.pooled_members(children, families, count, texts)
    sizes = row_sums(members) + 1
    chances = np.minimum(draft.sizes()[children] / sizes[families], 0.9)
    weights = -np.log1p(-chances) / (MIN_SCALE * 2 / 3)  # at about the parent's mean level
    links = _with_shared_terminals_lifted(draft, children, families)
    links = links.joined(Links(children + draft.terminals, families + draft.concepts, weights))
    prior = draft.prior.copy()
    prior[children] = prior_of(prior[children, 1:] / 10)
    parents = prior_of(np.outer(sizes / (texts + 2), _LEVELS))
    return draft._replace(links=links, prior=prior).with_concepts(parents, members)


def _families(draft: Draft, corpus: Corpus, room: int) -> tuple[Ints, Ints]:
    """Return the concepts that are to get a parent, and the number of each one's family."""
    adopted = draft.links.parted(draft.terminals)[1].children - draft.terminals
    orphans = np.setdiff1d(np.arange(draft.concepts), adopted)[:_MOST_GROUPED]
    groups = _grouped(contexts_of(draft.members.take(orphans), corpus), corpus)
    counts = np.bincount(groups, minlength=len(groups))
    largest = np.argsort(-counts, kind="stable")[: min(room, np.count_nonzero(counts > 1))]
    family_of = np.full(len(groups), -1)
    family_of[largest] = np.arange(len(largest))
    families = family_of[groups]
    return orphans[families >= 0], families[families >= 0]


def _grouped(contexts: Rows, corpus: Corpus) -> Ints:
    weights = np.sqrt(contexts.values) * corpus.idf[contexts.columns].astype(np.float32)
    likeness = np.zeros((contexts.height, contexts.height), np.float32)
    profiles = strongest(contexts._replace(values=weights), _CONTEXT)
    add_cosines(*profiles, len(corpus.idf), 1.0, likeness)
    nearest = np.sqrt(likeness.max(axis=1, initial=_LEAST_ALIKE / _CUT))
    likeness /= np.outer(nearest, nearest)
    return average_link(likeness, _CUT)


def _with_shared_terminals_lifted(draft: Draft, children: Ints, families: Ints) -> Links:
    """Move to each new parent the weight that more than half of its children give a terminal."""
    family_of = np.full(draft.concepts, -1)
    family_of[children] = families
    nodes, parents, weights = draft.links
    theirs = np.flatnonzero((family_of[parents] >= 0) & (nodes < draft.terminals))
    pairs = family_of[parents[theirs]] * draft.terminals + nodes[theirs]
    order = np.lexsort((-weights[theirs], pairs))
    theirs, firsts = theirs[order], pairs[order].searchsorted(pairs[order])
    family = family_of[parents[theirs]]
    is_median = np.arange(len(theirs)) - firsts == np.bincount(families)[family] // 2
    shared = Links(nodes[theirs], family + draft.concepts, weights[theirs]).keep(is_median)
    lifted, weights = np.zeros(len(theirs)), weights.copy()
    lifted[firsts[is_median]] = shared.weights
    weights[theirs] -= lifted[firsts]
    return Links(nodes, parents, weights).keep(weights > 0).joined(shared)
