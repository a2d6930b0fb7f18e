"""Pearson's test of whether seeded draws follow a distribution."""

from math import sqrt

_NORMAL_QUANTILE = 3.719  # one sampler in 10,000 that is right would fail
_FEWEST_EXPECTED = 5


def assert_follows(counts, probabilities):
    """Take the count of each outcome drawn, and the probability of each possible outcome."""
    impossible = [outcome for outcome in counts if probabilities.get(outcome, 0) <= 1e-14]
    assert not impossible
    draws, cells = sum(counts.values()), [[0, 0.0]]
    for outcome in sorted(probabilities, key=probabilities.get):
        if cells[-1][1] >= _FEWEST_EXPECTED:
            cells.append([0, 0.0])
        cells[-1][0] += counts.get(outcome, 0)
        cells[-1][1] += draws * probabilities[outcome]
    assert len(cells) > 1, "one outcome is all but certain, so there is nothing to test"
    statistic = sum((seen - expected) ** 2 / expected for seen, expected in cells)
    spread = 2 / (9 * (len(cells) - 1))  # Wilson and Hilferty's approximation of the quantile
    assert statistic < (len(cells) - 1) * (1 - spread + _NORMAL_QUANTILE * sqrt(spread)) ** 3
