"""Random writing commands, and a plain model of what a store must hold after each."""

import json
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

import phil
from phil.errors import NoStoreError
from phil.store.networks import last_recipe

COMMANDS = "index", "delete", "learn", "ads import", "ads click", "rebuild"
_IDS, _ADS = 400, 40


def made_text(rng):
    """Return a text on one of five subjects, which share no words."""
    subject = rng.choice("bdfgh")
    return " ".join(f"{subject}o{letter}ak" for letter in rng.choices(ascii_lowercase, k=12))


class Contents(NamedTuple):
    documents: dict = {}  # noqa: RUF012 (never changed in place)
    ads: dict = {}  # noqa: RUF012
    clicks: int = 0
    spend: int = 0
    concepts: int | None = None  # the most that `learn` last asked for


class Promises:
    def __init__(self, store, scratch, seed=0):
        self.store, self.held, self.rng = str(store), Contents(), Random(seed)
        self._file = scratch / "input.jsonl"

    def draw(self, command, size):
        """Return a command's arguments, and what the store holds once it is acknowledged."""
        arguments, promised = getattr(self, "_" + command.replace(" ", "_"))(size)
        return [*command.split(), "--db", self.store, "--json", *arguments], promised

    def settle(self, promised, outcome):
        """Fail unless the store is sound, and the command whole, or unacknowledged and absent."""
        try:
            found = self._observe()
        except NoStoreError:
            found = Contents()
        allowed = [promised] if outcome.output else [promised, self.held]
        assert found in allowed, f"the store holds what was not promised, after {outcome}"
        self.held = found

    def _observe(self):
        with phil.open(self.store) as collection:
            with collection._keeper.database.writing():
                pass  # a server may still be committing for a client that has died
            findings = collection.check()
            assert findings.ok, findings.problems
            documents = {each["id"]: each["text"] for each in collection.export()}
            ads = {each["id"]: each["title"] for each in collection.ads.export()}
            assert set(collection.search("item", _IDS, diversity=0).ids) == documents.keys()
            matched = collection.ads.match("running shoes", _ADS, auction=False)
            assert {ad.id: ad.title for ad in matched} == ads
            report = collection.ads.report()
            books = (sum(row[name] for row in report) for name in ("clicks", "spend_micros"))
            with collection._keeper.reading() as ledger:
                return Contents(documents, ads, *books, last_recipe(ledger).concepts)

    def _index(self, size):
        texts = {str(key): self._text() for key in self.rng.sample(range(_IDS), min(size, _IDS))}
        self._write({"id": key, "text": text} for key, text in texts.items())
        return [self._file], self.held._replace(documents=self.held.documents | texts)

    def _delete(self, size):
        documents = self.held.documents
        ids = self.rng.sample(sorted(documents), min(size, len(documents) // 2))
        left = {key: text for key, text in documents.items() if key not in ids}
        return ids, self.held._replace(documents=left)

    def _learn(self, size):
        concepts = self.rng.choice([most for most in range(4, 12) if most != self.held.concepts])
        return ["--concepts", concepts], self.held._replace(concepts=concepts)

    def _ads_import(self, size):
        keys = [f"ad{key}" for key in self.rng.sample(range(_ADS), min(size, _ADS))]
        titles = {key: f"Running shoes {self.rng.randrange(10**9)}" for key in keys}
        self._write(
            {"id": key, "advertiser": key, "title": title, "bid": 1, "keywords": ["running shoes"]}
            for key, title in titles.items()
        )
        return [self._file], self.held._replace(ads=self.held.ads | titles)

    def _ads_click(self, size):
        with phil.open(self.store) as collection:
            ad = collection.ads.match("running shoes")[0]
        clicks, spend = self.held.clicks + 1, self.held.spend + ad.price_micros
        return ["--", ad.click_token], self.held._replace(clicks=clicks, spend=spend)

    def _rebuild(self, size):
        return [], self.held

    def _text(self):
        return f"item {made_text(self.rng)}"

    def _write(self, records):
        self._file.write_text("".join(json.dumps(record) + "\n" for record in records))
