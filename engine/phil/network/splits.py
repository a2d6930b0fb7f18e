"""Lets a text's concepts choose between rival ways to split it into compounds."""

import numpy as np

from phil.arrays import Floats, Ints
from phil.kernels import guarded, guarded_helper


@guarded
def gains_in_context(
    link_starts: Ints, parents: Ints, weights: Floats, usual: Floats,
    belief_starts: Ints, concepts: Ints, beliefs: Floats, terminals: Ints, text_starts: Ints,
    compounds: Ints, firsts: Ints, stops: Ints,
) -> Floats:  # fmt: skip
    """Return how much likelier its text's concepts make each compound than they make its words.

    The concepts add to each terminal's `usual` rate, so with none nothing is gained.
    """
    gains, believed = np.empty(len(compounds)), np.zeros(len(link_starts) - len(usual), np.float32)
    links, match = (link_starts, parents, weights), 0
    for text in range(len(belief_starts) - 1):
        entries = range(belief_starts[text], belief_starts[text + 1])
        for entry in entries:
            believed[concepts[entry]] = beliefs[entry]
        while match < len(gains) and firsts[match] < text_starts[text + 1]:
            ratio = _lift(links, usual, believed, compounds[match])
            for terminal in terminals[firsts[match] : stops[match]]:
                if terminal < len(usual):
                    ratio /= _lift(links, usual, believed, terminal)
            gains[match] = np.log(ratio)
            match += 1
        for entry in entries:
            believed[concepts[entry]] = 0
    return gains


@guarded_helper
def _lift(links: tuple[Ints, Ints, Floats], usual: Floats, believed: Floats, node: int) -> float:
    (starts, parents, weights), rate = links, usual[node]
    for link in range(starts[node], starts[node + 1]):
        rate += believed[parents[link]] * weights[link]
    return float(rate / usual[node])
