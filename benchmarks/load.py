"""Putting load on a server of our own, on loopback, for a bounded time."""

import asyncio
import re
import socket
import subprocess
import time
from statistics import median, quantiles
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

from harness.raw_clients import by_websocket

CONNECTIONS = 16


def throughput(url, requests, seconds):
    """Requests a second from wrk, which sends `requests` in rotation."""
    quoted = ", ".join('"' + "".join(f"\\{byte:03}" for byte in each) + '"' for each in requests)
    with NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(f"all, n = {{{quoted}}}, 0\n")
        script.write("function request() n = n + 1; return all[n % #all + 1] end\n")
        script.flush()
        command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", script.name, url]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in report, report
    return float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])


def one_at_a_time(url, timed, before=None, count=600):
    """Requests a second for one client, by the median. `before` is sent off the clock."""
    times = []
    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as line:
        replies = line.makefile("rb")

        def ask(each):
            line.sendall(each)
            head = b"".join(iter(replies.readline, b"\r\n"))
            if length := re.search(rb"(?i)content-length: (\d+)", head):
                body = replies.read(int(length[1]))
            else:
                body = b"".join(iter(replies.readline, b"0\r\n")) + replies.readline()
            assert head.startswith(b"HTTP/1.1 20"), body
            assert b'"errors"' not in body, body

        for _ in range(count):
            if before:
                ask(before)
            start = time.perf_counter()
            ask(timed)
            times.append(time.perf_counter() - start)
    return 1 / median(times)


def event_delay(url, tokens, write, count=60):
    """The 99th percentile, in ms, from sending a write to a subscriber's having its event."""
    query = "subscription { changes { revision changes { kind id removed data } } }"

    async def subscribe(token):
        events = by_websocket(url, token, query)
        await anext(events)
        return events

    async def arrival(line):
        assert b'"exchange"' in await anext(line)
        return time.perf_counter()

    async def measure():
        lines, delays = [await subscribe(token) for token in tokens], []
        _, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        for _ in range(count):
            arrivals = asyncio.gather(*map(arrival, lines))
            await asyncio.sleep(0.02)
            start = time.perf_counter()
            writer.write(write)
            delays += [arrived - start for arrived in await arrivals]
        await asyncio.gather(*(line.aclose() for line in lines))
        writer.close()
        return 1000 * quantiles(delays, n=100)[-1]

    return asyncio.run(measure())
