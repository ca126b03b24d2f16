"""Compressing replies, for the clients that ask for it."""

from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send


class Compression:
    """Starlette's middleware also reworks the headers of replies that it leaves as they are."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._compressing = GZipMiddleware(app, minimum_size=1024, compresslevel=1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_wanted = b"gzip" in dict(scope.get("headers", ())).get(b"accept-encoding", b"")
        await (self._compressing if is_wanted else self.app)(scope, receive, send)
