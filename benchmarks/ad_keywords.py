"""Exact and phrase matching among ten thousand keywords and among a million.

Keywords are real queries, and real queries with one more word drawn by its frequency in them.
"""

import argparse
import json
import time
from contextlib import ExitStack
from random import Random

import phil
from measuring import PHIL, load_queries, one_by_one, peak_gigabytes, print_table, race, scratch

SIZES = (10_000, 1_000_000)
PER_AD, ADS_PER_ADVERTISER = 20, 10
TIMED = 3_000


def keywords_from(queries, count):
    rng, words = Random(0), [word for query in queries for word in query.split()]
    keywords = dict.fromkeys(rng.sample(queries, len(queries)))
    while len(keywords) < count:
        keywords[f"{rng.choice(queries)} {rng.choice(words)}"] = None
    return list(keywords)[:count]


def write_ads(path, keywords):
    rng = Random(0)
    with path.open("w") as file:
        for number, first in enumerate(range(0, len(keywords), PER_AD)):
            some = keywords[first : first + PER_AD]
            ad = {
                "id": str(number),
                "advertiser": str(number // ADS_PER_ADVERTISER),
                "title": some[0],
                "bid": rng.randint(5, 300) / 100,
                "keywords": [rng.choice(("[{}]", '"{}"')).format(each) for each in some],
            }
            print(json.dumps(ad), file=file)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries")
    cleaned = (
        " ".join(filter(str.isalnum, q.split())) for q in load_queries(parser.parse_args().queries)
    )
    queries = [query for query in dict.fromkeys(cleaned) if 0 < len(query) < 150]
    keywords = keywords_from(queries, max(SIZES))
    # Each of the first kind is a keyword in both stores. The others mostly match in the larger.
    asked = {"keywords": keywords[:TIMED], "any queries": Random(1).sample(queries, TIMED)}
    rows, rivals = [], {}
    with scratch() as folder, ExitStack() as stack:
        (folder / "queries.txt").write_text("\n".join(asked["any queries"]))
        for size in SIZES:
            ads, store = folder / f"{size}.jsonl", folder / f"{size}.db"
            write_ads(ads, keywords[:size])
            start = time.perf_counter()
            importing = peak_gigabytes(PHIL, "ads", "import", ads, "--db", store)
            seconds = time.perf_counter() - start
            matching = peak_gigabytes(
                PHIL, "ads", "match", "--queries", folder / "queries.txt", "--json", "--db", store
            )
            desk = stack.enter_context(phil.open(store)).ads
            shown = [sum(len(desk.match(q)) for q in each) / TIMED for each in asked.values()]
            rows.append([f"{size:,}", f"{seconds:.1f} s", importing, matching, *shown])
            for kind, each in asked.items():
                rivals[kind, size] = one_by_one(desk.match, each)
        times = race(rivals)
    counts = [f"Ads shown for {kind}" for kind in asked]
    print_table(["Keywords", "Import", "Its GB", "GB to match", *counts], rows)
    timed = [[kind, *(1e6 * times[kind, size] / TIMED for size in SIZES)] for kind in asked]
    ratios = [[kind, round(a), round(b), f"{b / a:.2f}x"] for kind, a, b in timed]
    print_table(["µs for a whole match of", *(f"{size:,}" for size in SIZES), "Ratio"], ratios)


if __name__ == "__main__":
    main()
