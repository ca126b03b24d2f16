"""How a server's memory moves while it sends events to subscribers with different queries."""

import asyncio
from contextlib import AsyncExitStack, aclosing, closing

from harness.processes import PATIENCE
from harness.raw_clients import Connection, by_sse, by_websocket, error_code

SUBSCRIBERS = 20

_QUERY = """subscription {{ changes {{ revision{}: revision changes {{ kind id entity {{
  ... on Exchange {{ winner actor {{ faces calls {{ name }} }} opposition {{ faces }} }}
}} }} }} }}"""


async def measure_after_events(api, seat, batches):
    """Resident megabytes after each batch, which is a number of events over all subscribers.

    Nothing is read but the events, so the reply cache stays as it is and cannot pass for a leak.
    """
    async with AsyncExitStack() as stack:
        roller, samples = stack.enter_context(closing(Connection(api.url))), []
        subscribers = [
            await stack.enter_async_context(
                aclosing((by_websocket, by_sse)[n % 2](api.url, seat.token, _QUERY.format(n)))
            )
            for n in range(SUBSCRIBERS)
        ]
        await _receive(subscribers)
        for events in batches:
            for _ in range(events // SUBSCRIBERS):
                assert (answer := await roller.ask(seat.roll())) == "201", answer
                await _receive(subscribers)
            samples.append(api.megabytes())
    return samples


async def _receive(subscribers):
    async with asyncio.timeout(PATIENCE):
        for subscriber in subscribers:
            event = await anext(subscriber)
            assert not error_code(event), event
