"""The cap on a request's size. Starlette's own cap answers in text, not a problem document."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from awen_api.problems import error_response
from awen_core.refusals import TooLarge

MAX_BODY_BYTES = 1024 * 1024


class BodyLimit:
    """Leaves the body in `scope["body"]`. Imports pass unread, since they have their own limit."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] == "GET" or scope["path"].endswith("/import"):
            return await self.app(scope, receive, send)
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > MAX_BODY_BYTES:
                refusal = TooLarge(f"A request's body is at most {MAX_BODY_BYTES:,} bytes.")
                return await error_response(refusal)(scope, receive, send)
        scope["body"] = bytes(body)
        unread: list[Message] = [{"type": "http.request", "body": scope["body"]}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, replay, send)
