"""Normalisers, probabilities, marginals and conditioning, against every set's determinant."""

import math
import tracemalloc
from itertools import combinations

import numpy as np
import pytest

import phil
from determinants import FORMS, distribution, dpp_of, inclusion, weights
from phil.dpp import DPP, project


def problem(seed, spread, size=7):
    """Return small whole features, with a duplicate, and qualities over `spread` powers of ten."""
    rng = np.random.default_rng(seed)
    rows = rng.integers(-4, 5, (size, rng.integers(3, 7))).astype(float)
    rows[-1] = rows[0]
    return rows, 10 ** rng.uniform(-spread / 2, spread / 2, size)


def log_of(fraction):
    return math.log(fraction.numerator) - math.log(fraction.denominator)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("spread", [1, 6, 20, 400])
@pytest.mark.parametrize("seed", range(4))
def test_every_figure_agrees_with_enumeration_however_far_apart_the_qualities(form, spread, seed):
    rows, quality = problem(seed, spread)
    dpp, truth = dpp_of(form, rows, quality), weights(rows, quality)
    assert dpp.rank == max(len(items) for items, weight in truth.items() if weight)
    for k in [None, *range(dpp.rank + 1)]:
        total = sum(weight for items, weight in truth.items() if k in (None, len(items)))
        assert dpp.log_normalizer(k) == pytest.approx(log_of(total), abs=1e-6)
        chances = distribution(truth, k)
        some = list(chances)[seed::5]
        found = [dpp.probability(items, k) for items in some]
        assert found == pytest.approx([chances[items] for items in some], rel=1e-6, abs=1e-300)
        expected = [inclusion(chances, [item]) for item in range(len(rows))]
        assert dpp.marginals(k) == pytest.approx(expected, abs=1e-6)
        for items in [], [1, 2], [0, 6], [2, 3, 5]:
            expected = inclusion(chances, items)
            assert dpp.inclusion_probability(items, k) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("spread", [1, 40])
@pytest.mark.parametrize(("include", "exclude"), [([0], []), ([], [1, 4]), ([2, 0], [3])])
def test_conditioning_keeps_the_sets_that_agree_and_their_odds(form, spread, include, exclude):
    rows, quality = problem(5, spread)
    truth = weights(rows, quality)
    dpp = dpp_of(form, rows, quality).condition(include[:1]).condition(include[1:], exclude)
    for k in None, 2, 3:
        chances = distribution(truth, k, include, exclude)
        found = [dpp.probability(items, k) for items in chances]
        assert found == pytest.approx(list(chances.values()), abs=1e-7)
        expected = [inclusion(chances, [item]) for item in range(len(rows))]
        assert dpp.marginals(k) == pytest.approx(expected, abs=1e-7)
        expected = inclusion(chances, [2, 5])
        assert dpp.inclusion_probability([2, 5], k) == pytest.approx(expected, abs=1e-7)


def test_features_are_unit_vectors_and_the_kernels_are_as_defined():
    rng = np.random.default_rng(0)
    rows, quality = rng.standard_normal((300, 20)), rng.random(300)
    scaled = rows / np.linalg.norm(rows, axis=1)[:, None] * quality[:, None]
    kernel = scaled @ scaled.T
    marginal = kernel @ np.linalg.inv(kernel + np.eye(300))
    lengths = 10.0 ** rng.integers(-250, 250, (300, 1))
    for dpp in DPP.from_features(rows * lengths, quality), DPP.from_kernel(kernel):
        assert dpp.log_normalizer() == pytest.approx(np.linalg.slogdet(kernel + np.eye(300))[1])
        assert dpp.marginal_kernel(range(300)) == pytest.approx(marginal)
        assert dpp.rank == 20


def test_qualities_beyond_floats_are_given_as_logarithms():
    rows = np.random.default_rng(0).standard_normal((50, 8))
    plain, huge = DPP.from_features(rows), DPP.from_features(rows, log_quality=np.full(50, 5000))
    assert huge.log_normalizer(4) == pytest.approx(plain.log_normalizer(4) + 8 * 5000)
    assert huge.marginals(4) == pytest.approx(plain.marginals(4))
    assert huge.marginals().sum() == pytest.approx(8)


@pytest.mark.parametrize("seed", range(12))
def test_a_schur_complement_is_the_conditioned_kernel_despite_its_rounding(seed):
    rows = np.random.default_rng(seed).standard_normal((50, 16))
    kernel = rows @ rows.T
    rest = DPP.from_kernel(kernel - kernel[:, :5] @ np.linalg.inv(kernel[:5, :5]) @ kernel[:5])
    expected = DPP.from_kernel(kernel).condition(range(5)).marginals(9)[5:]
    assert rest.marginals(4)[5:] == pytest.approx(expected)


def test_a_rounded_kernel_is_refused_until_it_is_repaired():
    rows = np.random.default_rng(0).standard_normal((100, 8))
    rounded = (rows @ rows.T).round(2)
    with pytest.raises(phil.InputError, match="repair=True"):
        DPP.from_kernel(rounded)
    expected = DPP.from_features(rows, normalize=False).marginals(4)
    assert DPP.from_kernel(rounded, repair=True).marginals(4) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_probabilities_add_up_where_rounding_blurs_a_near_duplicate(seed):
    rng = np.random.default_rng(seed)
    rows = rng.standard_normal((6, 5))
    rows[1] = rows[0] + 1e-4 * rng.standard_normal(5)
    dpp = DPP.from_kernel(np.float32(rows @ rows.T), [1e4, 1e4, 1, 1, 1, 1])
    total = sum(dpp.probability(pair, np.uint8(2)) for pair in combinations(range(6), 2))
    assert total == pytest.approx(1, abs=1e-5)


def test_the_rounding_of_float32_adds_no_rank():
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((400, 6), np.float32) @ rng.standard_normal((6, 40), np.float32)
    kernel = rows @ rows.T
    assert DPP.from_features(rows).rank == DPP.from_kernel(kernel).rank == 6
    assert DPP.from_kernel(kernel.astype(np.float64)).rank == 6


@pytest.mark.parametrize("form", FORMS)
def test_items_with_no_quality_or_no_features_have_no_chance(form):
    dpp = dpp_of(form, np.array([[1.0, 0], [0, 0], [0, 1], [1, 1]]), [1, 1, 1, 0])
    assert dpp.marginals().tolist() == pytest.approx([0.5, 0, 0.5, 0])
    assert dpp.probability([1]) == dpp.probability([0, 3]) == 0
    assert dpp.log_normalizer(3) == -np.inf


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 3)])
def test_with_nothing_to_choose_the_empty_set_is_certain(shape):
    for dpp in DPP.from_features(np.zeros(shape)), DPP.from_kernel(np.zeros(shape[:1] * 2)):
        assert (dpp.rank, dpp.log_normalizer(), dpp.probability([])) == (0, 0, 1)
        assert dpp.sample().tolist() == dpp.greedy().tolist() == []
        assert dpp.marginals().tolist() == [0] * shape[0]


@pytest.mark.parametrize("order", "CF")
def test_the_dual_holds_neither_a_matrix_of_items_nor_a_copy_of_the_features(order):
    rows = np.random.default_rng(0).standard_normal((140_000, 64)).copy(order)

    def use(rows):
        dpp = DPP.from_features(rows).condition([1], [2])
        return dpp.sample(10), dpp.marginals(10), dpp.greedy(10), dpp.probability([1, 5])

    use(rows)  # compiles
    tracemalloc.start()
    marginals = use(rows)[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert marginals.sum() == pytest.approx(10)
    assert peak < rows.nbytes * 0.3


def test_projection_keeps_the_volumes_of_small_sets():
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((40, 6)) @ rng.standard_normal((6, 3000))
    rows += rng.standard_normal(rows.shape)
    small = project(rows, 600, seed=1)
    assert small.shape == (40, 600)
    assert (small == project(rows, 600, seed=1)).all()
    for items in rng.permuted(np.tile(np.arange(40), (20, 1)), axis=1)[:, :4]:
        before, after = (np.linalg.det(each[items] @ each[items].T) for each in (rows, small))
        assert 0.6 < after / before < 1.6


def test_a_sparse_matrix_is_projected_as_its_dense_form_is():
    rows = pytest.importorskip("scipy.sparse").random(30, 500, 0.05, random_state=0)
    assert project(rows, 8) == pytest.approx(project(rows.toarray(), 8))
    with pytest.raises(phil.InputError, match="must be dense"):
        DPP.from_features(rows)


def test_the_module_is_reached_from_the_package():
    assert phil.__getattr__("dpp").DPP is DPP


THREE = DPP.from_features([[1, 0], [2, 0], [0, 1]])
TRIANGLE = [[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DPP.from_kernel([[1, 2], [2, 1]]), "not positive semi-definite: .* -1 to 3"),
        (lambda: DPP.from_kernel(TRIANGLE), "not positive semi-definite.* -0.8"),
        (lambda: DPP.from_kernel(np.multiply(TRIANGLE, 1e-200)), "semi-definite"),
        (lambda: DPP.from_kernel(np.diag(np.float32([1e6, -5, 1]))), "semi-definite"),
        (lambda: DPP(np.eye(2)), "from_kernel"),
        (lambda: DPP.from_kernel([[1, 0], [0, -1]]), "semi-definite"),
        (lambda: DPP.from_kernel([[1, 0.1], [0.1, 0]]), "semi-definite"),
        (lambda: DPP.from_kernel([[1, 0.5], [0.1, 1]]), "symmetric"),
        (lambda: DPP.from_kernel([[1, np.nan], [np.nan, 1]]), r"kernel\[0, 1\] is nan"),
        (lambda: DPP.from_kernel(np.ones((3, 2))), "square"),
        (lambda: DPP.from_features([[1, 0], [0, np.nan]]), r"features\[1, 1\] is nan"),
        (lambda: DPP.from_features([[1, 0], [np.inf, 1]]), r"features\[1, 0\] is inf"),
        (lambda: DPP.from_features([1, 2]), "a row for each item"),
        (lambda: DPP.from_features([[1], [1, 2]]), "rows of one length"),
        (lambda: DPP.from_features([[1j]]), "real numbers"),
        (lambda: DPP.from_features(np.eye(2), [1, -1]), r"quality\[1\] is -1.0"),
        (lambda: DPP.from_features(np.eye(2), [np.nan, 1]), r"quality\[0\] is nan"),
        (lambda: DPP.from_features(np.eye(2), log_quality=[0, np.inf]), r"\[1\] is inf"),
        (lambda: DPP.from_features(np.eye(2), [1]), "each of the 2 items"),
        (lambda: DPP.from_features(np.eye(1), [1], log_quality=[0]), "not both"),
        (lambda: THREE.probability([3]), "has 3, but the items are 0 to 2"),
        (lambda: THREE.probability([-1]), "has -1"),
        (lambda: THREE.probability([1, 1]), "more than once"),
        (lambda: THREE.probability([True, False, True]), "numbers of items"),
        (lambda: THREE.probability(1), "a list"),
        (lambda: THREE.marginals(3), "the rank is 2"),
        (lambda: THREE.condition([0, 1]), "duplicate"),
        (lambda: THREE.condition([0], [0]), "both included and excluded"),
        (lambda: THREE.condition([0, 2]).sample(1), "2 items are included"),
        (lambda: THREE.condition(exclude=[0]).sample(3), "only 2 items"),
        (lambda: THREE.sample(1.5), "whole number"),
        (lambda: THREE.sample(seed=-1), "the seed"),
        (lambda: THREE.greedy(-1), "whole number"),
        (lambda: THREE.greedy(budget=1), "both"),
        (lambda: THREE.greedy(costs=[1, 0, 1], budget=1), r"costs\[1\] is 0"),
        (lambda: THREE.greedy(costs=[1, 1, 1], budget=np.nan), "budget must be"),
        (lambda: THREE.condition([0]).greedy(costs=[2, 1, 1], budget=1), "over the budget"),
        (lambda: project([[np.nan]], 1), "is nan"),
        (lambda: project([[1]], 0), "dimensions"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(phil.InputError, match=message):
        call()
