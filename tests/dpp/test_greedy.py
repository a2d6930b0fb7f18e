"""The greedy choice of one DPP, against real determinants."""

import numpy as np
import pytest

from determinants import FORMS, dpp_of, weights
from phil.dpp import DPP


def problem(seed, size=60, width=25):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((size, width)) + 0.5, rng.uniform(0.1, 0.4, size)


def greedily(rows, quality, k, chosen=(), barred=()):
    kernel, chosen = (rows @ rows.T) * np.outer(quality, quality), list(chosen)
    logs = [0.0]
    while len(chosen) < k:
        sets = [[*chosen, item] for item in range(len(rows)) if item not in [*chosen, *barred]]
        log, chosen = max((np.linalg.slogdet(kernel[np.ix_(each, each)])[1], each) for each in sets)
        logs.append(log)
    return chosen, logs


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(3))
def test_each_step_maximises_the_determinant(form, seed):
    rows, quality = problem(seed)
    expected, logs = greedily(rows, quality, 25)
    for scale in 1, 1e-200, 1e200:
        assert dpp_of(form, rows, quality * scale).greedy(25).tolist() == expected
    assert dpp_of(form, rows.astype(np.float32), quality).greedy(15).tolist() == expected[:15]
    dpp, mode = dpp_of(form, rows, quality), expected[: np.argmax(logs)]
    assert 1 < len(mode) < 25
    assert dpp.greedy().tolist() == dpp.greedy(25, fill=False).tolist() == mode


@pytest.mark.parametrize("form", FORMS)
def test_it_starts_from_the_included_items_and_passes_over_the_excluded(form):
    rows, quality = problem(0)
    barred = greedily(rows, quality, 3)[0]
    dpp = dpp_of(form, rows, quality).condition([7, 9], barred)
    assert dpp.greedy(10).tolist() == greedily(rows, quality, 10, [7, 9], barred)[0]
    assert sorted([*dpp.greedy(1_000).tolist(), *barred]) == list(range(60))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_duplicates_wait_for_the_rank_to_run_out_and_then_come_by_quality(form, dtype):
    rows = np.tile(problem(0, 5, 40)[0], (4, 1)).astype(dtype)
    quality = np.where(np.arange(20) % 5, 1.0, 1e30) * np.linspace(1, 0.9, 20)
    order = dpp_of(form, rows, quality).greedy(20)
    assert sorted(order[:5]) == [0, 1, 2, 3, 4]
    assert (np.diff((quality * np.linalg.norm(rows, axis=1))[order[5:]]) < 0).all()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(8))
def test_a_budget_is_kept_and_used_up_and_its_choice_is_near_the_best(form, seed):
    rng = np.random.default_rng(seed)
    rows, quality = rng.integers(-3, 4, (8, 6)).astype(float), rng.uniform(1, 9, 8)
    costs, budget = rng.integers(1, 9, 8), rng.integers(8, 20)
    truth, chosen = (
        weights(rows, quality),
        dpp_of(form, rows, quality).greedy(costs=costs, budget=budget),
    )
    left = budget - costs[chosen].sum()
    assert 0 <= left < np.delete(costs, chosen).min()
    best = max(weight for items, weight in truth.items() if costs[list(items)].sum() <= budget)
    assert np.log(float(truth[tuple(sorted(chosen))])) > 0.75 * np.log(float(best))


def test_neither_one_dear_item_nor_one_cheap_item_spoils_a_budget():
    many_cheap = DPP.from_features(np.eye(6), [10, 3, 3, 3, 3, 3])
    assert many_cheap.greedy(costs=[5, 1, 1, 1, 1, 1], budget=5).tolist() == [1, 2, 3, 4, 5]
    assert many_cheap.greedy(2, costs=[5, 1, 1, 1, 1, 1], budget=6).tolist() == [0, 1]
    one_dear = DPP.from_features(np.eye(2), [2, 100])
    assert one_dear.greedy(costs=[1, 100], budget=100).tolist() == [1]
    assert one_dear.greedy(costs=[1, 100], budget=0.5).tolist() == []


def test_filling_up_keeps_to_the_budget():
    alike = DPP.from_features(np.ones((4, 2)), [0.4, 0.3, 0.2, 0.1])
    assert alike.greedy(costs=[2, 5, 2, 2], budget=6).tolist() == [0, 2, 3]


def test_float32_tells_a_near_duplicate_from_a_duplicate():
    close = DPP.from_features(np.float32([[1, 0], [1, 0], [1, 0.003]]), [3, 2, 1])
    assert close.greedy(2).tolist() == [0, 2]
    rows = np.float32(np.random.default_rng(0).standard_normal((500, 20)) + 1000)
    single, double = (DPP.from_features(each).condition([0]) for each in (rows, np.float64(rows)))
    assert single.greedy(10).tolist() == double.greedy(10).tolist()


def test_a_budget_that_cannot_bind_gives_no_worse_a_set():
    dpp = DPP.from_features(np.eye(4), [0.9, 0.9, 0.1, 0.1])
    assert dpp.greedy(2, costs=[100, 100, 1, 1], budget=1000).tolist() == [0, 1]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("count", [3, 7, 10])
def test_tenths_add_up_as_they_do_on_paper(dtype, count):
    chosen = DPP.from_features(np.eye(12)).greedy(costs=np.full(12, 0.1, dtype), budget=count / 10)
    assert len(chosen) == count
