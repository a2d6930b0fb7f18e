"""Kills the writing commands at random moments, and checks the store after each kill.

    python benchmarks/kills.py [--db EMPTY_STORE] [--kills 500]

It stops with an error if anything acknowledged is lost, a write is torn, or `check` finds damage.
"""

import argparse
import time
from collections import Counter

from forking import Outcome, run_forked, run_here
from measuring import empty_store, print_table, scratch
from promises import COMMANDS, Promises

SIZES = 1, 10, 200
ENDS = "killed, absent", "killed, whole", "killed, changes no row", "not killed"


def warm_up(promises, commands):
    for command in commands:
        arguments, promised = promises.draw(command, SIZES[-1])
        run_here(arguments)
        promises.settle(promised, Outcome(0, "acknowledged", ""))


def kill_at_random(promises, kills):
    counts, took, rng = Counter(), {}, promises.rng
    while kills:
        kind = command, _ = rng.choice(COMMANDS), rng.choice(SIZES)
        if len(promises.held.documents) < SIZES[1]:
            kind = command, _ = "index", SIZES[-1]
        before, (arguments, promised) = promises.held, promises.draw(*kind)
        # The first of each kind runs to its end, which tells how long the others may take.
        # Most kills come late, since that is when a command commits and moves its files.
        seconds = took[kind] * rng.triangular(0, 1.3, 1) if kind in took else 600
        start = time.perf_counter()
        outcome = run_forked(arguments, seconds=seconds)
        if not outcome.was_killed:
            assert outcome.status == 0, outcome
            took[kind] = max(time.perf_counter() - start, 0.9 * took.get(kind, 0))
        promises.settle(promised, outcome)
        end = 3 if not outcome.was_killed else 2 if promised == before else promises.held != before
        counts[command, ENDS[end]] += 1
        kills -= outcome.was_killed
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", help="by default, a temporary SQLite file")
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with scratch() as folder:
        promises = Promises(empty_store(given.db, folder), folder, given.seed)
        warm_up(promises, ["ads import", *COMMANDS])
        counts = kill_at_random(promises, given.kills)
    print_table(["command", *ENDS], [[c, *(counts[c, end] for end in ENDS)] for c in COMMANDS])
    print(f"{given.kills} kills: nothing was lost or torn, and `check` was clean after each.")


if __name__ == "__main__":
    main()
