"""What is no subject must not become a concept."""

import random
from collections import Counter

import pytest

from samples import made_word, on_subjects, subject_text

SUBJECTS = 6
SIGNATURES = [
    " ".join(made_word(10_000 + 20 * writer + word) for word in range(14)) for writer in range(12)
]


def signed(rng):
    return rng.choice(SIGNATURES)


def with_footer(rng):
    return SIGNATURES[0] * (rng.random() < 0.4)


def with_table(rng):
    first = 20 * rng.randrange(12)
    return " ".join(str(first + rng.randrange(20)) for _ in range(25))


@pytest.mark.parametrize("noise", [signed, with_footer, with_table])
def test_noise_does_not_crowd_out_the_subjects(collection, noise):
    rng, documents = random.Random(0), on_subjects([100] * SUBJECTS)
    collection.index(
        [{**each, "text": f"{each['text']} {noise(rng)}"} for each in documents], False
    )
    collection.learn(SUBJECTS)
    subjects = [{made_word(100 * each + word) for word in range(30)} for each in range(SUBJECTS)]
    found = [
        [set(concept.terms) <= words for words in subjects] for concept in collection.concepts()
    ]
    assert [sum(column) for column in zip(*found, strict=True)] == [1] * SUBJECTS


def test_names_are_words_as_written_not_stems_nor_joined_forms(collection):
    rng, words = random.Random(0), ["six-cylinder", "engines", "running", "batteries", "2040"]
    others = on_subjects([60] * 4)
    documents = [{"id": n, "text": " ".join(rng.sample(words, 4))} for n in range(60)]
    collection.index(documents + others)
    terms = collection.concepts("engine battery")[0].terms
    assert set(" ".join(terms).split()) == {"six", "cylinder", *words[1:]}
    assert terms[-1] == "2040"


def test_documents_made_only_of_stock_sentences_still_teach_their_subjects(collection):
    rng = random.Random(0)
    stock = [[subject_text(rng, subject) for _ in range(8)] for subject in range(SUBJECTS)]
    texts = (". ".join(rng.sample(stock[number % SUBJECTS], 3)) for number in range(600))
    collection.index({"id": number, "text": text} for number, text in enumerate(texts))
    clusters = collection.cluster(SUBJECTS)
    assert [len({int(key) % SUBJECTS for key in each.documents}) for each in clusters] == [1] * 6


@pytest.mark.parametrize("length", [7, 14])
def test_signatures_made_of_subject_words_do_not_make_documents_near(collection, length):
    rng, documents = random.Random(0), on_subjects([150] * SUBJECTS)
    signatures = [subject_text(rng, writer, length) for writer in range(3)]
    collection.index(
        {**each, "text": f"{each['text']} {rng.choice(signatures)}"} for each in documents
    )
    subjects = [Counter(key[0] for key in each.documents) for each in collection.cluster(SUBJECTS)]
    assert sum(max(each.values()) for each in subjects) >= 0.98 * len(documents)
