from itertools import combinations

import numpy as np
import pytest

from phil.linkage import average_link


def by_definition(similarity, cut):
    groups = [[item] for item in range(len(similarity))]
    while len(groups) > 1:
        left, right = max(
            combinations(groups, 2), key=lambda pair: similarity[np.ix_(*pair)].mean()
        )
        if similarity[np.ix_(left, right)].mean() <= cut:
            break
        groups.remove(right)
        left += right
    return [min(group) for item in range(len(similarity)) for group in groups if item in group]


@pytest.mark.parametrize("seed", range(30))
def test_groups_are_those_of_joining_the_closest_pair_each_time(seed):
    rng = np.random.default_rng(seed)
    halves = rng.random((seed + 1, seed + 1)).astype(np.float32) ** 4
    similarity, cut = (halves + halves.T) / 2, rng.uniform(0.1, 0.4)
    assert average_link(similarity, cut).tolist() == by_definition(similarity, cut)


@pytest.mark.parametrize(("value", "expected"), [(1, [0, 0, 0, 0]), (0, [0, 1, 2, 3])])
def test_ties(value, expected):
    assert average_link(np.full((4, 4), value, np.float32), 0.5).tolist() == expected
