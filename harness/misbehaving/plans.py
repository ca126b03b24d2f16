"""What a misbehaving caller does on each of its connections, and what it may be answered."""

import asyncio
from collections import Counter
from contextlib import aclosing, asynccontextmanager, closing

from harness.raw_clients import CLOSED, Connection, error_code

SUCCESSES = {"200", "201"}
REFUSALS = {"413", "422", "429", "TOO_LARGE", "TOO_COSTLY", "RATE_LIMITED"}


class Plan:
    """Each habit is an async generator function of a URL, which yields the answers that it gets.

    The caller has shown its worst once it has `enough` answers. `also` names the answers that are
    right for it, apart from a success or a clear refusal.
    """

    def __init__(self, habits, enough=0, also=()):
        self._habits, self._enough = habits, enough
        self.right_answers = SUCCESSES | REFUSALS | set(also)

    @asynccontextmanager
    async def at_its_worst(self, url, seconds, most_seconds):
        """Wait `seconds`, and then for enough answers. The caller leaves when the `with` ends."""
        answers, clock = Counter(), asyncio.get_running_loop().time

        async def follow(habit):
            try:
                async for answer in habit(url):
                    answers[answer] += 1
            except CLOSED:
                answers["closed"] += 1

        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(follow(habit)) for habit in self._habits]
            deadline = clock() + most_seconds
            await asyncio.sleep(seconds)
            while answers.total() < self._enough and clock() < deadline:
                await asyncio.sleep(0.05)
            yield answers
            for task in tasks:
                task.cancel()


def asking(requests):
    """Send each request as soon as the last is answered. Habits may share one iterator."""

    async def habit(url):
        with closing(Connection(url)) as connection:
            for request in requests:
                yield await connection.ask(request)

    return habit


def not_reading(request):
    """Send these bytes, read only the status, and keep the socket open."""

    async def habit(url):
        with closing(Connection(url)) as connection:
            await connection.send(request)
            yield await connection.read_status()
            await asyncio.Future()

    return habit


def subscribing(transport, token, query, *, reading=True):
    """One who is not `reading` stops after the first event, and keeps the socket open."""

    async def habit(url):
        async with aclosing(transport(url, token, query)) as events:
            async for event in events:
                yield error_code(event) or "200"
                if not reading:
                    await asyncio.Future()

    return habit
