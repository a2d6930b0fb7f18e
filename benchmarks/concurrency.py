"""Four readers search while two writers index, delete, import ads and learn.

    python benchmarks/concurrency.py [--db EMPTY_STORE] [--seconds 300]

Each writer rewrites a family of documents, and one of ads, with a new version in each write. An
answer is torn if it mixes versions or lacks a member. It is stale if a later version had been
acknowledged over 0.1 s before it was asked for, or at any time by the same collection object.
Two readers are processes, one of which opens the store anew for each search. The others are
threads that share a writer's object.
"""

import argparse
import multiprocessing
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random

import phil
from measuring import empty_store, print_table, scratch
from promises import made_text

WRITERS, FAMILY, OTHERS, MOST_VERSIONS = 2, 8, 600, 10**6
ALLOWED_SECONDS = 0.1
FIGURES = "searches", "writes", "learnings", "errors", "torn", "stale"


def write_documents(collection, writer, version):
    family = [
        {"id": f"{writer}-{member}", "title": str(version), "text": f"family{writer}"}
        for member in range(FAMILY)
    ]
    collection.index(family, learn=False)


def write_ads(collection, writer, version):
    collection.ads.import_(
        [
            {"id": f"{writer}-{n}", "title": str(version), "bid": 1, "keywords": [f"[kin{writer}]"]}
            for n in range(FAMILY)
        ],
        learn=False,
    )


def read_documents(collection, writer):
    hits = collection.search(f"family{writer}", 4 * FAMILY).hits
    return [hit.title for hit in hits if hit.id.startswith(f"{writer}-")]


def read_ads(collection, writer):
    ads = collection.ads.match(f"kin{writer}", 4 * FAMILY, auction=False)
    return [ad.title for ad in ads if ad.id.startswith(f"{writer}-")]


KINDS = (write_documents, read_documents), (write_ads, read_ads)


def others(rng, size):
    return [{"id": f"other{n}", "text": made_text(rng)} for n in rng.sample(range(OTHERS), size)]


def write(collection, writer, times, end):
    rng, tally = Random(writer), Counter()
    for version in count(1):
        if time.monotonic() > end:
            break
        for kind, (write_kind, _) in enumerate(KINDS):
            write_kind(collection, writer, version)
            times[writer][kind][version] = time.monotonic()
        collection.index(others(rng, rng.choice([1, 50])), learn=False)
        collection.delete([each["id"] for each in others(rng, 5)])
        if version % 20 == 0:
            collection.learn(12, seed=version)
        tally.update(writes=4, learnings=int(version % 20 == 0))
    return tally


def read(collection, times, end, own=None, reopen=None):
    rng, tally = Random(0), Counter()
    while (asked := time.monotonic()) < end:
        writer, kind = rng.randrange(WRITERS), rng.randrange(len(KINDS))
        if reopen:
            collection.close()
            collection = phil.open(reopen)
        versions = KINDS[kind][1](collection, writer)
        tally["searches"] += 1
        if len(versions) != FAMILY or len(set(versions)) > 1:
            tally["torn"] += 1
        elif outdated := times[writer][kind][int(versions[0]) + 1]:
            tally["stale"] += asked - outdated > (0 if reopen or own == writer else ALLOWED_SECONDS)
        time.sleep(0.001)  # so that on a few cores the writers get their share
    return tally


def counting_errors(work, *arguments, **options):
    try:
        return work(*arguments, **options)
    except Exception:
        traceback.print_exc()
        return Counter(errors=1)


def take_part(store, place, times, seconds, ready, tallies):
    with phil.open(store) as collection, ThreadPoolExecutor() as threads:
        for _, read_kind in KINDS:  # which loads the kernels before the clock starts
            read_kind(collection, 0)
        ready.wait()
        common = times, time.monotonic() + seconds
        if place < WRITERS:
            reader = threads.submit(counting_errors, read, collection, *common, own=place)
            tally = counting_errors(write, collection, place, *common) + reader.result()
        else:
            reopen = store if place > WRITERS else None
            tally = counting_errors(read, collection, *common, reopen=reopen)
    tallies.put(tally)


def soak(store, seconds):
    with phil.open(store) as collection:
        collection.index(others(Random(0), OTHERS))
        for writer in range(WRITERS):
            for write_kind, read_kind in KINDS:
                write_kind(collection, writer, 0)
                read_kind(collection, writer)
    spawn, places = multiprocessing.get_context("spawn"), range(WRITERS + 2)
    times = [[spawn.RawArray("d", MOST_VERSIONS) for _ in KINDS] for _ in range(WRITERS)]
    tallies = spawn.Queue()
    shared = times, seconds, spawn.Barrier(len(places)), tallies
    processes = [spawn.Process(target=take_part, args=(store, n, *shared)) for n in places]
    for process in processes:
        process.start()
    total = sum((tallies.get(timeout=seconds + 300) for _ in places), Counter())
    for process in processes:
        process.join()
    with phil.open(store) as collection:
        total["errors"] += len(collection.check().problems)
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", help="by default, a temporary SQLite file")
    parser.add_argument("--seconds", type=float, default=300)
    given = parser.parse_args()
    with scratch() as folder:
        total = soak(empty_store(given.db, folder), given.seconds)
    print_table(FIGURES, [[total[name] for name in FIGURES]])
    sys.exit(any(total[name] for name in FIGURES[-3:]))


if __name__ == "__main__":
    main()
