"""What the benchmarks share: loading data, timing rivals in turn, and printing tables."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import phil
from phil.errors import NoStoreError
from phil.readers import read_queries

PHIL = str(Path(sys.executable).with_name("phil"))
# A child's peak memory starts at its parent's, so a small process has to start the command.
PEAK_OF = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def load_documents(path):
    return [json.loads(document.body) for document in phil.read_documents(path)]


def unlabelled(documents, split=None):
    """Return the documents of a labelled set, or of one split of it, with only their text."""
    chosen = (each for each in documents if split in (None, each["split"]))
    return [{name: each[name] for name in ("id", "title", "text")} for each in chosen]


def load_queries(path):
    return [query.text for query in read_queries(path)]


@contextmanager
def scratch():
    with TemporaryDirectory() as folder:
        yield Path(folder)


def empty_store(given, folder):
    """Return where a benchmark may write as it likes: a store that is not there yet."""
    store = given or str(folder / "phil.db")
    with (
        phil.open(store) as collection,
        suppress(NoStoreError),
        collection._keeper.database.reading(),
    ):
        sys.exit("there is a store there already; give a new file or an empty database")
    return store


@contextmanager
def indexed(documents, **options):
    with scratch() as folder, phil.open(folder / "phil.db") as collection:
        collection.index(documents, **options)
        yield collection


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def peak_gigabytes(*command):
    return int(run(sys.executable, "-c", PEAK_OF, *command)) / 1e6


def use_threads(count):
    os.environ["PHIL_THREADS"] = str(count)


def race(rivals, rounds=5):
    """Return each rival's median seconds. They take turns, so a busy moment touches them all."""
    times = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, work in rivals.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: median(each) for name, each in times.items()}


def one_by_one(search, queries):
    def work():
        for query in queries:
            search(query)

    return work


def print_table(header, rows):
    def cell(value):
        return f"{value:.3f}" if isinstance(value, float) else str(value)

    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(cell, row)) + " |")
    print(flush=True)
