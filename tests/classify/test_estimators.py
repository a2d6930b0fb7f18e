import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csc_matrix, csr_array
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.utils.estimator_checks import parametrize_with_checks

from phil import InputError
from phil.classify import (
    GaussianProductOfSums,
    GaussianSumOfProducts,
    MultinomialProductOfSums,
    MultinomialSumOfProducts,
)

GAUSSIANS = [GaussianProductOfSums, GaussianSumOfProducts]
ALL = [MultinomialProductOfSums, MultinomialSumOfProducts, *GAUSSIANS]
CORNERS, SIDES = np.array([[1, 1], [5, 5], [1, 5], [5, 1]]), np.array([0, 0, 1, 1])


def counts(seed, samples=60, features=7, classes=3):
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=samples)
    return rng.poisson(rng.gamma(0.7, 2, (classes, features))[labels]), labels


@parametrize_with_checks([kind() for kind in ALL])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 6), st.sampled_from([0.01, 1.0]))
def test_the_multinomial_product_of_sums_is_naive_bayes(seed, hidden, alpha):
    (X, y), unseen = counts(seed), counts(seed + 1)[0]
    ours = MultinomialProductOfSums(hidden, alpha=alpha, random_state=seed).fit(X, y)
    theirs = MultinomialNB(alpha=alpha).fit(X, y)
    assert ours.predict_log_proba(unseen) == pytest.approx(theirs.predict_log_proba(unseen))
    assert hidden == 1 or np.ptp(ours.feature_log_prob_, axis=1).max() > 0.1  # its units differ


@pytest.mark.parametrize("kind", [MultinomialSumOfProducts, GaussianSumOfProducts])
@pytest.mark.parametrize("hidden", [2, 3, 8])
@pytest.mark.parametrize(("copies", "noise"), [(1, 0), (20, 0), (50, 0.15)])
def test_sums_of_products_separate_the_corners(kind, hidden, copies, noise):
    for seed in range(5):
        X, y = np.tile(CORNERS, (copies, 1)), np.tile(SIDES, copies)
        X = X + np.random.default_rng(seed).normal(0, noise, X.shape)
        assert kind(hidden, random_state=seed).fit(X, y).predict(CORNERS).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("kind", [MultinomialNB, MultinomialProductOfSums, GaussianProductOfSums])
def test_products_of_sums_cannot(kind):
    assert kind().fit(CORNERS, SIDES).predict_proba(CORNERS) == pytest.approx(0.5)


@pytest.mark.parametrize("kind", GAUSSIANS)
def test_one_gaussian_unit_is_naive_bayes(kind):
    X, y = counts(0, samples=300)
    X = X + np.random.default_rng(0).normal(size=X.shape)
    ours, theirs = kind(1, smoothing=1e-12).fit(X, y), GaussianNB().fit(X, y)
    assert ours.predict_joint_log_proba(X) == pytest.approx(theirs.predict_joint_log_proba(X))


@pytest.mark.parametrize("kind", GAUSSIANS)
@pytest.mark.parametrize("form", [np.array, csr_array])
def test_gaussians_follow_their_formulas(kind, form):
    X, y = counts(1)
    model = kind().fit(form(X), y)
    each = norm.pdf(X[:, None, None], model.means_, np.sqrt(model.variances_))
    weights = np.exp(model.hidden_log_prob_)
    if kind is GaussianSumOfProducts:
        likelihoods = (each.prod(axis=3) * weights).sum(axis=2)
    else:
        likelihoods = (each * weights[:, :, None]).sum(axis=2).prod(axis=2)
    joint = likelihoods * np.bincount(y) / len(y)
    assert np.exp(model.predict_joint_log_proba(form(X))) == pytest.approx(joint, 1e-6, 1e-100)


def test_the_multinomial_sum_of_products_follows_its_formula():
    X, y = counts(2)
    model = MultinomialSumOfProducts(discriminative=False).fit(X, y)
    chances = np.exp(model.feature_log_prob_)
    assert chances.sum(axis=2) == pytest.approx(1)
    units = (chances ** X[:, None, None]).prod(axis=3) * np.exp(model.hidden_log_prob_)
    joint = units.sum(axis=2) * np.bincount(y) / len(y)
    assert np.exp(model.predict_joint_log_proba(X)) == pytest.approx(joint, 1e-6, 1e-100)


@pytest.mark.parametrize("kind", [*GAUSSIANS, MultinomialSumOfProducts])
def test_em_raises_the_likelihood(kind):
    X, y = counts(3, samples=200)
    X = X + np.random.default_rng(0).random(X.shape) * (X > 0)
    options = {"discriminative": False} if kind is MultinomialSumOfProducts else {}
    models = (kind(smoothing=1e-6, max_iter=n, tol=1e-12, **options).fit(X, y) for n in range(1, 7))
    likelihoods = [each.predict_joint_log_proba(X)[np.arange(200), y].sum() for each in models]
    assert (np.diff(likelihoods) > 0).all()


def test_a_gaussian_product_of_sums_finds_a_features_two_modes():
    rng = np.random.default_rng(0)
    X = np.append(rng.choice([-3, 3], 200), np.zeros(200))[:, None] + rng.normal(0, 0.4, (400, 1))
    model = GaussianProductOfSums(2).fit(X, np.repeat([0, 1], 200))
    assert np.sort(model.means_[0, :, 0]) == pytest.approx([-3, 3], abs=0.1)


@pytest.mark.parametrize("kind", ALL)
def test_sparse_and_dense_agree(kind):
    X, y = counts(4)
    X = X * np.random.default_rng(0).uniform(1, 2, X.shape)
    models = [kind().fit(form(X), y) for form in (np.array, csc_matrix)]
    first, *others = (m.predict_proba(form(X)) for m in models for form in (np.array, csr_array))
    assert all(other == pytest.approx(first, abs=1e-6) for other in others)


@pytest.mark.parametrize("kind", GAUSSIANS)
def test_units_of_measure_do_not_matter(kind):
    X, y = np.random.default_rng(0).normal(size=(90, 2)), np.arange(90) % 3
    moved = X * [1e-6, 1e6] + [0, 1e12]
    plain = kind().fit(X, y).predict_proba(X)
    assert kind().fit(moved, y).predict_proba(moved) == pytest.approx(plain, abs=1e-5)


@pytest.mark.parametrize("kind", ALL)
@pytest.mark.parametrize("form", [np.array, csr_array])
def test_lone_and_empty_samples_train(kind, form):
    X, y = form(np.array([[3.0, 0, 0], [0, 0, 0], [0, 4, 0], [0, 4, 0]])), ["a", "b", "c", "c"]
    model = kind().fit(X, y)
    assert model.predict(X)[[0, 2]].tolist() == ["a", "c"]
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)


def test_the_correction_helps_where_features_repeat_each_other():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=1200)
    weak = rng.random(1200) < np.where(y, 0.6, 0.4)
    strong = rng.random(1200) < np.where(y, 0.95, 0.05)
    X = np.column_stack([weak] * 40 + [~weak] * 40 + [strong, ~strong]).astype(float)
    plain, corrected = (
        MultinomialSumOfProducts(1, discriminative=flag)
        .fit(X[:600], y[:600])
        .score(X[600:], y[600:])
        for flag in (False, True)
    )
    assert corrected > plain + 0.02


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (MultinomialSumOfProducts(0), "n_hidden"),
        (MultinomialSumOfProducts(smoothing=2), "smoothing"),
        (MultinomialProductOfSums(alpha=0), "alpha"),
        (GaussianSumOfProducts(smoothing=float("nan")), "smoothing"),
        (GaussianProductOfSums(max_iter=0), "max_iter"),
    ],
)
def test_a_bad_parameter_is_named(model, name):
    with pytest.raises(InputError, match=name):
        model.fit(CORNERS, SIDES)
