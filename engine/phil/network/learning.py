"""Learning which links exist and their weights, by expectation-maximisation.

Each pass proposes links from every concept to the terminals that its texts have too often for
chance, infers every text, and keeps the links whose summed messages outweigh their cost.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from phil.arrays import Flags, Floats, Ints, Rows, rows_from, stack
from phil.kernels import in_parallel, kernel
from phil.network.inference import Counts, infer, no_counts
from phil.network.model import Network, network_of, prior_of, scales_of

PASSES = 10  # nDCG on the retrieval sets is flat beyond this
LINK_COST = 1.5  # nats; 1 ranks as well with more links, and 2.5 ranks worse
MAX_PARENTS = 32  # bounds the work that a frequent terminal brings to each text
_SHARDS = 8  # fixed, so that sums do not depend on the number of threads
_MEMBER = 0.3  # the belief above which a text proposes links for a concept
_SMOOTHING = 10.0  # the exposure at which a concept is taken to have fired nothing


class _Links(NamedTuple):
    children: Ints
    parents: Ints
    weights: Floats

    def joined(self, other: "_Links") -> "_Links":
        columns: list[Any] = [np.concatenate(pair) for pair in zip(self, other, strict=True)]
        return _Links(*columns)

    def keep(self, chosen: Flags | Ints) -> "_Links":
        return _Links(self.children[chosen], self.parents[chosen], self.weights[chosen])


def learn(
    texts: Rows,
    terminals: int,
    concepts: int,
    seed: int = 0,
    on_pass: Callable[[], object] = lambda: None,
) -> Network:
    """Learn a network of at most `concepts` concepts from each text's distinct terminals."""
    scales = scales_of(np.diff(texts.starts))
    frequency = np.bincount(texts.columns, minlength=terminals)
    universal = rates = (frequency + 0.5) / scales.sum()
    anchors = _choose_anchors(frequency, texts.height, concepts, seed)
    beliefs = _anchored_beliefs(texts, anchors, terminals)
    prior = prior_of(np.repeat(frequency[anchors, None] / texts.height / 6, 3, axis=1))
    links = _Links(np.zeros(0, np.uint32), np.zeros(0, np.uint32), np.zeros(0, np.float32))
    for remaining in reversed(range(PASSES)):
        if remaining:  # the last pass only weighs the links that it has
            proposed = _propose(links, beliefs, len(prior), texts, scales, rates)
            links = links.joined(proposed)
        network = _assemble(_strongest(links, prior), universal, prior)
        beliefs, counts = _expect(network, texts)
        children, parents = network.links.row_of_each(), network.links.columns
        weights = counts.fired / (counts.exposure + _SMOOTHING)[parents]
        links = _Links(children, parents, weights).keep(counts.gain > LINK_COST)
        universal = (counts.universal + 0.5) / scales.sum()
        prior = prior_of((counts.states[:, 1:] + 0.2) / (texts.height + 1))
        on_pass()
    used, parents = np.unique(links.parents, return_inverse=True)
    links = links._replace(parents=parents).keep(np.lexsort((parents, links.children)))
    return _assemble(links, universal, prior[used])


def _choose_anchors(frequency: Ints, texts: int, concepts: int, seed: int) -> Ints:
    """Draw the terminals that concepts start from: neither very rare nor very common."""
    usable = (frequency >= np.clip(texts / 500, 4, 30)) & (frequency <= max(texts / 10, 12))
    # The largest weights over exponential noise are a weighted draw without replacement.
    draws = frequency**0.75 / np.random.default_rng(seed).exponential(size=len(frequency))
    order = np.argsort(-draws, kind="stable")
    return np.asarray(order[usable[order]][:concepts])


def _anchored_beliefs(texts: Rows, anchors: Ints, terminals: int) -> Rows:
    concept_of = np.full(terminals, -1)
    concept_of[anchors] = np.arange(len(anchors))
    starts, columns, _ = texts.keep(concept_of[texts.columns] >= 0)
    return Rows(starts, concept_of[columns].astype(np.uint32), np.ones(len(columns), np.float32))


def _strongest(links: _Links, prior: Floats) -> _Links:
    """Keep each child's strongest parents."""
    strength = links.weights * np.sqrt(1 - prior[links.parents, 0])
    links = links.keep(np.argsort(links.children - strength / (1 + strength), kind="stable"))
    first = np.searchsorted(links.children, links.children)
    return links.keep(np.arange(len(first)) - first < MAX_PARENTS)


def _assemble(links: _Links, universal: Floats, prior: Floats) -> Network:
    return network_of(rows_from(*links, len(universal) + len(prior)), universal, prior)


def _shards(rows: Rows) -> list[Rows]:
    bounds = np.linspace(0, rows.height, _SHARDS + 1).astype(int).tolist()
    return [rows.cut(start, stop) for start, stop in pairwise(bounds)]


def _expect(network: Network, texts: Rows) -> tuple[Rows, Counts]:
    beliefs, total = [], no_counts(network)
    for shard, counts in in_parallel(partial(_expect_shard, network), _shards(texts)):
        beliefs.append(shard)
        total = Counts(*map(np.add, total, counts))
    return stack(beliefs), total


def _expect_shard(network: Network, texts: Rows) -> tuple[Rows, Counts]:
    counts = no_counts(network)
    return infer(network, texts, counts), counts


def _propose(
    links: _Links, beliefs: Rows, concepts: int, texts: Rows, scales: Floats, rates: Floats
) -> _Links:
    active = beliefs.keep(beliefs.values > _MEMBER)
    members = rows_from(active.columns, active.row_of_each(), active.values, concepts)
    linked = rows_from(links.parents, links.children, links.weights, concepts)

    def propose_shard(shard: tuple[Rows, Rows]) -> Rows:
        return _overrepresented(*shard, texts, scales, rates)

    shards = zip(_shards(members), _shards(linked), strict=True)
    found = stack(list(in_parallel(propose_shard, shards)))
    return _Links(found.columns, found.row_of_each(), found.values)


@kernel
def _overrepresented(
    members: Rows, linked: Rows, texts: Rows, scales: Floats, rates: Floats
) -> Rows:
    """Return each concept's unlinked terminals that pass a Poisson likelihood-ratio test."""
    counts, touched = np.zeros(len(rates)), np.empty(len(rates) + 1, np.int64)
    starts = np.zeros(len(members.starts), np.int64)
    room = size = 0
    for text in members.columns:
        room += texts.starts[text + 1] - texts.starts[text]
    children, weights = np.empty(room, np.uint32), np.empty(room, np.float32)
    for concept in range(len(starts) - 1):
        seen, exposure = 0, _SMOOTHING
        for member in range(members.starts[concept], members.starts[concept + 1]):
            text, belief = members.columns[member], members.values[member]
            exposure += belief * scales[text]
            for terminal in texts.columns[texts.starts[text] : texts.starts[text + 1]]:
                touched[seen] = terminal
                seen += counts[terminal] == 0
                counts[terminal] += belief
        for terminal in linked.columns[linked.starts[concept] : linked.starts[concept + 1]]:
            counts[terminal] = 0
        for terminal in touched[:seen]:
            count, expected = counts[terminal], exposure * rates[terminal]
            counts[terminal] = 0
            excess = count - expected
            if count > 1.5 and excess > 0 and count * np.log(count / expected) - excess > LINK_COST:
                children[size], weights[size] = terminal, excess / exposure / 2
                size += 1
        starts[concept + 1] = size
    return Rows(starts, children[:size].copy(), weights[:size].copy())
