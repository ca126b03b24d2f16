"""Exact odds beside icepool, printed as a Markdown table.

    python -m benchmarks.odds [--runs 7] [--seconds 1] [--only TEXT] [--largest]

Every timing is the processor time of a new process, after its imports and with nothing cached, and
the table gives the median. An engine stops repeating a case once it has spent `--seconds` on it.
Both engines make every cell's full distribution as Fractions, and the run stops if they differ.

The baseline knows nothing of helpers, so it evaluates each pair of sets of help faces and weighs
the results. It is handed those weights before its clock starts; Awen works them out on the clock.

The slowest request is the slowest that a search found among those that the APIs answer at once.
"""

import argparse
import gc
import hashlib
import subprocess
import sys
import time
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from statistics import median
from typing import NamedTuple

from awen_core.odds import Side, exchange_odds, odds_table
from awen_core.odds.helpers import help_rolls


class Case(NamedTuple):
    """A table to work out, and whether icepool can keep up."""

    actors: list[Side]
    oppositions: list[Side]
    baseline: bool = True


def pools(most, places=(None,), helpers=()):
    return [Side(dice, place, helpers) for place in places for dice in range(1, most + 1)]


EIGHT = (1, 2, 3, 4, 5, 6, 7, 8)

CASES = {
    "4 against 3": Case([Side(4)], [Side(3)]),
    "10 against 10": Case([Side(10)], [Side(10)]),
    "20 against 20": Case([Side(20)], [Side(20)]),
    "Table: 1-14 with no place die or 1-5, against 1-14": Case(
        pools(14, (None, 1, 2, 3, 4, 5)), pools(14)
    ),
    "7 against 5": Case([Side(7)], [Side(5)]),
    "11 against 9": Case([Side(11)], [Side(9)]),
    "23 with place die 4, against 17": Case([Side(23, 4)], [Side(17)]),
    "60 against 1": Case([Side(60)], [Side(1)]),
    "3 against 45": Case([Side(3)], [Side(45)]),
    "4 with a helper of 2, against 4": Case([Side(4, helpers=[2])], [Side(4)]),
    "5 with helpers of 2 and 1, against 4 with 3 and 2": Case(
        [Side(5, helpers=[2, 1])], [Side(4, helpers=[3, 2])]
    ),
    "8 with eight helpers, against 8": Case([Side(8, helpers=EIGHT)], [Side(8)]),
    "3 against 2, eight helpers each": Case([Side(3, helpers=EIGHT)], [Side(2, helpers=EIGHT)]),
    "Table: 1-8 against 1-8, a helper each": Case(pools(8, helpers=[3]), pools(8, helpers=[2])),
    "60 against 60": Case([Side(60)], [Side(60)], baseline=False),
    "100 against 99": Case([Side(100)], [Side(99)], baseline=False),
    "60 with eight helpers, against 60": Case(
        [Side(60, helpers=EIGHT)], [Side(60)], baseline=False
    ),
    "20 against 19, eight helpers each": Case(
        [Side(20, helpers=EIGHT)], [Side(19, helpers=EIGHT)], baseline=False
    ),
    "Table: 1-60 against 1-60": Case(pools(60), pools(60), baseline=False),
    "The slowest request: 28 against 28, two helpers each": Case(
        [Side(28, 5, [10, 10])], [Side(28, 4, [10, 10])], baseline=False
    ),
    "A slow request: 64 with a helper, against 21 with two": Case(
        [Side(64, 5, [10])], [Side(21, 4, [10, 10])], baseline=False
    ),
}
TAKING_MINUTES = {
    "The most of everything: 100 against 100, ten helpers each": Case(
        [Side(100, 5, [10] * 10)], [Side(100, 4, [10] * 10)], baseline=False
    ),
}


def awen(case):
    """The work to time: a list of each cell's chances, by signed successes."""

    def work():
        if len(case.actors) == len(case.oppositions) == 1:
            table = [[exchange_odds(*case.actors, *case.oppositions)]]
        else:
            table = odds_table(case.actors, case.oppositions)
        return [
            odds.actor_wins | {-n: chance for n, chance in odds.opposition_wins.items()}
            for row in table
            for odds in row
        ]

    return work


def icepool(case):
    """The same work on the baseline, with each evaluator kept for every cell that can use it."""
    from harness.icepool_exchange import Exchange

    evaluator = cache(Exchange)
    extras = {
        side: [
            ((*faces, side.place) if side.place else faces, rolls)
            for faces, rolls in help_rolls(side.helpers, side.given)
        ]
        for side in case.actors + case.oppositions
    }

    def cell(actor, opposition):
        ways = Counter()
        for (ours, x), (theirs, y) in product(extras[actor], extras[opposition]):
            for score, count in evaluator(ours, theirs).ways(actor.dice, opposition.dice).items():
                ways[score] += x * y * count
        del ways[0]
        total = ways.total()
        return {score: Fraction(count, total) for score, count in ways.items()}

    return lambda: [cell(*sides) for sides in product(case.actors, case.oppositions)]


ENGINES = {"awen": awen, "icepool": icepool}


def time_here(engine, name):
    """Print the seconds that one case takes in this process, and a digest of the answer."""
    work = ENGINES[engine]((CASES | TAKING_MINUTES)[name])
    gc.collect()
    start = time.process_time()
    cells = work()
    seconds = time.process_time() - start
    answer = repr([sorted(cell.items()) for cell in cells])
    print(seconds, hashlib.sha256(answer.encode()).hexdigest())


def row(name, runs, budget):
    """Time the engines in turn, so that a busy spell on the machine falls on both."""
    case = (CASES | TAKING_MINUTES)[name]
    timings = {engine: [] for engine in (ENGINES if case.baseline else ["awen"])}
    answers = set()
    for _, engine in product(range(runs), timings):
        if timings[engine] and sum(timings[engine]) > budget * 1000:
            continue
        command = [sys.executable, "-m", "benchmarks.odds", "--time", engine, name]
        seconds, answer = subprocess.check_output(command, text=True).split()
        timings[engine].append(float(seconds) * 1000)
        answers.add(answer)
    if len(answers) > 1:
        sys.exit(f"The engines disagree on {name}.")
    ours = median(timings["awen"])
    if not case.baseline:
        return f"| {name} | {ours:,.2f} | not run | |"
    theirs = median(timings["icepool"])
    return f"| {name} | {ours:,.2f} | {theirs:,.1f} | {theirs / ours:,.0f}x |"


def main():
    parser = argparse.ArgumentParser(description="Time exact odds beside icepool.")
    parser.add_argument("--runs", type=int, default=7, help="the most timings for a median")
    parser.add_argument("--seconds", type=float, default=1, help="when to stop repeating a case")
    parser.add_argument("--only", default="", help="keep the cases whose names hold this text")
    parser.add_argument("--largest", action="store_true", help="add a case that takes minutes")
    parser.add_argument("--time", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.time:
        time_here(*options.time)
        return
    print("| Work | Awen (ms) | icepool (ms) | Speed-up |")
    print("| --- | ---: | ---: | ---: |")
    for name in CASES | (TAKING_MINUTES if options.largest else {}):
        if options.only in name:
            print(row(name, options.runs, options.seconds), flush=True)


if __name__ == "__main__":
    main()
