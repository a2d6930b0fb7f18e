"""Collections for tests."""

import json
import random
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "fixtures" / "sample.jsonl"


def sample_documents():
    return [json.loads(line) for line in SAMPLE.read_text(encoding="utf-8").splitlines()]


def made_word(number):
    """Return a word of its own for each number, which no stemmer changes."""
    return "".join("bcdfghjkmp"[int(digit)] + "o" for digit in str(number)) + "k"


def subject_text(rng, subject, length=12, vocabulary=30):
    return " ".join(made_word(100 * subject + rng.randrange(vocabulary)) for _ in range(length))


def on_subjects(sizes, seed=0, prefix=""):
    """Return documents with ids such as "2-17": the 18th on subject 2. Subjects share no words."""
    rng = random.Random(seed)
    return [
        {"id": f"{subject}-{number}", "text": prefix + subject_text(rng, subject)}
        for subject, size in enumerate(sizes)
        for number in range(size)
    ]


def subject_of(key):
    return key.partition("-")[0]


def texts(**by_id):
    return [{"id": key, "text": text} for key, text in by_id.items()]
