import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.utils import estimator_checks

from phil import InputError
from phil.classify import ConceptVectorizer, MultinomialSumOfProducts
from samples import on_subjects, subject_of

DOCUMENTS = on_subjects([80, 80, 80])
TEXTS, LABELS = [each["text"] for each in DOCUMENTS], [subject_of(each["id"]) for each in DOCUMENTS]


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_mixin_order,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_set_params,
        estimator_checks.check_valid_tag_types,
    ],
)
def test_scikit_learns_checks_that_need_no_numbers(check):
    check("ConceptVectorizer", ConceptVectorizer())


def test_texts_on_one_subject_have_like_unit_vectors():
    vectors = ConceptVectorizer().fit_transform(iter(TEXTS))
    cosines, same = (vectors @ vectors.T).toarray(), np.equal.outer(LABELS, LABELS)
    assert np.diag(cosines) == pytest.approx(1, abs=1e-5)
    assert cosines[same].mean() > 0.8 > 0.1 > cosines[~same].mean()


def test_it_works_in_a_pipeline_and_a_grid_search():
    features = make_union(TfidfVectorizer(), ConceptVectorizer())
    grid = {
        "featureunion__conceptvectorizer__n_concepts": np.array([3, 6]),
        "multinomialsumofproducts__n_hidden": [1, 2],
    }
    search = GridSearchCV(make_pipeline(features, MultinomialSumOfProducts()), grid, cv=2)
    best = pickle.loads(pickle.dumps(search.fit(TEXTS, LABELS).best_estimator_))
    assert search.best_score_ == 1
    assert best.predict(TEXTS).tolist() == LABELS


def test_a_collections_vectorizer_keeps_its_concepts_when_cloned(sample):
    vectorizer, text = sample.vectorizer(), "the jaguar hunts in the forest"
    row = vectorizer.transform([text, "", {"title": "qqq"}]).toarray()
    assert row.shape == (3, sample.info()["concepts"])
    assert not row[1:].any()
    assert sample.concepts(text)[0].label in vectorizer.get_feature_names_out()[row[0].argmax()]
    assert (clone(vectorizer).fit(["other words"]).transform([text]).toarray() == row[0]).all()
    with pytest.raises(InputError, match="leave out n_concepts"):
        clone(vectorizer).set_params(n_concepts=5).fit([text])
    assert vectorizer.transform([]).shape == (0, row.shape[1])


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        ConceptVectorizer().transform(TEXTS)
    for texts, cause in [
        ("one text", "give a list"),
        (np.array([TEXTS]).T, "one column"),
        ([None], "not NoneType"),
        ([], "no concepts"),
        (["a", "b"], "no concepts"),
    ]:
        with pytest.raises(InputError, match=cause):
            ConceptVectorizer().fit(texts)
