"""Loopy belief propagation: which concepts are active in a text, and what fired its terminals."""

from typing import Any, NamedTuple

import numpy as np

from phil.arrays import Floats, Ints, Rows
from phil.kernels import helper, kernel
from phil.network.model import LEVELS, MIN_SCALE, Network

CANDIDATES = 16
SWEEPS = 4
_OFF = 1e-3  # a candidate whose belief falls below this leaves the text's network


class Counts(NamedTuple):
    """Expectations summed over texts: all that learning needs from them."""

    fired: Floats  # for each link, how often it fired
    gain: Floats  # for each link, the log likelihood that would be lost without it
    universal: Floats  # for each terminal, how often the universal node fired it
    states: Floats  # for each concept, how often it was at each level
    exposure: Floats  # for each concept, the sum of its activation levels


class _Local(NamedTuple):
    """The links from one text's candidate concepts to the terminals that it has."""

    starts: Ints
    link: Ints
    child: Ints
    silent: Floats  # P(the link does not fire) at the lowest level
    down: Floats  # the message to the child: P(the link does not fire)
    unfired: Floats  # for each terminal, the product of its incoming messages


def no_counts(network: Network | None = None) -> Counts:
    """Return counts of zero for a network, or with none, counts that inference skips."""
    links, terminals, concepts = 0, 0, 0
    if network is not None:
        links, terminals, concepts = len(network.evidence), network.terminals, network.concepts
    shapes: tuple[Any, ...] = (links, links, terminals, (concepts, len(LEVELS)), concepts)
    return Counts(*map(np.zeros, shapes))


_UNCOUNTED = no_counts()


def infer(network: Network, texts: Rows, counts: Counts = _UNCOUNTED) -> Rows:
    """Return each text's concepts with their beliefs, and add its expectations to `counts`."""
    return Rows(*_propagate(*network.links, *network[1:], texts.starts, texts.columns, *counts))


@kernel
def _propagate(
    link_starts: Ints, parents: Ints, weights: Floats,
    universal: Floats, prior: Floats, log_prior: Floats, total: Floats, evidence: Floats,
    text_starts: Ints, terminals: Ints,
    fired: Floats, gain: Floats, fired_universal: Floats, states: Floats, exposure: Floats,
) -> tuple[Ints, Ints, Floats]:  # fmt: skip
    links, counts = (
        Rows(link_starts, parents, weights),
        Counts(fired, gain, fired_universal, states, exposure),
    )
    texts, concepts = len(text_starts) - 1, len(total)
    starts = np.zeros(texts + 1, np.int64)
    found = np.empty(texts * CANDIDATES, np.uint32)
    beliefs = np.empty(texts * CANDIDATES, np.float32)
    longest = 0
    for text in range(texts):
        longest = max(longest, text_starts[text + 1] - text_starts[text])
    room = longest * CANDIDATES
    local = _Local(
        np.empty(CANDIDATES, np.int64), np.empty(room, np.int64), np.empty(room, np.int64),
        np.empty(room), np.empty(room), np.empty(longest),
    )  # fmt: skip
    score, touched = np.zeros(concepts), np.empty(concepts + 1, np.int64)
    slots = np.zeros(concepts, np.int64)
    chosen, odds = np.empty(CANDIDATES, np.int64), np.empty(CANDIDATES)
    absent, belief = np.empty(CANDIDATES), np.empty((CANDIDATES, 4))
    up = np.empty((longest, 4))
    size = 0
    for text in range(texts):
        present = terminals[text_starts[text] : text_starts[text + 1]]
        scale = max(len(present), MIN_SCALE)
        count = _screen(
            links, evidence, log_prior, total, present, scale, score, touched, chosen, odds
        )
        _connect(links, total, present, scale, chosen[:count], slots, local, absent)
        for place in range(len(present)):
            local.unfired[place] = np.exp(-scale * universal[present[place]])
        for sweep in range(SWEEPS):
            counting = sweep == SWEEPS - 1 and len(exposure) > 0
            for slot in range(count):
                if sweep == 0 or belief[slot, 0] < 1 - _OFF:
                    first = slot * len(present)
                    span = first, first + local.starts[slot]
                    _update(
                        local, span, log_prior[chosen[slot]], scale * absent[slot], up, belief[slot]
                    )
                    if counting:
                        _count(local, span, weights, chosen[slot], scale, up, belief[slot], counts)
        for slot in range(count):
            if belief[slot, 0] < 1 - _OFF:
                found[size], beliefs[size] = chosen[slot], 1 - belief[slot, 0]
                size += 1
        starts[text + 1] = size
        if len(exposure):
            for place in range(len(present)):
                rate = scale * universal[present[place]]
                fired_universal[present[place]] += rate / (1 - local.unfired[place])
    return starts, found[:size], beliefs[:size]


@helper
def _screen(
    links: Rows, evidence: Floats, log_prior: Floats, total: Floats, present: Ints, scale: float,
    score: Floats, touched: Ints, chosen: Ints, odds: Floats,
) -> int:  # fmt: skip
    """Choose the concepts that would be likeliest if each were the only one active."""
    seen = count = 0
    for terminal in present:
        for link in range(links.starts[terminal], links.starts[terminal + 1]):
            concept = links.columns[link]
            touched[seen] = concept
            seen += score[concept] == 0
            score[concept] += evidence[link]
    for concept in touched[:seen]:
        value = score[concept] - scale * LEVELS[1] * total[concept] + log_prior[concept, 2]
        score[concept] = 0
        if count == CANDIDATES and value <= odds[count - 1]:
            continue
        count = min(count + 1, CANDIDATES)
        place = count - 1
        while place and odds[place - 1] < value:
            odds[place], chosen[place] = odds[place - 1], chosen[place - 1]
            place -= 1
        odds[place], chosen[place] = value, concept
    return count


@helper
def _connect(
    links: Rows, total: Floats, present: Ints, scale: float, chosen: Ints, slots: Ints,
    local: _Local, absent: Floats,
) -> None:  # fmt: skip
    """Fill in the text's own network. Absent terminals fold exactly into a concept's prior."""
    for slot, concept in enumerate(chosen):
        slots[concept], local.starts[slot], absent[slot] = slot + 1, 0, total[concept]
    for place, terminal in enumerate(present):
        for link in range(links.starts[terminal], links.starts[terminal + 1]):
            slot = slots[links.columns[link]] - 1
            if slot >= 0:
                at = slot * len(present) + local.starts[slot]
                local.starts[slot] += 1
                local.link[at], local.child[at], local.down[at] = link, place, 1.0
                local.silent[at] = np.exp(-scale * LEVELS[1] * links.values[link])
                absent[slot] -= links.values[link]
    for concept in chosen:
        slots[concept] = 0


@helper
def _silence(lowest: float) -> tuple[float, float, float]:
    middle = lowest * lowest * lowest
    return lowest, middle, middle * middle * middle


@helper
def _update(
    local: _Local,
    span: tuple[int, int],
    log_prior: Floats,
    absent: float,
    up: Floats,
    belief: Floats,
) -> None:
    """Work out one concept's belief from its children's messages, and send it back down."""
    first, last = span
    for state in range(4):
        belief[state] = log_prior[state] - LEVELS[state] * absent
    for block in range(first, last, 24):  # so many messages cannot underflow their product
        off = low = middle = high = 1.0
        for at in range(block, min(block + 24, last)):
            others = min(local.unfired[local.child[at]] / local.down[at], 1 - 1e-12)
            silent, message = _silence(local.silent[at]), up[at - first]
            message[0], message[1] = 1 - others, 1 - others * silent[0]
            message[2], message[3] = 1 - others * silent[1], 1 - others * silent[2]
            off, low = off * message[0], low * message[1]
            middle, high = middle * message[2], high * message[3]
        for state, product in enumerate((off, low, middle, high)):
            belief[state] += np.log(product)
    top, mass = max(belief[0], belief[1], belief[2], belief[3]), 0.0
    for state in range(4):
        belief[state] = np.exp(belief[state] - top)
        mass += belief[state]
    for state in range(4):
        belief[state] /= mass
    for at in range(first, last):
        off, low, middle, high = _without(belief, up[at - first])
        silent = _silence(local.silent[at])
        quiet = off + low * silent[0] + middle * silent[1] + high * silent[2]
        down = max(quiet / (off + low + middle + high), 1e-9)
        local.unfired[local.child[at]] *= down / local.down[at]
        local.down[at] = down


@helper
def _without(belief: Floats, message: Floats) -> tuple[float, float, float, float]:
    """Take one child's message back out of a belief."""
    return (
        belief[0] / message[0], belief[1] / message[1],
        belief[2] / message[2], belief[3] / message[3],
    )  # fmt: skip


@helper
def _count(
    local: _Local, span: tuple[int, int], weights: Floats, concept: int, scale: float,
    up: Floats, belief: Floats, counts: Counts,
) -> None:  # fmt: skip
    first, last = span
    for at in range(first, last):
        off, low, middle, high = _without(belief, up[at - first])
        level = scale * (low * LEVELS[1] + middle * LEVELS[2] + high * LEVELS[3])
        link = local.link[at]
        counts.fired[link] += weights[link] * level
        counts.gain[link] -= np.log((off + low + middle + high) * up[at - first, 0])
    for state in range(4):
        counts.states[concept, state] += belief[state]
        counts.exposure[concept] += belief[state] * scale * LEVELS[state]
