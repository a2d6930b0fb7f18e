import json
import sqlite3
import time
from contextlib import closing

import numpy as np
import pytest

import phil
from databases import run_sql
from phil import InputError, StoreError
from samples import made_word, on_subjects, sample_documents, subject_of

DOCUMENTS = on_subjects([40, 40])
EXAMPLES = [each | {"label": f"s{subject_of(each['id'])}"} for each in DOCUMENTS[::2]]


@pytest.fixture
def trained(collection):
    collection.index(DOCUMENTS)
    collection.classify.train(EXAMPLES, label_field="label")
    return collection


def test_a_classifier_is_stored_and_outlasts_the_network(store):
    with phil.open(store) as collection:
        collection.index(DOCUMENTS)
        report = collection.classify.train(EXAMPLES, label_field="label")
        before = collection.classify.predict(DOCUMENTS, explain=True)
        collection.delete([each["id"] for each in DOCUMENTS])
        collection.index(sample_documents()[:60], learn=False)
        collection.learn(seed=1)
    with phil.open(store) as collection:
        assert collection.classify.list() == [report]
        assert collection.classify.predict(DOCUMENTS, explain=True) == before


def test_names_and_collections_keep_classifiers_apart(store):
    flipped = [each | {"label": each["label"] == "s0"} for each in EXAMPLES]
    with phil.open(store) as one, phil.open(store) as same, phil.open(store, "other") as other:
        one.classify.train(EXAMPLES, label_field="label")
        one.classify.train(flipped, label_field="label", name="first")
        other.classify.train(flipped, label_field="label")
        assert same.classify.predict(DOCUMENTS[1]).label == "s0"
        assert same.classify.predict(DOCUMENTS[1], name="first").label is True
        one.classify.train(flipped, label_field="label")
        one.classify.delete("first")
        time.sleep(0.11)
        assert same.classify.predict(DOCUMENTS[1]).label is True
        with pytest.raises(InputError, match=r'no classifier "first" .*has "default"'):
            same.classify.predict("text", name="first")
        assert len(other.classify.list()) == 1


def test_a_text_gets_the_same_answer_in_any_company(trained):
    texts = ["Ünïcode 猫 " * 200, "", *(each["text"] + " jumping" for each in DOCUMENTS)] * 80
    together = trained.classify.predict(iter(texts))
    assert [each.id for each in together] == [str(number + 1) for number in range(len(texts))]
    for text, prediction in zip(texts[-82:], together[-82:], strict=True):
        alone = trained.classify.predict({"text": text})
        assert (alone.label, alone.probability) == (prediction.label, prediction.probability)


def test_a_word_counts_in_any_form_or_case(collection):
    examples = [{"text": "jumping Café", "label": "a"}, {"text": "sleeping bar", "label": "b"}]
    collection.classify.train(examples, label_field="label")
    for forms in ["jumping", "JUMPED"], ["café", "Cafe"]:
        first, second = collection.classify.predict(forms)
        assert (first.label, second.label, first.probability) == ("a", "a", second.probability)


@pytest.mark.parametrize("model", ["blend", "sum-of-products"])
def test_an_explanation_has_the_texts_own_words_that_favour_the_label(trained, model):
    trained.classify.train(EXAMPLES, label_field="label", model=model)
    ours = [made_word(100 + n) for n in range(4)]
    found = trained.classify.predict(" ".join([*ours, made_word(1), "qqq"]), explain=True)
    weights = [each.weight for each in found.words]
    assert found.label == "s1"
    assert {word for each in found.words for word in each.text.split()} == set(ours)
    assert weights == sorted(weights, reverse=True)
    assert found.concepts[0].text == trained.concepts(" ".join(ours))[0].label


def test_the_weights_of_an_explanation_are_log_odds(collection):
    examples = [{"text": "red apple", "label": "fruit"}, {"text": "blue van", "label": "car"}]
    collection.classify.train(examples, label_field="label")
    found, empty = collection.classify.predict(["apple red", ""], explain=True)
    odds = np.log(found.probability / (1 - found.probability))
    assert empty.probability == pytest.approx(0.5, abs=0.01)
    assert sum(each.weight for each in found.words) == pytest.approx(odds, abs=0.02)


@pytest.mark.parametrize("trained_on", [["title"], ["title", "text"], ["title", "body"], ["name"]])
@pytest.mark.parametrize("field", ["text", "query", "Text"])
def test_a_records_text_is_read_whatever_the_examples_called_theirs(collection, trained_on, field):
    examples = [dict.fromkeys(trained_on, e["text"]) | {"label": e["label"]} for e in EXAMPLES]
    collection.classify.train(examples, label_field="label")
    fields = [field, "message"] if trained_on != ["title"] else [field]
    for name in fields:
        records = [{"title": "Re:", name: DOCUMENTS[at]["text"]} for at in (1, -1)]
        assert [each.label for each in collection.classify.predict(records)] == ["s0", "s1"]


def test_fields_that_were_named_are_the_only_ones_read(collection):
    examples = [{"title": each["text"], "label": each["label"]} for each in EXAMPLES]
    collection.classify.train(examples, label_field="label", text_fields=["title"])
    assert collection.classify.predict({"title": "qqq", "text": DOCUMENTS[1]["text"]}).unknown


def test_labels_are_written_where_there_are_none(trained):
    trained.index([DOCUMENTS[0] | {"Kind": "mine"}, {"id": "blank"}, {"id": "odd", "text": "qqq"}])
    made = trained.classify.predict(write="kind")
    assert {each.id for each in made if not each.written} == {"0-0", "blank", "odd"}
    assert trained.get("1-1") == DOCUMENTS[41] | {"Kind": "s1"}
    assert trained.search("s1", mode="keyword").total == 40
    assert trained.get("0-0")["Kind"] == "mine"
    options = {"write": "kind", "overwrite": True}
    assert not trained.classify.predict(DOCUMENTS[0], min_probability=1, **options).written
    trained.classify.predict([DOCUMENTS[0]], **options)
    assert trained.get("0-0") == DOCUMENTS[0] | {"Kind": "s0"}


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        ([*DOCUMENTS, {"id": "new", "text": "a"}], {"write": "kind"}, "no document has the id"),
        ([*DOCUMENTS, "a"], {"write": "kind"}, "text 81: it has no id"),
        (None, {"write": "Title"}, "not a field"),
        (None, {"write": "kind", "min_probability": 2}, "from 0 to 1"),
        ([{"n": 1}], {}, "no field holds the text"),
        (DOCUMENTS, {"text_fields": ["body"]}, 'no record has a "body"'),
        ([3], {}, "strings or records"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(trained, texts, options, cause):
    with pytest.raises(InputError, match=cause):
        trained.classify.predict(texts, **options)
    assert list(trained.export()) == DOCUMENTS


@pytest.mark.parametrize("change", ["substr(content, 1, 999)", "x''"])
def test_a_damaged_classifier_is_reported(trained, tmp_path, change):
    with closing(sqlite3.connect(tmp_path / "phil.db")) as connection, connection:
        connection.execute(f"UPDATE phil_classifier_parts SET content = {change}")
    with pytest.raises(StoreError, match="damaged; train it again"):
        trained.classify.predict("text")
    assert [each.cause for each in trained.check().problems] == [
        "the classifier 'default' cannot be read"
    ]


def test_written_labels_last_until_the_file_gives_something_else(store, tmp_path):
    path, rows = tmp_path / "rows.jsonl", [dict(each) for each in DOCUMENTS[:5]]

    def index():
        path.write_text("\n".join(map(json.dumps, rows)))
        return [*collection.index(phil.read_documents(path), learn=False, sync=True).values()]

    def labelled():
        return sum({"kind", "sort"} <= each.keys() for each in collection.export())

    with phil.open(store) as collection:
        index()
        collection.classify.train(EXAMPLES, label_field="label")
        for field in ("kind", "sort"):
            collection.classify.predict(write=field)
        assert (index(), labelled()) == ([0, 0, 5, 0], 5)
        rows[0]["text"] += " more"
        rows.pop()
        assert (index(), labelled()) == ([0, 1, 3, 1], 3)
        plain, rows[1] = rows[1], collection.get(rows[1]["id"])
        assert index() == [0, 0, 4, 0]
        rows[1] = plain
        assert (index(), labelled()) == ([0, 1, 3, 0], 2)
        collection.index([rows[2]], learn=False)
        assert labelled() == len(run_sql(store, "SELECT * FROM phil_originals")) == 1
