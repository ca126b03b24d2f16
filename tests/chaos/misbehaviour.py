"""After the faults: each misbehaving caller in turn, against one API process that lives on."""

import asyncio
import time
from itertools import pairwise
from statistics import median

from harness.event_growth import measure_after_events
from harness.misbehaving import CALLERS
from harness.misbehaving.target import Target
from harness.misbehaving.trials import run_trial

PEAK_MEGABYTES = 400

_BATCHES = 5


class Misbehaviour:
    """`events` is the size of a batch, and `stay` is each caller's least and most seconds."""

    def __init__(self, api, events, share, stay, most_seconds):
        self.most_seconds = most_seconds
        api.restart()  # Memory that it had freed would hide a leak.
        start, target = time.monotonic(), Target(api.url, api.lives[-1].admin, share)
        self.bytes_an_event = _growth(api, target.new_seat(), events)
        plans = {name: caller(target) for name, caller in CALLERS.items()}
        seat, self.trials = target.new_seat(), {}
        for name, plan in plans.items():
            self.trials[name] = run_trial(api, plan, seat, *stay)
            if not 0 < (self.trials[name].peak_megabytes or 0) <= PEAK_MEGABYTES:
                api.restart()  # So that the next caller is not blamed too.
        self.seconds = time.monotonic() - start


def _growth(api, seat, events):
    """The median batch's, after one to warm up. A cache grows and stops, but a leak is in all."""
    samples = asyncio.run(measure_after_events(api, seat, [events] * (1 + _BATCHES)))
    return median(after - before for before, after in pairwise(samples)) * 1e6 / events
