"""Concept distance, neighbours and clusters."""

import random
from itertools import product

import pytest

import phil
from samples import made_word, on_subjects, sample_documents, subject_of, texts


def test_the_distance_is_a_metric_over_queries_documents_and_ads(sample):
    ad = {"title": "Fresh roasted beans", "text": "Brew a better cup", "bid": 0.5}
    ids = [each["id"] for each in random.Random(0).sample(sample_documents(), 6)]
    items = ["jaguar", "jaguar engine", "python", "river bank", "zzqx", "", ad, *ids]
    far = [[sample.compare(one, other).distance for other in items] for one in items]
    for a, b, c in product(range(len(items)), repeat=3):
        assert far[a][b] == far[b][a]
        assert (far[a][b] == 0) == (a == b)
        assert far[a][c] <= min(far[a][b] + far[b][c] + 1e-6, 1)


def test_texts_on_one_subject_are_near_with_no_word_in_common(sample):
    near = sample.compare("espresso", "roasted beans")
    assert near.distance < 0.3 < 0.8 < sample.compare("espresso", "planet orbit").distance
    assert near.shared[0].id == sample.concepts("coffee beans")[0].id


def test_an_id_stands_for_its_document(sample):
    assert sample.compare("cats-02", sample.get("cats-02")).distance == 0
    assert sample.compare("cats-02", "cats-999").documents == ["cats-02"]


def test_neighbours_are_the_nearest_by_compare(sample):
    found = sample.similar("cats-02", k=5)
    others = [each["id"] for each in sample_documents() if each["id"] != "cats-02"]
    distances = sorted((sample.compare("cats-02", key).distance, key) for key in others)
    assert [(each.distance, each.id) for each in found] == distances[:5]
    assert {subject_of(each.id) for each in sample.similar({"text": "espresso"})} == {"coffee"}
    assert sample.similar({"text": "zzqx"}) == []
    with pytest.raises(phil.InputError, match="no document or ad has the id 'nil'"):
        sample.similar("nil")


def test_neighbours_come_through_faiss_without_the_deleted(collection):
    collection.index(on_subjects([400] * 5))
    first = [each.id for each in collection.similar("2-0")]
    collection.delete(first[:5])
    later = [each.id for each in collection.similar("2-0")]
    assert (len(later), set(map(subject_of, later)), set(first[:5]) & set(later)) == (
        10,
        {"2"},
        set(),
    )


@pytest.mark.parametrize("sizes", [[90, 60, 30], [50] * 7])
@pytest.mark.parametrize("is_given", [True, False])
def test_clusters_are_the_subjects(collection, sizes, is_given):
    collection.index(on_subjects(sizes))
    clusters = collection.cluster(len(sizes) if is_given else None)
    assert [each.size for each in clusters] == sizes
    assert all(len(set(map(subject_of, each.documents))) == 1 for each in clusters)


def test_clusters_are_named_by_their_own_words(sample):
    labels = {subject_of(each.documents[0]): each.label for each in sample.cluster(16)}
    assert len(labels) == 16
    assert "engine" in labels["cars"]
    assert "planet" in labels["space"]


def test_clusters_hold_each_document_once_however_it_was_written(collection, sample):
    collection.index(sample_documents())
    collection.index(texts(empty="", unknown="zzqx", gone="coffee"), learn=False)
    collection.delete("gone")
    ids = sorted(each["id"] for each in collection.export())
    for k in (None, 1, 5, len(ids)):
        assert sorted(key for each in collection.cluster(k) for key in each.documents) == ids
    with pytest.raises(phil.InputError, match="at most the number of documents"):
        collection.cluster(len(ids) + 1)
    collection.delete(["empty", "unknown"])
    assert collection.cluster(7, seed=3) == sample.cluster(7, seed=3)


@pytest.mark.parametrize("sizes", [[280, 60, 60], [320, 40, 40], [100, 50], [150, 150]])
def test_a_subject_that_most_documents_have_gets_a_concept_too(collection, sizes):
    rng, subjects = random.Random(0), [n for n, size in enumerate(sizes) for _ in range(size)]
    drawn = ((100 * each + word for word in rng.sample(range(8), 5)) for each in subjects)
    collection.index(
        {"id": n, "text": " ".join(map(made_word, each))} for n, each in enumerate(drawn)
    )
    assert collection.compare(made_word(0), made_word(1)).distance < 0.1
    assert collection.compare(made_word(0), made_word(100)).distance > 0.9
    assert [each.size for each in collection.cluster()] == sizes
