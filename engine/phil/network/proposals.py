"""Proposes links from each concept to the nodes that its texts have too often for chance."""

import numpy as np

from phil.arrays import Floats, Rows, no_rows, rows_from, stack
from phil.kernels import in_parallel, kernel, uint64
from phil.network.corpus import Corpus, shards_of
from phil.network.drafts import Draft, Links
from phil.network.model import MIN_SCALE
from phil.sparse import strongest

LINK_COST = 1.0  # nats
SMOOTHING = 10.0  # the exposure at which a concept is taken to have fired nothing
_MEMBER = 0.3  # the belief above which a text proposes links for a concept
_CONTEXT_COST, _CHILD_COST = 3.0, 6.0
_SUBSUMED = 0.5  # the share of a child's texts that must be the parent's, beyond chance


def propose_terminals(
    draft: Draft, corpus: Corpus, unexplained: Rows | None, core: int | None
) -> Draft:
    """Add links to common terminals, or to what is `unexplained`. Keep only a `core` if given."""
    old, others = draft.links.parted(draft.terminals)
    if unexplained is None:
        texts, rates = corpus.common, corpus.rates
    else:
        texts, rates = unexplained.keep(corpus.is_common) if core else unexplained, draft.universal
    linked = old.by_parent(draft.concepts)
    found = _excesses(_members(draft), linked, texts, corpus.scales, rates, LINK_COST)
    links = old.joined(Links(found.columns, found.row_of_each(), found.values))
    if core:
        children, parents, weights = links
        telling = weights * np.log1p(weights / corpus.rates[children])
        numbered = rows_from(parents, np.arange(len(parents)), telling, draft.concepts)
        links = links.keep(strongest(numbered, core).columns)
    return draft._replace(links=links.joined(others))


def propose_children(draft: Draft, corpus: Corpus) -> Draft:
    """Add links to the concepts that are mostly active along with a larger one."""
    texts, members, sizes = len(corpus.scales), _members(draft), draft.sizes()
    children, parents, weights = draft.links.parted(draft.terminals)[1]
    linked = rows_from(parents, children - draft.terminals, weights, draft.concepts)
    scales, rates = np.full(texts, MIN_SCALE), sizes / texts / MIN_SCALE + 1e-9
    found = _excesses(members, linked, members.transposed(texts), scales, rates, _CHILD_COST)
    links = Links(found.columns + draft.terminals, found.row_of_each(), found.values)
    subsumed = found.values * MIN_SCALE * sizes[links.parents] > _SUBSUMED * sizes[found.columns]
    return draft._replace(links=draft.links.joined(links.keep(subsumed)))


def contexts_of(members: Rows, corpus: Corpus) -> Rows:
    """Return the rates by which terminals are commoner in each row's texts than elsewhere."""
    linked = no_rows(members.height)
    return _excesses(members, linked, corpus.texts, corpus.scales, corpus.rates, _CONTEXT_COST)


def _members(draft: Draft) -> Rows:
    return draft.members.keep(draft.members.values > _MEMBER)


def _excesses(
    members: Rows, linked: Rows, texts: Rows, scales: Floats, rates: Floats, cost: float
) -> Rows:
    def of_shard(shard: tuple[Rows, Rows]) -> Rows:
        return _overrepresented(*shard, texts, scales, rates, cost)

    shards = zip(shards_of(members), shards_of(linked), strict=True)
    return stack(list(in_parallel(of_shard, shards)))


@kernel
def _overrepresented(
    members: Rows, linked: Rows, texts: Rows, scales: Floats, rates: Floats, cost: float
) -> Rows:
    """Return the excess rates of the unlinked nodes that pass a Poisson likelihood-ratio test."""
    counts, touched = np.zeros(len(rates), np.float32), np.empty(len(rates) + 1, np.uint32)
    starts = np.zeros(len(members.starts), np.int64)
    room = size = 0
    for text in members.columns:
        room += texts.starts[text + 1] - texts.starts[text]
    children, weights = np.empty(room, np.uint32), np.empty(room, np.float32)
    for concept in range(len(starts) - 1):
        seen, exposure = 0, SMOOTHING
        for member in range(members.starts[concept], members.starts[concept + 1]):
            text, belief = members.columns[member], members.values[member]
            exposure += belief * scales[text]
            for entry in range(uint64(texts.starts[text]), uint64(texts.starts[text + 1])):
                node = touched[seen] = texts.columns[entry]
                seen += counts[node] == 0
                counts[node] += belief * texts.values[entry] + np.float32(1e-30)
        for node in linked.columns[linked.starts[concept] : linked.starts[concept + 1]]:
            counts[node] = 0
        for node in touched[:seen]:
            count, counts[node] = counts[node], 0
            if count > 1.5:
                expected = exposure * rates[node]
                excess = count - expected
                # The gain is at most excess² / 2 expected, which saves most of the logarithms.
                may_pay = excess > 0 and excess * excess > 2 * cost * expected
                if may_pay and count * np.log(count / expected) - excess > cost:
                    children[size], weights[size] = node, excess / exposure
                    size += 1
        starts[concept + 1] = size
    return Rows(starts, children[:size].copy(), weights[:size].copy())
