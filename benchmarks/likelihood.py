"""The likelihood of a text under a network, estimated apart from belief propagation.

This is importance sampling over the states of the concepts that inference finds, and their
ancestors. The others are held off, so in expectation it gives a lower bound.
"""

import numpy as np

from phil.network.inference import infer
from phil.network.model import LEVELS, MIN_SCALE

ROUNDS, SAMPLES = 12, 400


def log_likelihoods(network, texts, seed=0):
    """Return log P(text | its scale) for each row of terminals."""
    rng, beliefs = np.random.default_rng(seed), infer(network, texts)
    rows = ((texts.row(n), beliefs.row(n)) for n in range(texts.height))
    return np.array([_estimate(network, text.columns, found.columns, rng) for text, found in rows])


def _estimate(network, present, found, rng):
    concepts = _with_ancestors(network, found)
    scale, prior = max(len(present), MIN_SCALE), network.prior[concepts]
    to_terminals = scale * _weights(network, present, concepts)
    to_concepts = MIN_SCALE * _weights(network, concepts + network.terminals, concepts)
    absent = (
        [scale, MIN_SCALE] @ network.totals[:2, concepts] - to_terminals.sum(1) - to_concepts.sum(1)
    )
    fixed = np.log(network.prior[:, 0]).sum() - np.log(prior[:, 0]).sum()
    fixed -= scale * (network.universal.sum() - network.universal[present].sum())
    tilts = np.ones((len(concepts), 4))
    tilts[:, 0] = 0.05
    for _ in range(ROUNDS):  # each round's samples shape the next one's proposal
        states, logs, proposed = _draw(prior, to_concepts, tilts, rng)
        rates = LEVELS[states] @ to_terminals + scale * network.universal[present]
        logs += fixed - LEVELS[states] @ absent + np.log(-np.expm1(-rates)).sum(axis=1)
        weights = np.exp(logs - logs.max())
        wanted = np.tensordot(weights / weights.sum(), states[:, :, None] == np.arange(4), 1)
        tilts *= ((wanted + 0.003) / (proposed + 0.003)) ** 0.5
    return logs.max() + np.log(weights.mean())


def _draw(prior, to_concepts, tilts, rng):
    """Draw states from the top down, each from its chance given its parents times its tilt."""
    states, logs = np.zeros((SAMPLES, len(prior)), int), np.zeros(SAMPLES)
    proposed = np.empty_like(tilts)
    for at, own in enumerate(prior):
        off = own[0] * np.exp(-LEVELS[states] @ to_concepts[:, at])
        chances = np.column_stack([off, np.outer(1 - off, own[1:] / own[1:].sum())]) * tilts[at]
        total = chances.sum(axis=1, keepdims=True)
        states[:, at] = (rng.random((SAMPLES, 1)) * total > chances.cumsum(axis=1)[:, :3]).sum(1)
        logs += np.log(total[:, 0] / tilts[at, states[:, at]])
        proposed[at] = (chances / total).mean(axis=0)
    return states, logs, proposed


def _with_ancestors(network, concepts):
    parents = network.links.take(concepts.astype(int) + network.terminals).columns
    more = np.union1d(concepts, parents).astype(int)
    return more if len(more) == len(concepts) else _with_ancestors(network, more)


def _weights(network, children, concepts):
    links = network.links.take(children.astype(int))
    links = links.keep(np.isin(links.columns, concepts))
    weights = np.zeros((len(concepts), len(children)))
    weights[concepts.searchsorted(links.columns), links.row_of_each()] = links.values
    return weights
