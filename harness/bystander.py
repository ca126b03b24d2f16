"""A client in a process of its own, who plays as usual and times each request."""

import asyncio
import json
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import chain, count, islice
from typing import NamedTuple

from harness.raw_clients import CLOSED, Connection
from harness.seats import Seat

_PATIENCE = 15
_PAUSE_SECONDS = 0.003
_WARMING_REQUESTS = 6


class Timings(NamedTuple):
    seconds: list[float]
    failures: list[str]


@contextmanager
def bystander(url, seat):
    """Gives a function that waits for the request in hand, stops, and gives the `Timings`."""
    command = [sys.executable, "-m", __name__, url, *seat]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield lambda: Timings(*json.loads(process.communicate()[0]))


async def _play(url, seat):
    """Read a sheet, read a list and roll, in turn, until standard input is closed."""
    rounds = ((seat.read_sheet(n), seat.read_list(n), seat.roll()) for n in count())
    connection, requests, timings = Connection(url), chain.from_iterable(rounds), Timings([], [])
    for request in islice(requests, _WARMING_REQUESTS):
        await _ask(connection, request)
    print("Playing", flush=True)
    told_to_stop = asyncio.get_running_loop().run_in_executor(None, sys.stdin.read)
    while not told_to_stop.done():
        start = time.perf_counter()
        if (answer := await _ask(connection, next(requests))) not in ("200", "201"):
            timings.failures.append(answer)
        timings.seconds.append(time.perf_counter() - start)
        await asyncio.sleep(_PAUSE_SECONDS)
    return timings


async def _ask(connection, request):
    try:
        return await asyncio.wait_for(connection.ask(request), _PATIENCE)
    except CLOSED as error:
        connection.close()
        return "unanswered" if isinstance(error, TimeoutError) else "closed"


if __name__ == "__main__":
    print(json.dumps(asyncio.run(_play(sys.argv[1], Seat(*sys.argv[2:])))))
