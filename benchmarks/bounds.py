"""What one caller can do to a real `awen serve` with default settings, printed as Markdown.

Needs Linux, and for PostgreSQL Debian's postgresql. Run it from the project's root. Each row has a
new server process. It ends with status 1 if the service failed, but not if it was merely slow.
"""

import argparse
import asyncio
import re
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from statistics import median, quantiles

import httpx

from benchmarks import audience, storage
from harness import cluster
from harness.clients import ADMIN_KEY, Client
from harness.event_growth import SUBSCRIBERS, measure_after_events
from harness.misbehaving import CALLERS
from harness.misbehaving.target import Target
from harness.misbehaving.trials import run_trial
from harness.processes import AWEN, PATIENCE
from harness.raw_clients import by_sse, by_websocket
from harness.scratch import PostgreSQL, scratch_space

MOST_SECONDS = 15
WARMING_EVENTS = 2000
EVENTS = 50_000


class Bounds:
    """Each public method yields the rows of one table."""

    def __init__(self, stack, options):
        scratch = stack.enter_context(scratch_space())
        data, self.seconds, self.failures = scratch.folder / "data", options.seconds, []
        self.database_url = f"sqlite:///{data}/awen.sqlite"
        if options.storage == "postgresql":
            self.database_url = PostgreSQL(scratch).url
        self.api = cluster.server(data, [options.awen], database_url=self.database_url)
        stack.enter_context(cluster.running(self.api))
        http = httpx.Client(base_url=self.api.url, timeout=PATIENCE, trust_env=False)
        self.target = Target(self.api.url, Client(stack.enter_context(http), ADMIN_KEY))

    def callers(self, names=CALLERS):
        seat, plans = self.target.new_seat(), {}
        for name in names:
            try:
                plans[name] = CALLERS[name](self.target)
            except AssertionError as refusal:
                self.failures.append(f"{name} could not be prepared: {refusal}")
        for name, plan in plans.items():
            with self._new_server(name):
                trial = run_trial(self.api, plan, seat, self.seconds, MOST_SECONDS)
            self.failures += [f"{name}: {failure}" for failure in trial.failures()]
            times = [1000 * seconds for seconds in trial.bystander.seconds]
            p99 = quantiles(times, n=100, method="inclusive")[-1] if times[1:] else times[0]
            yield {
                "Caller": f"`{name}`: {CALLERS[name].__doc__}",
                "Bystander's median (ms)": f"{median(times):,.0f}",
                "p99": f"{p99:,.0f}",
                "Slowest": f"{max(times):,.0f}",
                "Requests": f"{len(times):,}",
                "Failed": _counted(Counter(trial.bystander.failures)),
                "API's peak (MB)": f"{trial.peak_megabytes:.0f}" if trial.peak_megabytes else "",
                "Children's": ", ".join(f"{each:.0f}" for each in trial.children_megabytes),
                "Caller's answers": _counted(trial.answers),
                "Busy after it left (s)": f"{trial.busy_seconds:.1f}",
            }

    def growth(self):
        with self._new_server("growth"):
            seat, batches = self.target.new_seat(), [WARMING_EVENTS, EVENTS]
            before, after = asyncio.run(measure_after_events(self.api, seat, batches))
        yield {
            f"Events to {SUBSCRIBERS} subscribers with different queries": f"{EVENTS:,}",
            f"After the first {WARMING_EVENTS:,} (MB)": f"{before:.1f}",
            "Growth (MB)": f"{after - before:.1f}",
        }

    def subscribers(self):
        for prepare in (audience.one_campaign, audience.many_campaigns):
            with self._new_server("subscribers"):
                seats, tokens = prepare(self.target)
            for name, transport in {"WebSocket": by_websocket, "SSE": by_sse}.items():
                with self._new_server("subscribers"):
                    figures = asyncio.run(
                        audience.measure_audience(self.api, self.target, transport, seats, tokens)
                    )
                label = f"{name}, {len(tokens)} tokens in {len(seats)} campaign"
                label += "s" if seats[1:] else ""
                yield {f"{audience.SUBSCRIBERS:,} subscribers": label} | figures

    def stored(self):
        with self._new_server("stored"):
            for name, at_once, later in storage.bytes_stored(self.target.admin, self.database_url):
                yield {
                    "With a key on every request": name,
                    "Bytes stored at once": f"{at_once:,.0f}",
                    "With space reused": f"{later:,.0f}",
                }

    def rename(self):
        with self._new_server("rename"):
            changes, size = storage.sent_for_rename(self.target)
        yield {
            "Sync after": "Renaming a character with 1,000 past exchanges",
            "Changes": f"{changes:,}",
            "Bytes": f"{size:,}",
        }

    @contextmanager
    def _new_server(self, name):
        self.api.restart()
        yield
        if traceback := re.search(r"Traceback.*(\n[^{].*)*", self.api.lives[-1].output):
            self.failures.append(f"{name}: {traceback[0]}")


TABLES = ("callers", "growth", "subscribers", "stored", "rename")


def print_table(rows):
    for number, row in enumerate(rows):
        if number == 0:
            print(f"| {' | '.join(row)} |\n| --- |{' ---: |' * (len(row) - 1)}")
        print(f"| {' | '.join(row.values())} |", flush=True)
    print()


def _counted(answers):
    return ", ".join(f"{answer} x{times:,}" for answer, times in answers.most_common()) or "none"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bounds", description=__doc__)
    parser.add_argument("--storage", choices=["sqlite", "postgresql"], default="sqlite")
    parser.add_argument("--only", nargs="+", action="extend", choices=[*TABLES, *CALLERS])
    parser.add_argument("--awen", default=AWEN[0], help="another checkout's `awen` command")
    parser.add_argument("--seconds", type=float, default=4, help="each caller's shortest stay")
    options = parser.parse_args()
    chosen = options.only or TABLES
    with ExitStack() as stack:
        bounds = Bounds(stack, options)
        if callers := [name for name in CALLERS if name in chosen]:
            print_table(bounds.callers(callers))
        for name in filter(chosen.__contains__, TABLES):
            print_table(getattr(bounds, name)())
    sys.exit("\n".join(f"FAILED {failure}" for failure in bounds.failures) or 0)


if __name__ == "__main__":
    main()
