"""Merges each concept into a larger one from which it cannot be told apart."""

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.kernels import at_once, helper, in_parallel, kernel, uint64
from phil.network.corpus import SHARDS, Corpus
from phil.network.drafts import Draft, Links
from phil.sparse import unit_rows

_LIKE_WORDS, _LIKE_TEXTS = 0.2, 0.5  # the cosines from which a pair is put to the test
_SAME_WORDS, _SAME_TEXTS = 0.8, 0.9  # and those from which it needs none
_MEMBER = 0.15  # the belief above which a text is the concept's
# In nats: what each child's difference in rate must gain, and what they must all gain together.
_CHILD_COST, _APART = 1.5, 10.0
# The share of the cost of telling the texts apart that is charged. It is low because only the
# smaller concept's children are counted, and as Poisson counts, which understate a common one.
_SPLIT_COST = 0.33


def merge_twins(draft: Draft, corpus: Corpus) -> Draft:
    """Hand each concept's links and texts to its twin, if an earlier concept is one."""
    heirs, count = _heirs(draft, corpus), draft.concepts
    members = draft.pooled_members(np.arange(count), heirs, count, len(corpus.scales))
    merged = draft._replace(members=members)
    shares = (draft.sizes(corpus.scales) + 1) / (merged.sizes(corpus.scales) + 1)[heirs]
    children, parents, weights = draft.links
    nodes = np.append(np.arange(draft.terminals), heirs + draft.terminals)
    links = Links(nodes[children], heirs[parents], weights * shares[parents])
    links = links.keep(links.children != links.parents + draft.terminals)
    return merged._replace(links=links).renumbered(np.unique(heirs))


def _heirs(draft: Draft, corpus: Corpus) -> Ints:
    words = draft.links.parted(draft.terminals)[0].by_parent(draft.concepts)
    words = words._replace(values=np.sqrt(words.values) * corpus.idf[words.columns].astype("f4"))
    members = draft.members.keep(draft.members.values > _MEMBER)
    linked, nodes = draft.links.by_parent(draft.concepts), draft.terminals + draft.concepts
    active = members.transposed(len(corpus.scales))
    active = active._replace(columns=active.columns + np.uint32(draft.terminals))

    evidence = members, linked, corpus.common, active, corpus.scales, nodes
    heirs, everyone = np.arange(draft.concepts), np.arange(draft.concepts)
    by_words, by_texts = at_once(
        lambda: _nearest(words, draft.terminals, _LIKE_WORDS),
        lambda: _nearest(members, len(corpus.scales), _LIKE_TEXTS),
    )
    for (rivals, cosines), same in ((by_words, _SAME_WORDS), (by_texts, _SAME_TEXTS)):
        heirs = np.where((heirs == everyone) & (cosines > same), rivals, heirs)
        tried = np.flatnonzero((rivals < everyone) & (heirs == everyone))
        tried = tried[np.argsort(rivals[tried], kind="stable")]
        shards = ((some, rivals[some], *evidence) for some in np.array_split(tried, SHARDS))
        gains = np.concatenate(list(in_parallel(lambda shard: _contrasts(*shard), shards)))
        heirs[tried[gains < _APART]] = rivals[tried[gains < _APART]]
    while (heirs != heirs[heirs]).any():
        heirs = heirs[heirs]
    return heirs


def _nearest(rows: Rows, width: int, least: float) -> tuple[Ints, Floats]:
    rows = unit_rows(rows)
    return _nearest_earlier(rows, rows.transposed(width), least)


@kernel
def _nearest_earlier(rows: Rows, columns: Rows, least: float) -> tuple[Ints, Floats]:
    """Return for each row the earlier one with the highest cosine above `least`, or else itself."""
    nearest, cosines = np.arange(len(rows.starts) - 1), np.zeros(len(rows.starts), np.float32)
    best = np.empty(len(nearest))
    for row in range(len(nearest)):
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            at, value = uint64(columns.starts[rows.columns[entry]]), rows.values[entry]
            while columns.columns[at] != row:
                cosines[columns.columns[at]] += value * columns.values[at]
                at += uint64(1)
        best[row] = least
        for other in range(row):
            if cosines[other] > best[row]:
                nearest[row], best[row] = other, cosines[other]
            cosines[other] = 0
    return nearest, best


@kernel
def _contrasts(
    concepts: Ints, rivals: Ints, members: Rows, linked: Rows, texts: Rows, active: Rows,
    scales: Floats, nodes: int,
) -> Floats:  # fmt: skip
    """Return the log likelihood gained by telling each concept's texts from its rival's others.

    That is what its children's higher rates there gain, less the cost of saying which is which.
    """
    gains, held = np.zeros(len(concepts)), np.zeros(len(scales), np.bool_)
    counts = np.zeros((3, nodes), np.float32)
    theirs, ours, both, exposure = counts[0], counts[1], counts[2], 0.0
    for pair, concept in enumerate(concepts):
        rival = members.columns[members.starts[rivals[pair]] : members.starts[rivals[pair] + 1]]
        if pair == 0 or rivals[pair] != rivals[pair - 1]:
            held[:], theirs[:], exposure = False, 0, 0.0
            for text in rival:
                held[text], exposure = True, exposure + scales[text]
                _tally(texts, active, text, theirs)
        own = members.columns[members.starts[concept] : members.starts[concept + 1]]
        children = linked.columns[linked.starts[concept] : linked.starts[concept + 1]]
        for child in children:
            ours[child] = both[child] = 0
        inside, outside, others = 1e-9, exposure, len(rival)
        for text in own:
            inside += scales[text]
            _tally(texts, active, text, both if held[text] else ours)
            outside, others = outside - held[text] * scales[text], others - held[text]
        outside = max(outside, 1e-9)
        for child in children:
            here, there = ours[child] + both[child], theirs[child] - both[child]
            if here * outside > there * inside:
                gains[pair] += max(_split_gain(here, there, inside, outside) - _CHILD_COST, 0)
        entropy = (len(own) + others) * np.log(2) - _split_gain(len(own), others, 1.0, 1.0)
        gains[pair] -= _SPLIT_COST * entropy
    return gains


@helper
def _tally(texts: Rows, active: Rows, text: int, counts: Floats) -> None:
    for rows in (texts, active):
        for node in rows.columns[rows.starts[text] : rows.starts[text + 1]]:
            counts[node] += 1


@helper
def _split_gain(here: float, there: float, inside: float, outside: float) -> float:
    """Return what two Poisson rates gain over one, given two counts and their exposures."""
    rate = (here + there + 1e-9) / (inside + outside)
    gain = here * np.log((here + 1e-9) / inside / rate)
    return float(gain + there * np.log((there + 1e-9) / outside / rate))
