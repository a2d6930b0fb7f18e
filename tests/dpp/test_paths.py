"""Structured DPPs against a list of every path, and real determinants."""

from collections import Counter
from itertools import combinations, pairwise, product
from math import prod

import numpy as np
import pytest

from chi_square import assert_follows
from phil.dpp.paths import PathDPP
from phil.errors import InputError


def graph(seed, nodes=5, length=3, width=3, density=0.35):
    """Return a DPP on a graph that may have cycles, and each path's quality times features."""
    rng = np.random.default_rng(seed)
    features, quality = rng.normal(size=(nodes, width)), rng.uniform(0.4, 1.4, nodes)
    edges = rng.permutation(np.argwhere(rng.random((nodes, nodes)) < density))
    steps = dict(zip(map(tuple, edges.tolist()), rng.uniform(0.4, 1.4, len(edges)), strict=True))
    rows = {
        path: prod(map(steps.get, pairwise(path)))
        * quality[[*path]].prod()
        * features[[*path]].sum(0)
        for path in product(range(nodes), repeat=length)
        if steps.keys() >= set(pairwise(path))
    }
    qualities = {"quality": quality, "edge_quality": list(steps.values())}
    return PathDPP.from_graph(features, edges, length, **qualities), rows


def chain(seed, positions=3, states=2, width=4, shared=False):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(positions, states, width))
    quality = rng.uniform(0.4, 1.4, (positions, states))
    steps = rng.uniform(0.4, 1.4, (positions - 1, states, states))
    steps[:1, 0, 1] = 0
    if shared:
        steps[:] = steps[0]
    at, rows = np.arange(positions), {}
    for path in product(range(states), repeat=positions):
        if weight := quality[at, path].prod() * steps[at[:-1], path[:-1], path[1:]].prod():
            rows[path] = weight * features[at, path].sum(axis=0)
    transitions = steps[0] if shared else steps
    return PathDPP.from_chain(features, quality=quality, transitions=transitions), rows


def determinants(rows, k):
    """Return det(L_Y) for each set Y that has no more paths than there are features."""
    width = len(next(iter(rows.values())))
    found = {}
    for size in range(width + 1) if k is None else [k]:
        for paths in combinations(rows, size):
            block = np.reshape([rows[path] for path in paths], (size, width))
            found[paths] = np.linalg.det(block @ block.T)
    return found


def probabilities(rows, k):
    found = determinants(rows, k)
    total = sum(found.values())
    return {paths: value / total for paths, value in found.items()}


MODELS = {
    "graph": lambda: graph(1),
    "long walks": lambda: graph(4, nodes=4, length=5, density=0.4),
    "single nodes": lambda: graph(2, length=1),
    "chain": lambda: chain(3),
    "one matrix": lambda: chain(4, positions=4, shared=True),
    "one position": lambda: chain(5, positions=1, states=4),
    "fewer paths than features": lambda: chain(6, positions=2, width=6),
}


@pytest.fixture(params=MODELS)
def model(request):
    return MODELS[request.param]()


def test_the_dual_kernel_is_the_sum_over_paths(model):
    dpp, rows = model
    listed = np.array(list(rows.values()))
    dual = listed.T @ listed
    assert dpp.dual_kernel() == pytest.approx(dual)
    assert dpp.dual_kernel(normalized=True) == pytest.approx(dual / dual.trace())
    assert dpp.rank == np.linalg.matrix_rank(listed)
    whole = np.linalg.slogdet(listed @ listed.T + np.eye(len(listed))).logabsdet
    assert dpp.log_normalizer() == pytest.approx(whole)


@pytest.mark.parametrize("k", [None, 0, 1, 2, 3])
def test_probabilities_and_marginals_match_enumeration(model, k):
    dpp, rows = model
    assert dpp.log_normalizer(k) == pytest.approx(np.log(sum(determinants(rows, k).values())))
    marginals = dpp.marginals(k)
    visits = np.zeros_like(marginals)
    for number, (paths, chance) in enumerate(probabilities(rows, k).items()):
        if number % 7 == 0:
            assert dpp.probability(paths, k) == pytest.approx(chance, abs=1e-11)
        for path in paths:
            np.add.at(visits, (range(len(path)), path)[-visits.ndim :], chance)
    assert marginals == pytest.approx(visits, abs=1e-10)


@pytest.mark.parametrize(
    ("name", "k"), [("graph", 1), ("graph", 2), ("long walks", 2), ("chain", 3), ("chain", None)]
)
def test_samples_follow_the_distribution(name, k):
    (dpp, rows), random = MODELS[name](), np.random.default_rng(0)
    draws = (tuple(map(tuple, dpp.sample(k, seed=random).tolist())) for _ in range(3_000))
    assert_follows(Counter(draws), probabilities(rows, k))


def test_a_seed_repeats_a_sample_and_no_seed_does_not():
    dpp = PathDPP.from_chain(np.random.default_rng(0).normal(size=(60, 4, 5)))
    assert (dpp.sample(3, seed=7) == dpp.sample(3, seed=7)).all()
    assert (dpp.sample(3) != dpp.sample(3)).any()


@pytest.mark.parametrize(("quality", "unit"), [(1, 1), (1e-200, 1e-200), (1e200, 1e200)])
def test_a_long_chain_at_any_scale(quality, unit):
    """With no transitions the positions are independent, so the dual kernel has a formula."""
    positions, states = 2_000, 3
    features = np.random.default_rng(0).normal(size=(positions, states, 4))
    means = features.mean(axis=1)
    spread = (features - means[:, None]).reshape(-1, 4)
    moment = spread.T @ spread / states + np.outer(means.sum(axis=0), means.sum(axis=0))
    log_scale = positions * (np.log(states) + 2 * np.log(quality)) + 2 * np.log(unit)
    dpp = PathDPP.from_chain(features * unit, quality=np.full((positions, states), quality))
    assert dpp.dual_kernel(normalized=True) == pytest.approx(moment / moment.trace())
    expected = np.linalg.slogdet(moment).logabsdet
    assert dpp.log_normalizer(4) - 4 * log_scale == pytest.approx(expected, abs=1e-4)
    assert dpp.marginals(2).sum(axis=1) == pytest.approx(2)
    paths = dpp.sample(4, seed=0)
    sums = features[np.arange(positions), paths].sum(axis=1)
    chance = 2 * np.linalg.slogdet(sums).logabsdet - expected - 4 * positions * np.log(states)
    assert dpp.log_probability(paths, 4) == pytest.approx(chance, abs=1e-4)


def test_a_dual_kernel_beyond_floats_is_refused():
    with pytest.raises(InputError, match="normalized"):
        PathDPP.from_chain(np.ones((2_000, 2, 1))).dual_kernel()


def test_a_huge_dead_end_does_not_drown_the_only_path():
    quality = [1e-300, 1e-300, 1e-300, 1e300, 1e300]
    dpp = PathDPP.from_graph(np.eye(5), [(0, 1), (1, 2), (3, 4)], 3, quality=quality)
    assert dpp.sample(1).tolist() == [[0, 1, 2]]
    assert dpp.log_normalizer(1) == pytest.approx(6 * np.log(1e-300) + np.log(3))


def test_impossible_sets():
    dpp = PathDPP.from_graph(np.eye(4), [(0, 1), (1, 2), (2, 3)], 2)
    assert dpp.probability([(0, 1), (2, 3)], 2) > 0
    assert dpp.probability([(0, 1), (0, 1)], 2) == 0
    assert dpp.probability([(0, 1), (3, 2)], 2) == 0
    assert dpp.probability([(0, 1)], 2) == 0
    assert dpp.log_normalizer(4) == -np.inf
    for method in (dpp.sample, dpp.marginals):
        with pytest.raises(InputError, match="rank, 3"):
            method(4)


@pytest.mark.parametrize(
    ("dpp", "message"),
    [
        (lambda: PathDPP.from_graph(np.eye(2), [], 2), "no path"),
        (lambda: PathDPP.from_graph(np.zeros((0, 2)), [], 1), "no path"),
        (lambda: PathDPP.from_graph(np.eye(2), [(0, 1)], 2, quality=[1, 0]), "no path"),
        (lambda: PathDPP.from_chain(np.ones((3, 2, 2)), transitions=[[0, 1], [0, 0]]), "no path"),
        (lambda: PathDPP.from_chain([[[0.1]], [[0.2]], [[-0.3]]]), "rank, 0"),
        (lambda: PathDPP.from_chain(np.zeros((2, 2, 0))), "rank, 0"),
    ],
)
def test_with_nothing_to_draw_the_set_is_empty(dpp, message):
    dpp = dpp()
    assert (len(dpp.sample()), dpp.probability([]), dpp.log_normalizer()) == (0, 1, 0)
    assert not dpp.marginals().any()
    assert not dpp.dual_kernel().any()
    with pytest.raises(InputError, match=message):
        dpp.sample(1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"features": [[1, 0], [np.nan, 1]]}, r"features\[1, 0\] is nan"),
        ({"quality": [1, np.inf]}, r"quality\[1\] is inf"),
        ({"edge_quality": [-1]}, r"edge_quality\[0\] is -1"),
        ({"quality": [1]}, r"shape \(2,\)"),
        ({"edges": [(0, 2)]}, "0 to 1"),
        ({"edges": [(0, 0.5)]}, "0 to 1"),
        ({"edges": [0, 1]}, "rows of 2"),
        ({"edges": [(0, 1), (0, 1)]}, "twice"),
        ({"length": 0}, "length"),
    ],
)
def test_bad_graphs(changes, message):
    with pytest.raises(InputError, match=message):
        PathDPP.from_graph(**{"features": np.eye(2), "edges": [(0, 1)], "length": 2} | changes)


def test_bad_chains_and_paths():
    with pytest.raises(InputError, match="positions, states"):
        PathDPP.from_chain(np.eye(2))
    with pytest.raises(InputError, match=r"\(2, 2\) or \(2, 2, 2\)"):
        PathDPP.from_chain(np.ones((3, 2, 1)), transitions=np.ones((3, 2, 2)))
    with pytest.raises(InputError, match="rows of 3"):
        chain(0)[0].log_probability([0, 1, 0])
    with pytest.raises(InputError, match="whole number"):
        chain(0)[0].sample(-1)


def test_eigenvalues_lost_to_rounding_give_an_error_and_no_wrong_answer():
    steep = PathDPP.from_graph(np.eye(3), set(), 1, quality=[1e8, 10, 10])
    with pytest.raises(InputError, match="too far apart"):
        steep.marginals()
    assert steep.sample(np.uint64(1), seed=np.random.RandomState(0)).tolist() == [[0]]
    low_rank = PathDPP.from_graph(np.eye(3)[:2], [], 1, quality=[1e8, 1e8])
    assert low_rank.marginals() == pytest.approx([1, 1])
