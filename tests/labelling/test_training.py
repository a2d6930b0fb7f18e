import random

import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.svm import LinearSVC

import phil
from phil import InputError
from phil.arrays import Rows
from phil.labelling.folds import NEVER, folds_of
from phil.labelling.keys import Table
from phil.labelling.margins import fit_margins
from phil.labelling.options import Kind
from phil.labelling.reports import results_of
from samples import made_word, on_subjects, sample_documents, subject_of, subject_text


def labelled(documents):
    return [each | {"label": subject_of(each["id"])} for each in documents]


def accuracy(collection, documents):
    predictions = collection.classify.predict(documents)
    return np.mean([each.label == subject_of(each.id) for each in predictions])


def noisy(count, seed):
    """Return texts of which three in ten have the other subject's label."""
    rng = random.Random(seed)
    subjects = [rng.randrange(2) for _ in range(count)]
    return [{"text": subject_text(rng, s), "label": s ^ (rng.random() < 0.3)} for s in subjects]


@pytest.mark.parametrize("model", Kind)
def test_each_model_learns_the_samples_subjects(collection, model):
    documents = [each for each in sample_documents() if each["id"][:4] in ("cars", "cats", "mone")]
    collection.index(sample_documents())
    report = collection.classify.train(labelled(documents[::2]), label_field="label", model=model)
    assert (report.model, report.text_fields) == (model, ["title", "text"])
    assert report.accuracy > 0.85
    assert accuracy(collection, documents[1::2]) > 0.9


def test_concepts_carry_labels_to_words_that_no_example_has(collection):
    collection.index(on_subjects([100, 100, 100]))
    examples = [
        {"text": made_word(100 * s + n), "label": str(s)} for s in range(3) for n in range(3)
    ]
    collection.classify.train(examples, label_field="label")
    unseen = [
        {"id": f"{s}-{n}", "text": made_word(100 * s + n)} for s in range(3) for n in range(3, 30)
    ]
    assert accuracy(collection, unseen) > 0.95


@pytest.mark.parametrize("model", ["blend", "naive-bayes"])
def test_probabilities_and_the_reported_accuracy_hold_on_new_texts(collection, model):
    report = collection.classify.train(noisy(1500, 0), label_field="label", model=model)
    predictions = collection.classify.predict(unseen := noisy(3000, 1))
    right = np.mean([p.label == each["label"] for p, each in zip(predictions, unseen, strict=True)])
    assert right == pytest.approx(0.7, abs=0.03)
    assert report.accuracy == pytest.approx(right, abs=0.04)
    assert np.mean([each.probability for each in predictions]) == pytest.approx(right, abs=0.04)


@pytest.mark.parametrize("is_indexed", [False, True])
def test_random_labels_score_as_chance_despite_copies_and_telling_fields(collection, is_indexed):
    rng, examples = random.Random(0), []
    for number in range(300):
        label, text = rng.choice(["spam", "ham"]), subject_text(rng, 0, vocabulary=2000)
        example = {"text": text, "label": label, "label_name": label.upper()}
        examples += [example | {"id": f"{number}-{copy}"} for copy in range(3)]
    if is_indexed:
        collection.index(examples)
    report = collection.classify.train(None if is_indexed else examples, label_field="label")
    assert report.accuracy < 0.6


def test_rows_that_cannot_teach_are_counted_and_a_lone_example_trains(collection):
    examples = labelled(on_subjects([6, 5, 1]))
    examples += [{"text": "a", "label": each} for each in (None, "", " ", [], float("nan"))]
    examples += [{"text": "a"}, {"text": "a", "label": ["0", "1"]}, {"text": " ", "label": "0"}]
    report = collection.classify.train(examples, label_field="label")
    assert (report.examples, report.tested) == (12, 11)
    assert (report.unlabelled, report.multilabelled, report.textless) == (6, 1, 1)
    assert [(each.label, each.examples, each.recall) for each in report.classes] == [
        ("0", 6, 1),
        ("1", 5, 1),
        ("2", 1, None),
    ]
    assert collection.classify.predict(examples[11]).label == "2"


@pytest.mark.parametrize("model", Kind)
@pytest.mark.parametrize("texts", [("good", "bad"), ("same", "same"), ("word", "!")])
def test_two_examples_train(collection, model, texts):
    examples = [{"review": text, "y": at} for at, text in enumerate(texts)]
    report = collection.classify.train(examples, label_field="y", model=model, text_fields="review")
    predictions = collection.classify.predict([*texts, ""], explain=True)
    assert report.accuracy is None
    assert all(0.5 <= each.probability < 0.99 for each in predictions)
    assert texts[0] != "good" or [each.label for each in predictions[:2]] == [0, 1]


def test_labels_are_one_class_however_they_were_typed(collection):
    given = ["Big Cats", "Big Cats", " big  cats", ["BIG CATS"], 7, 7.0, "7", np.int64(7), True]
    given += ["café", "cafe\u0301", "Ｃafé."]
    examples = [{"Text": made_word(at), " LABEL": label} for at, label in enumerate(given)]
    report = collection.classify.train(examples, label_field="label")
    assert [(c.label, c.examples) for c in report.classes] == [
        (7, 4),
        ("Big Cats", 4),
        ("café", 3),
        (True, 1),
    ]


def test_without_a_text_the_fields_of_prose_are_read(collection):
    examples = [
        {"id": f"n{at}", "name": made_word(at), "about": each["text"], "price": f"1e{at}"}
        | {"url": f"https://example.com/{each['id']}"}
        | {"kind": subject_of(each["id"]), "kind_name": "kind " + subject_of(each["id"])}
        for at, each in enumerate(on_subjects([8, 8]))
    ]
    assert collection.classify.train(examples, label_field="kind").text_fields == ["name", "about"]
    about = examples[-1]["about"]
    for given in about, {"About": about}, {"query": about}, {"id": 1, "comment": about}:
        assert collection.classify.predict(given).label == "1"


@pytest.mark.parametrize(
    ("examples", "options", "cause"),
    [
        (labelled(on_subjects([5])), {}, "every example has the label '0'"),
        (on_subjects([2, 2]), {}, 'no example has a label in "label" .*"id", "text"'),
        ([], {}, "there are no examples"),
        ([{"text": "a", "label": ["x", "y"]}], {}, "several labels"),
        ([{"text": "a", "label": {"x": 1}}], {}, "a string or a number"),
        ([{"text": "?", "label": n} for n in (0, 1)], {"text_fields": "text"}, "have no words"),
        (np.array([["a", "b"]]), {}, "to_dict"),
        (["text"], {}, "example 1 must be a record"),
        ([{"n": 1, "label": "x"}, {"n": 2, "label": "y"}], {}, "--text-field"),
        ([{"text": "a", "label": n} for n in range(10_001)], {}, "10,001 labels"),
        (labelled(on_subjects([2, 2])), {"text_fields": ["body"]}, 'no record has a "body"'),
        (labelled(on_subjects([2, 2])), {"text_fields": ["Label"]}, "holds the label"),
        (labelled(on_subjects([2, 2])), {"model": "tree"}, "one of blend"),
        (labelled(on_subjects([2, 2])), {"name": ""}, "classifier's name"),
    ],
)
def test_bad_examples_are_named_and_make_no_store(tmp_path, examples, options, cause):
    with phil.open(tmp_path / "phil.db") as collection, pytest.raises(InputError, match=cause):
        collection.classify.train(examples, label_field="label", **options)
    assert not list(tmp_path.iterdir())


def test_the_number_of_threads_changes_nothing(collection, monkeypatch):
    results = []
    for threads in "1", "3":
        monkeypatch.setenv("PHIL_THREADS", threads)
        report = collection.classify.train(noisy(200, 0), label_field="label")
        results.append((report, collection.classify.predict(noisy(20, 1))))
    assert results[0] == results[1]


def test_results_are_those_of_the_confusion_matrix():
    classes, guesses = np.array([0, 0, 0, 1, 1, 2]), np.array([0, 0, 1, 1, 1, NEVER])
    tested, share, results = results_of(["a", "b", "c"], classes, guesses)
    assert (tested, share) == (5, 0.8)
    assert [(each.precision, each.recall, each.f1) for each in results] == [
        (1, 2 / 3, 0.8),
        (2 / 3, 1, 0.8),
        (None, None, None),
    ]


def test_every_fold_leaves_each_class_to_learn_from():
    rng = np.random.default_rng(0)
    for _ in range(200):
        classes = np.unique(rng.integers(5, size=14), return_inverse=True)[1]
        firsts = np.minimum(np.arange(14), rng.integers(20, size=14))
        folds = folds_of(classes, firsts[firsts[firsts[firsts]]], rng)
        assert all(set(classes[folds != fold]) == set(classes) for fold in set(folds) - {NEVER})


def test_the_support_vector_machines_are_scikit_learns(monkeypatch):
    monkeypatch.setattr("phil.labelling.margins._TOLERANCE", 0)
    X = random_array((80, 30), density=0.2, format="csr", dtype=np.float32, random_state=0)
    rows, y = (
        Rows(X.indptr.astype(np.int64), X.indices.astype(np.uint32), X.data),
        np.arange(80) % 3,
    )
    weights, biases = fit_margins(rows, 30, y, 0.5, np.random.default_rng(0))
    theirs = LinearSVC(C=0.5, intercept_scaling=0.3, tol=1e-6).fit(X, y)
    assert X @ weights + biases == pytest.approx(theirs.decision_function(X), abs=1e-3)


@pytest.mark.parametrize("size", [0, 1, 2, 1000])
def test_a_table_finds_what_a_dictionary_does(size):
    ends = np.array([0, 2**64 - 1], np.uint64)
    keys = np.append(np.random.default_rng(0).integers(2**64, size=1500, dtype=np.uint64), ends)
    known = np.sort(keys[len(keys) - size :])
    places = {key: place for place, key in enumerate(known.tolist())}
    assert Table.of(known).places(keys).tolist() == [places.get(key, size) for key in keys.tolist()]
