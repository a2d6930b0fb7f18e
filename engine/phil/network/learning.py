"""Learning which concepts and links exist and their weights, by expectation-maximisation.

Before each pass the draft gains concepts and links, and its twins merge. The pass then infers every
text, and keeps the links and the concepts whose summed messages outweigh their cost.

Concepts start as cores of a few common terminals. Left free from the start, a small one would learn
its few texts by heart. The constants were chosen together on planted networks and 20 Newsgroups.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Rows, stack
from phil.kernels import in_parallel
from phil.network.births import add_newborns
from phil.network.corpus import Corpus, shards_of
from phil.network.drafts import Draft, Links, empty_draft
from phil.network.inference import Counts, expect, no_counts
from phil.network.model import LEVELS, MIN_SCALE, Network, prior_of
from phil.network.parents import add_parents
from phil.network.proposals import LINK_COST, SMOOTHING, propose_children, propose_terminals
from phil.network.twins import merge_twins


class _Pass(NamedTuple):
    core: int | None  # the most terminals that a concept may have, all of them common
    births: bool = False
    parents: bool = False
    proposes: bool = True


_PLAN = (
    *[_Pass(core=12, births=True)] * 3,
    _Pass(core=24),
    _Pass(core=24, parents=True),
    _Pass(core=24),
    _Pass(core=24, parents=True),
    _Pass(core=None),
    _Pass(core=None, parents=True),
    _Pass(core=None, proposes=False),
)
PASSES = len(_PLAN)
_TRIED = 3  # times as many concepts as may be kept, since most newborns merge or die
_FOR_PARENTS, _FEW = 0.125, 16  # this share of the concepts after the first few is kept for parents
_CONCEPT_COST, _LINKS_PAID = 2.6, 15  # a concept must gain so many nats for each of its first links
# The universal node starts weak on terminals that are in over this share of the texts. Otherwise it
# would keep the words of a subject that most texts have. Among few texts the share is lower, since
# a concept has less evidence to win words back with: 200 texts on three subjects often gave none.
_WIDESPREAD, _HEAD_START = 0.35, 0.25
_FEW_TEXTS, _WIDESPREAD_AMONG_FEW = (600, 1_200), 0.1
_LEAST_SHARE = 0.45  # of a child concept's activations that a parent must account for


def learn(
    texts: Rows,
    anchors: Flags,
    concepts: int,
    seed: int = 0,
    on_pass: Callable[[], object] = lambda: None,
) -> Network:
    """Learn at most `concepts` concepts from each text's distinct terminals.

    `anchors` has a flag for every terminal, which says whether a concept may start from it.
    """
    corpus, rng = Corpus.of(texts, len(anchors)), np.random.default_rng(seed)
    widespread = np.interp(texts.height, _FEW_TEXTS, (_WIDESPREAD_AMONG_FEW, _WIDESPREAD))
    universal = corpus.rates * np.where(corpus.idf < -np.log(widespread), _HEAD_START, 1)
    draft, unexplained, has_parents = empty_draft(universal), corpus.texts, False
    leaves = concepts - int(_FOR_PARENTS * max(concepts - _FEW, 0))
    for number, plan in enumerate(_PLAN):
        if plan.births:
            room = _TRIED * max(concepts, _FEW) - draft.concepts
            draft = add_newborns(draft, corpus, unexplained, anchors, room, rng)
        if plan.parents:
            draft = draft if has_parents else _largest(draft, leaves)
            draft, has_parents = add_parents(draft, corpus, concepts - draft.concepts), True
        if plan.proposes:
            # A newborn competes for terminals. Later a concept is offered only what is left over,
            # so that a child does not take its parent's.
            offered = None if plan.births else unexplained
            draft = propose_terminals(draft, corpus, offered, plan.core)
        draft = merge_twins(draft.in_order(), corpus).in_order()
        if has_parents and plan.proposes:
            draft = propose_children(draft, corpus)
        network = draft.without_shortcuts().settled(corpus.lengths)
        beliefs, unexplained, counts = _expect(network, corpus.texts)
        draft = _maximise(network, beliefs, counts, corpus)
        if number:  # at first every newborn shares its texts with its twins, and so seems useless
            draft = _without_dead(draft, counts.worth)
        on_pass()
    return draft.in_order().settled(corpus.lengths)


def _expect(network: Network, texts: Rows) -> tuple[Rows, Rows, Counts]:
    beliefs, unexplained, total = [], [], no_counts(network)
    for believed, left, counts in in_parallel(partial(expect, network), shards_of(texts)):
        beliefs.append(believed)
        unexplained.append(left)
        for whole, part in zip(total, counts, strict=True):
            whole += part
    return stack(beliefs), texts._replace(values=np.concatenate(unexplained)), total


def _maximise(network: Network, beliefs: Rows, counts: Counts, corpus: Corpus) -> Draft:
    terminals, children, parents = network.terminals, network.links.row_of_each(), network.links[1]
    first, levels = network.links.starts[terminals], counts.states[:, 1:] + 0.2
    exposures = counts.exposure + SMOOTHING, MIN_SCALE * (counts.states @ LEVELS + 1)
    exposure = np.append(exposures[0][parents[:first]], exposures[1][parents[first:]])
    kept = counts.gain > LINK_COST
    activations = levels.sum(axis=1)
    kept[first:] &= counts.fired[first:] > _LEAST_SHARE * activations[children[first:] - terminals]
    unprompted = -np.expm1(-(counts.universal[terminals:] + 0.5) / (len(corpus.scales) + 1))
    return Draft(
        Links(children, parents, counts.fired / exposure).keep(kept),
        (counts.universal[:terminals] + 0.5) / corpus.scales.sum(),
        prior_of(levels * (unprompted / activations)[:, None]),
        beliefs.transposed(network.concepts),
    )


def _without_dead(draft: Draft, worth: Floats) -> Draft:
    links = np.bincount(draft.links.parents, minlength=draft.concepts)
    pays = worth - draft.sizes() > _CONCEPT_COST * np.minimum(links, _LINKS_PAID)
    return draft.renumbered(np.flatnonzero(pays & (links >= 2)))


def _largest(draft: Draft, most: int) -> Draft:
    return draft.renumbered(np.argsort(-draft.sizes(), kind="stable")[:most])
