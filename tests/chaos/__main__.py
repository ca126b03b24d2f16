"""Kill API processes, workers, Redis and the database under 50 clients, and check what is left.

Then each misbehaving caller meets one API process, under caps on memory and time.
Needs Linux, redis-server and Debian's postgresql. Run it from the project's root.
"""

import argparse
import sys
import time
from contextlib import ExitStack

from tests.chaos.checks import CHECKS
from tests.chaos.figures import figures
from tests.chaos.run import Run

FULL = (
    {"commands": 10_000, "faults": 24},
    {"events": 10_000, "share": 1.0, "stay": (4, 15), "most_seconds": 900},
)
SHORT = (
    {"commands": 1_500, "faults": 6},
    {"events": 2_000, "share": 0.2, "stay": (0.5, 1), "most_seconds": 180},
)

_EXAMPLES = 10


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument(
        "--storage",
        choices=["postgresql", "sqlite", "full-disk"],
        default="postgresql",
        help="full-disk is SQLite on a tmpfs that is filled once, and needs root",
    )
    parser.add_argument("--short", action="store_true", help="1,500 commands, and briefer callers")
    parser.add_argument("--seed", type=int, default=1, help="chooses the commands and the faults")
    options = parser.parse_args()
    with ExitStack() as stack:
        run, start = Run(stack, options.storage), time.monotonic()
        playing, misbehaving = SHORT if options.short else FULL
        run.play(**playing, seed=options.seed)
        print(f"Played on {options.storage}, seed {options.seed}: {time.monotonic() - start:.0f} s")
        run.misbehave(**misbehaving)
        passed = [passes(check, run) for check in CHECKS]
        print("\n| Figure | Value |\n| --- | --- |")
        for name, value in figures(run):
            print(f"| {name} | {value} |")
    return 0 if all(passed) else 1


def passes(check, run):
    wrong = list(check(run))
    verdict = f"FAILED {len(wrong)} times" if wrong else "ok"
    print(f"{check.__name__.replace('_', ' ').capitalize()}: {verdict}", flush=True)
    for example in wrong[:_EXAMPLES]:
        print(f"    {example}")
    return not wrong


sys.exit(main())
