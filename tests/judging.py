"""Small stores of ads, and shop documents from which a network can be learned."""

import random

import numpy as np

from phil.ads.candidates import DEPTH
from phil.ads.relevance import FLOOR, Judge, extras_of
from phil.documents import to_document
from phil.index.segment import analyze, build_segment
from phil.index.snapshot import Part, Snapshot
from phil.index.vectors import Vectors, build_vectors
from phil.text.analyzer import analyzer_for

SUBJECTS = {
    "Running shoes": "sneakers, running shoes, trainers, marathon, cushioned, sole, laces, jogging",
    "Coffee beans": "espresso, coffee beans, roast, grinder, arabica, brew, barista, latte",
    "Garden hose": "sprinkler, garden hose, lawn, watering, nozzle, soil, seeds, flowers",
    "Gaming laptop": "notebook, gaming laptop, keyboard, processor, screen, battery, memory, ssd",
    "Dog food": "kibble, dog food, puppy, treats, leash, collar, vet, breed",
    "Red wine": "merlot, red wine, vineyard, bottle, cellar, grapes, vintage, cork",
    "Camping tent": "backpacking, camping tent, hiking, stove, lantern, poles, campsite, outdoors",
    "Electric guitar": "amplifier, electric guitar, strings, pickups, chords, pedal, frets, bass",
    "Office chair": "ergonomic, office chair, desk, lumbar, swivel, armrests, posture, casters",
    "Baby stroller": "pram, baby stroller, infant, toddler, canopy, nursery, crib, newborn",
}
COMMON = ["free", "shipping", "best", "new", "sale", "buy", "quality", "price", "great", "online"]


def shop_documents(count, subjects, phrases=5, seed=0):
    rng, lists = random.Random(seed), [each.split(", ") for each in SUBJECTS.values()]

    def text(subject):
        words = rng.sample(lists[subject], phrases) + rng.sample(COMMON, phrases // 2)
        return ", ".join(rng.sample(words, len(words)))

    return [{"id": f"d{number}", "text": text(number % subjects)} for number in range(count)]


class Store:
    """Ads, each a title or a title and a text, with ids such as "ad0"."""

    def __init__(self, ads, model=None, language="english"):
        pairs = [(ad, "") if isinstance(ad, str) else ad for ad in ads]
        records = [{"id": f"ad{n}", "title": a, "text": b} for n, (a, b) in enumerate(pairs)]
        analyzer, self.titles = analyzer_for(language), [title for title, _ in pairs]
        batch = analyze(analyzer, range(len(ads)), list(map(to_document, records)))
        segment = build_segment(analyzer, [batch])
        vectors = model and Vectors.from_arrays(model, build_vectors(model, segment, int))
        self.part = Part(segment, np.ones(len(ads), np.bool_), vectors)
        self.snapshot = Snapshot(analyzer, [self.part], model)
        self.judge = Judge(self.snapshot, extras_of(segment))

    def relevance(self, query):
        return self.judge.relevance(self.judge.ask(query), np.arange(len(self.titles)))

    def found(self, query, among=None, depth=DEPTH):
        rankings = self.judge.rankings(self.judge.ask(query), among or self.snapshot)
        return np.unique(np.concatenate([ranking(depth) for ranking in rankings]))

    def shown(self, query):
        """Return the titles of the ads that are retrieved and clear the floor, best first."""
        found = self.found(query)
        relevance = self.judge.relevance(self.judge.ask(query), found)
        order = np.argsort(-relevance, kind="stable")
        return [self.titles[found[at]] for at in order if relevance[at] >= FLOOR]
