"""A reply of server-sent events."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

_HEARTBEAT_SECONDS = 15
_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-cache, no-transform"),
    (b"x-accel-buffering", b"no"),
]


def event(name: str | None, data: bytes = b"", id: str | None = None) -> bytes:
    """`data` is a single line. A client that reconnects sends the last `id` as `Last-Event-ID`."""
    head = (f"event: {name}\n" if name else "") + (f"id: {id}\n" if id else "")
    return b"%bdata:%b%b\n\n" % (head.encode(), data and b" ", data)


class EventStream(Response):
    """It makes an event only when the one before has been read, and keeps none while it waits."""

    def __init__(self, events: AsyncGenerator[bytes, None]) -> None:
        self._events = events

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(body: bytes) -> None:
            await send({"type": "http.response.body", "body": body, "more_body": True})

        async def send_events() -> None:
            async with aclosing(self._events):
                async for body in self._events:
                    await write(body)
                    del body

        async def until_client_leaves() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        await send({"type": "http.response.start", "status": 200, "headers": [*_HEADERS]})
        tasks = [asyncio.create_task(send_events()), asyncio.create_task(until_client_leaves())]
        try:
            while not (done := await _first_done(tasks)):
                await write(b": ping\n\n")
        finally:
            for task in tasks:
                task.cancel()
        for task in done:
            task.result()
        await send({"type": "http.response.body"})


async def _first_done(tasks: list[asyncio.Task[None]]) -> set[asyncio.Task[None]]:
    """Empty if it is time for a heartbeat, which keeps a proxy from closing a quiet stream."""
    done, _ = await asyncio.wait(tasks, timeout=_HEARTBEAT_SECONDS, return_when="FIRST_COMPLETED")
    return done
