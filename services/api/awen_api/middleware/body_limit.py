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
        message = await receive()
        if _is_small_and_whole(message):
            scope["body"] = message["body"]
            return await self.app(scope, receive, send)
        with ExitStack() as held:
            try:
                body = await _read_body(message, receive, scope["context"].scheduler, held)
            except Refusal as refusal:
                return await error_response(refusal)(scope, receive, send)
            if body is None:
                return None
            scope["body"] = body
            return await self.app(scope, receive, send)


def _is_small_and_whole(message: Message) -> bool:
    is_small = "body" in message and len(message["body"]) <= _UNCOUNTED_BYTES
    return is_small and not message.get("more_body")


async def _read_body(
    message: Message, receive: Receive, scheduler: Scheduler, held: ExitStack
) -> bytes | None:
    """The body that starts with this message. None if the client leaves first."""
    body, counted = bytearray(), 0
    while message["type"] != "http.disconnect":
        body += message.pop("body", b"")
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge(f"A request's body is at most {MAX_BODY_BYTES:,} bytes.")
        if len(body) - counted > _UNCOUNTED_BYTES:
            await scheduler.wait_for_memory()
            piece = bytes(body[counted:])
            size = parsed_size(piece) + 2 * len(piece)  # It is held as bytes and as text too.
            held.enter_context(scheduler.holding(size))
            count_garbage(size)
            counted = len(body)
        if not message.get("more_body"):
            return bytes(body)
        message = await receive()
    return None
