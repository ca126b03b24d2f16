"""Letting a page from any origin call the API and read its replies."""

from collections.abc import Iterable

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SAME_ORIGIN = [(b"vary", b"Origin")]


class Cors:
    """Starlette answers preflights. Every other reply gets headers that were made in advance."""

    def __init__(self, app: ASGIApp, exposed: Iterable[str]) -> None:
        self.app = app
        self._cross_origin = [
            (b"access-control-allow-origin", b"*"),
            (b"access-control-expose-headers", ", ".join(exposed).encode()),
        ]
        self._preflights = CORSMiddleware(
            app,
            allow_origins=["*"],
            allow_methods=["*"],
            allow_headers=["*"],
            allow_private_network=True,
            max_age=7200,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = dict(scope["headers"])
        if scope["method"] == "OPTIONS" and b"access-control-request-method" in headers:
            return await self._preflights(scope, receive, send)
        added = self._cross_origin if b"origin" in headers else _SAME_ORIGIN

        async def send_with_permission(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *added]
            await send(message)

        return await self.app(scope, receive, send_with_permission)
