"""Suggestions in a search's answer."""

import pytest

import phil
from samples import sample_documents, texts


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "concept"])
@pytest.mark.parametrize(
    "options", [{}, {"diversity": 0, "correct": True}, {"k": 0}, {"offset": 20}]
)
def test_a_lone_misspelling_gets_its_corrections_results(sample, mode, options):
    right = sample.search("Jaguar", mode=mode, **options).to_dict()
    assert (right["suggestion"], right["corrected"]) == (None, False)
    wanted = right | {"query": "Jagaur", "suggestion": "Jaguar", "corrected": True}
    assert sample.search("Jagaur", mode=mode, **options).to_dict() == wanted
    answers = sample.search_many(["Jaguar", "Jagaur"], mode=mode, **options)
    assert [answer.to_dict() for answer in answers] == [right, wanted]


@pytest.mark.parametrize("options", [{"correct": False}, {"mode": "keyword", "diversity": 0}])
def test_a_search_for_the_word_as_typed_only_suggests(sample, options):
    for answer in (sample.search("jagaur", **options), *sample.search_many(["jagaur"], **options)):
        assert (answer.ids, answer.suggestion, answer.corrected) == ([], "jaguar", False)


def test_several_words_are_searched_as_typed(sample):
    answer = sample.search("jagaur engine")
    assert (answer.suggestion, answer.corrected) == ("jaguar engine", False)
    assert answer.total == sample.search("engine").total


def test_a_suggestion_is_of_its_answers_revision(collection):
    collection.index(texts(a="zeppelin balloon"))
    answer = collection.search("zepelin balloon")
    collection.delete("a")
    assert answer.suggestion == "zeppelin balloon"
    assert not collection.search("zepelin").hits


def test_right_words_build_no_dictionary(sample_path, monkeypatch):
    monkeypatch.delattr("phil.spelling.dictionary.Dictionary")
    with phil.open(sample_path) as collection:
        assert collection.search("The jaguar engine").suggestion is None


def test_reranking_corrects_nothing(sample):
    for rerank in (phil.rerank, sample.rerank):
        answer = rerank("jagaur", sample_documents()[:30])
        assert (answer.suggestion, answer.corrected) == (None, False)


def test_a_small_collection_does_not_bend_a_short_word_far(sample):
    assert (sample.search("horse").ids, sample.spell("how to bake")) == ([], "how to bake")
