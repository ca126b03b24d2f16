"""Callers who stop reading or sending part way. A server may close their connections."""

import asyncio
from contextlib import closing
from itertools import count

from harness.misbehaving.plans import Plan, asking, not_reading, subscribing
from harness.raw_clients import Connection, by_sse, by_websocket, graphql, request


def stalled_downloads(target):
    """20 downloads of an 8 MB export, unread"""
    seat = target.wordy
    download = request(seat.token, f"/v1/campaigns/{seat.campaign}/export")
    return Plan([not_reading(download)] * 20, enough=20, also=["closed"])


def stalled_replies(target):
    """A reply of 8 MB on 100 sockets, unread"""
    query = graphql(target.wordy.token, "{ campaign { notes { text } } }")
    return Plan([not_reading(query)] * 100, enough=100, also=["closed"])


def stalled_subscribers(target):
    """50 WebSocket and 50 SSE subscribers to a heavy sheet, who stop reading"""
    seat = target.heavy_sheet()
    query = "subscription { changes { changes { data } } }"
    subscribers = [
        subscribing(transport, seat.token, query, reading=False)
        for transport in (by_websocket, by_sse)
    ]
    edits = asking(seat.update(notes=f"Day {n}") for n in count())
    return Plan([*subscribers * 50, edits], enough=130, also=["closed"])


def stalled_catching_up(target):
    """400 subscribers who ask for 8 MB of past changes, and stop reading"""
    query = "subscription { changes(since: 0) { changes { data } } }"
    return Plan([subscribing(by_sse, target.wordy.token, query, reading=False)] * 400)


def stalled_pipelines(_target):
    """100 connections that send 3,000 requests each and read one reply, with no token"""
    return Plan([not_reading(request(None, "/v1/catalog") * 3000)] * 100, also=["400", "closed"])


def stalled_bodies(_target):
    """200 bodies of 1 MB that stop just short of their end, with no token"""
    unfinished = request(None, "/graphql", b" " * 1_000_000)[:-1000]
    return Plan([not_reading(unfinished)] * 200, also=["408", "closed"])


def idle_after_large_requests(_target):
    """500 connections left open after a request with 100 kB of headers and 500 kB of body"""
    body = {"query": "{ __typename }", "padding": "x" * 500_000}
    large = request(None, "/graphql", body, Padding="x" * 100_000)
    turn = asyncio.Lock()

    async def habit(url):
        with closing(Connection(url)) as connection:
            async with turn:
                answer = await connection.ask(large)
            yield answer
            await asyncio.Future()

    return Plan([habit] * 500, enough=500)


def stalled_headers(_target):
    """2,000 requests that stop after 100 kB of headers, with no token"""
    unfinished = b"GET /healthz HTTP/1.1\r\n" + b"Padding: %s\r\n" % (b"x" * 1000) * 100
    return Plan([not_reading(unfinished)] * 2000, also=["closed"])


CALLERS = [
    stalled_downloads,
    stalled_replies,
    stalled_subscribers,
    stalled_catching_up,
    stalled_pipelines,
    stalled_bodies,
    stalled_headers,
    idle_after_large_requests,
]
