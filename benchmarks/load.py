"""Putting load on a server of our own, on loopback, for a bounded time."""

import asyncio
import re
import selectors
import socket
import subprocess
import time
from statistics import quantiles
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

from harness.raw_clients import by_websocket

CONNECTIONS = 16

_LENGTH = re.compile(rb"(?i)content-length: (\d+)")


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


class Connections:
    """Open connections, for timing a given list of requests, each of which is sent once."""

    def __init__(self, url, count=CONNECTIONS):
        address = "127.0.0.1", urlsplit(url).port
        self._lines = [socket.create_connection(address) for _ in range(count)]

    def close(self):
        for line in self._lines:
            line.close()

    def send(self, requests):
        """The seconds that they took in all, and the body of each reply."""
        waiting, replies = list(enumerate(requests))[::-1], [b""] * len(requests)
        with selectors.DefaultSelector() as selector:

            def send_next(line):
                number, request = waiting.pop()
                line.sendall(request)
                under_way[line] = number

            start, under_way = time.perf_counter(), {}
            for line in self._lines[: len(requests)]:
                selector.register(line, selectors.EVENT_READ)
                send_next(line)
            while under_way:
                for ready, _ in selector.select():
                    number, piece = under_way[ready.fileobj], ready.fileobj.recv(1 << 16)
                    assert piece, "The server closed a connection."
                    replies[number] += piece
                    if _is_whole(replies[number]):
                        del under_way[ready.fileobj]
                        if waiting:
                            send_next(ready.fileobj)
            seconds = time.perf_counter() - start
        return seconds, [_body(reply) for reply in replies]


def _is_whole(reply):
    head, gap, body = reply.partition(b"\r\n\r\n")
    length = _LENGTH.search(head)
    return gap and (len(body) == int(length[1]) if length else body.endswith(b"0\r\n\r\n"))


def _body(reply):
    head, _, body = reply.partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 20"), reply
    assert not re.search(rb'"errors"|"Problem"', body), body
    return body if _LENGTH.search(head) else b"".join(body.split(b"\r\n")[1::2])


def subscribers_delay(url, subscriptions, write, count=60):
    """The 99th percentile, in ms, from sending a roll to a subscriber's having heard of it.

    Each subscription is a token and a query. It must give one reply at once, and one for each roll.
    """

    async def subscribe(token, query):
        events = by_websocket(url, token, query)
        await anext(events)
        return events

    async def arrival(line):
        assert b'"exchange' in await anext(line)
        return time.perf_counter()

    async def measure():
        lines, delays = [await subscribe(*each) for each in subscriptions], []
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
