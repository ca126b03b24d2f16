"""Giving each request an id, and recording its status and time in the log and the metrics."""

import re
import secrets
from functools import lru_cache
from itertools import count
from time import perf_counter
from urllib.parse import quote

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from awen_api.base.logs import log_request, request_id
from awen_api.base.metrics import REQUESTS

HEADER = "X-Request-ID"

_AREA = re.compile(r"/(graphql)|/v1/(campaigns|catalog|characters|jobs|odds)")


class AccessLog:
    """The log leaves out query strings, headers and bodies, and replies served from the cache."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._ids = map(f"{secrets.token_hex(4)}-{{}}".format, count(1))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        id, start, status, seconds = next(self._ids), perf_counter(), 0, 0.0
        request_id.set(id)

        async def send_and_time(message: Message) -> None:
            nonlocal status, seconds
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"x-request-id", id.encode())]
                status, seconds = message["status"], perf_counter() - start
            await send(message)

        try:
            return await self.app(scope, receive, send_and_time)
        finally:
            if status:
                _record(scope, status, seconds)


def _record(scope: Scope, status: int, seconds: float) -> None:
    path, timings = _about(scope["path"][:200], status)
    timings.observe(seconds)
    if (context := scope.get("context")) and not scope.get("cached"):
        log_request(scope["method"], path, status, seconds, context.token_id)


@lru_cache(maxsize=256)
def _about(path: str, status: int) -> tuple[str, Histogram]:
    """The path as the log shows it, and the histogram that times such requests."""
    area = _AREA.match(path)
    return quote(path), REQUESTS.labels(area[1] or area[2] if area else "other", status)
