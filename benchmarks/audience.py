"""Thousands of subscribers on one process."""

import asyncio
import time
from contextlib import AsyncExitStack, aclosing, closing, suppress

import httpx

from harness import usage
from harness.processes import reaches, submit
from harness.raw_clients import CLOSED, Connection, allow_many_sockets, error_code

SUBSCRIBERS = 5000

_QUERY = "subscription { changes { revision changes { kind id removed data } } }"
_JOINING_AT_ONCE = 20
_PATIENCE = 15
_IDLE_SECONDS = 4


def one_campaign(target):
    """Gives the Guide of each campaign, and the tokens that subscribe."""
    seat = target.new_seat()
    return [seat], [target.client(seat).invite("SPECTATOR").token for _ in range(5)]


def many_campaigns(target):
    seats = [target.new_seat() for _ in range(250)]
    return seats, [seat.token for seat in seats]


async def measure_audience(api, target, transport, seats, tokens):
    """Subscribe, wait, run a job, and then roll once in each campaign."""
    allow_many_sockets()
    async with AsyncExitStack() as stack:
        subscribers = [
            await stack.enter_async_context(
                aclosing(transport(api.url, tokens[n % len(tokens)], _QUERY))
            )
            for n in range(SUBSCRIBERS)
        ]
        joined = await _join(subscribers)
        idle = await asyncio.to_thread(usage.processor_share, api.pid, _IDLE_SECONDS)
        job = await asyncio.to_thread(_runs_job, target.client(seats[0]))
        arrivals = asyncio.gather(*map(_arrival, joined))
        await asyncio.sleep(0.1)
        start = time.perf_counter()
        with closing(Connection(api.url)) as roller, suppress(*CLOSED):
            for seat in seats:
                await asyncio.wait_for(roller.ask(seat.roll()), _PATIENCE)
        delays = [arrived - start for arrived in await arrivals if arrived]
        return {
            "Subscribed": f"{len(joined):,}",
            "Got the event": f"{len(delays):,}",
            "From the first roll to the last event (ms)": f"{1000 * max(delays, default=0):,.0f}",
            "Peak memory (MB)": f"{usage.peak_megabytes(api.pid):.0f}",
            "Idle use of a core": f"{idle:.0%}",
            "A job runs": "yes" if job else "NO",
        }


async def _join(subscribers):
    """Those who got their first event. A server that stops answering ends the joining."""
    joined = []
    for first in range(0, len(subscribers), _JOINING_AT_ONCE):
        batch = subscribers[first : first + _JOINING_AT_ONCE]
        arrivals = await asyncio.gather(*map(_arrival, batch))
        joined += [each for each, arrived in zip(batch, arrivals, strict=True) if arrived]
        if not any(arrivals):
            break
    return joined


async def _arrival(subscriber):
    """When its next event came, or None if it was refused, cut off or kept waiting."""
    with suppress(*CLOSED):
        async with asyncio.timeout(_PATIENCE):
            return None if error_code(await anext(subscriber)) else time.perf_counter()


def _runs_job(guide):
    with suppress(AssertionError, httpx.TransportError):
        return reaches(guide, submit(guide, dice=[4], against=[3]), "done")
