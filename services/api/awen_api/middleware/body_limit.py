"""The cap on a request's size. Starlette's own cap answers in text, not a problem document."""

from contextlib import ExitStack

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from awen_api.base.budget import parsed_size
from awen_api.base.garbage import count_garbage
from awen_api.base.scheduler import Scheduler
from awen_api.problems import error_response
from awen_core.refusals import Refusal, TooLarge

MAX_BODY_BYTES = 1024 * 1024
_UNCOUNTED_BYTES = 2048


class BodyLimit:
    """Leaves the body in `scope["body"]`. Imports pass unread, since they have their own limit.

    A body counts against its caller's share of memory until the request has been answered.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "context" not in scope or scope["method"] == "GET" or scope["path"].endswith("/import"):
            return await self.app(scope, receive, send)
        with ExitStack() as held:
            try:
                body = await _read_body(receive, scope["context"].scheduler, held)
            except Refusal as refusal:
                return await error_response(refusal)(scope, receive, send)
            if body is None:
                return None
            scope["body"] = body
            unread: list[Message] = [{"type": "http.request", "body": body}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            return await self.app(scope, replay, send)


async def _read_body(receive: Receive, scheduler: Scheduler, held: ExitStack) -> bytes | None:
    """None if the client leaves first."""
    body, counted, more = bytearray(), 0, True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge(f"A request's body is at most {MAX_BODY_BYTES:,} bytes.")
        if len(body) - counted > _UNCOUNTED_BYTES:
            await scheduler.wait_for_memory()
            size = parsed_size(bytes(body[counted:]))
            held.enter_context(scheduler.holding(size))
            count_garbage(size)
            counted = len(body)
    return bytes(body)
