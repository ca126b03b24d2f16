"""Setting one misbehaving caller on a server, beside a bystander, and noting what happens."""

import asyncio
from collections import Counter
from dataclasses import dataclass

from harness import usage
from harness.bystander import Timings, bystander
from harness.raw_clients import allow_many_sockets

_SETTLING_SECONDS = 10


@dataclass(frozen=True)
class Trial:
    answers: Counter
    wrong_answers: dict[str, int]
    bystander: Timings
    peak_megabytes: float | None  # None if the server ended.
    children_megabytes: list[float]
    busy_seconds: float  # After the caller had left.

    def failures(self):
        if self.wrong_answers:
            yield f"The caller was answered {self.wrong_answers}"
        if self.bystander.failures:
            yield f"The bystander was answered {dict(Counter(self.bystander.failures))}"
        if not self.peak_megabytes:
            yield "The server ended"


def run_trial(api, plan, bystanders_seat, seconds, most_seconds):
    """`api` is a member of a cluster. The caller stays for `seconds`, or up to `most_seconds`."""

    async def meet(stop_bystander):
        async with plan.at_its_worst(api.url, seconds, most_seconds) as answers:
            return answers, await asyncio.to_thread(stop_bystander)

    allow_many_sockets()
    usage.reset_peak(api.pid)
    with bystander(api.url, bystanders_seat) as stop_bystander:
        answers, timings = asyncio.run(meet(stop_bystander))
    busy = usage.wait_until_idle(api.pid, _SETTLING_SECONDS)
    return Trial(
        answers,
        {answer: times for answer, times in answers.items() if answer not in plan.right_answers},
        timings,
        usage.peak_megabytes(api.pid),
        list(filter(None, map(usage.peak_megabytes, usage.children(api.pid)))),
        busy,
    )
