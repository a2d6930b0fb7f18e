"""Chooses the terminals that say best what each concept is."""

import numpy as np

from phil.arrays import Floats, Rows
from phil.network.model import Network
from phil.sparse import cosines_to_centroid, strongest, summed, unit_rows

_NAMES, _CONSIDERED = 20, 30
# Powers, chosen on 20 Newsgroups. More of the first gives concepts fewer words in common.
_EXCLUSIVE, _AGREEING = 0.8, 3
_INHERITED = 0.2  # how much a child's terminals count, for a parent that has few of its own
_TIERS = 3


def telling_terminals(network: Network, readability: Floats) -> Rows:
    """Rank a concept's terminals by how often it fires them, and by how much more than others do.

    `readability` weighs each terminal's worth as a name.
    """
    links = network.to_terminals
    terminals, levels = links.row_of_each(), network.mean_levels
    chances = -np.expm1(-np.exp(network.lengths[0]) * levels[links.columns] * links.values)
    rivalry = np.cbrt(np.bincount(terminals, chances**3, network.terminals)) + 1e-30
    scores = chances * (chances / rivalry[terminals]) ** _EXCLUSIVE * readability[terminals]
    own = strongest(links._replace(values=scores).transposed(network.concepts), _CONSIDERED)
    return strongest(_agreeing(network, _inherited(network, own)), _NAMES)


def _inherited(network: Network, own: Rows) -> Rows:
    links, fires, named = network.to_concepts, _INHERITED * network.fire_chances(), own
    for _ in range(_TIERS):
        passed = named.take(links.row_of_each())
        link = passed.row_of_each()
        owners = np.append(own.row_of_each(), links.columns[link])
        columns = np.append(own.columns, passed.columns)
        values = np.append(own.values, passed.values * fires[link])
        named = strongest(
            summed(owners, columns, values, own.height, network.terminals), _CONSIDERED
        )
    return named


def _agreeing(network: Network, named: Rows) -> Rows:
    """Lower a terminal that has other parents than the concept's others do, as a stray one will."""
    links, values = network.usual_firings(), named.values.copy()
    profiles = unit_rows(links._replace(values=np.sqrt(links.values).astype(np.float32)))
    for concept in range(named.height):
        scores = values[named.starts[concept] : named.starts[concept + 1]]
        if len(scores) > 1:
            shares, terminals = scores.astype(np.float64) / scores[0], named.row(concept).columns
            cosines = cosines_to_centroid(*profiles.take(terminals), network.concepts, shares)
            with_others = (cosines * (cosines @ shares) - shares) / (shares.sum() - shares + 1e-9)
            scores[:] = shares * with_others.clip(1e-3, 1) ** _AGREEING
    return named._replace(values=values)
