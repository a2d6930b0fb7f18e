"""Dated collections in which the stories are known."""

import random
from datetime import datetime, timedelta

from samples import made_word, subject_text

START = datetime(2021, 3, 1)


def story(number, size, step=timedelta(days=3), start=START):
    """Return documents with ids such as "2-05": the sixth of story 2. Stories share few words."""
    rng = random.Random(number)
    return [
        {
            "id": f"{number}-{place:02}",
            "title": subject_text(rng, number, 4, 15),
            "text": f"{subject_text(rng, number, 16, 15)} {subject_text(rng, 99, 8, 60)}",
            "date": (start + place * step).isoformat(),
        }
        for place in range(size)
    ]


def stories(*sizes, **options):
    return [each for number, size in enumerate(sizes) for each in story(number, size, **options)]


def strays(count, days=60):
    """Return documents that are part of no story."""
    rng = random.Random(0)
    return [
        {
            "id": f"stray-{number}",
            "text": " ".join(made_word(rng.randrange(20_000, 23_000)) for _ in range(25)),
            "date": (START + timedelta(days=rng.uniform(0, days))).isoformat(),
        }
        for number in range(count)
    ]
