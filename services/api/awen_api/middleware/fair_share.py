"""Holding a request that has missed the cache to its caller's share of the process."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from awen_api.base.scheduler import Scheduler
from awen_api.problems import error_response
from awen_core.refusals import RateLimited


class FairShare:
    """Each request waits for a turn on the event loop, and its reply is counted until it is read.

    The reply is counted before it is compressed, since the original is kept that long too.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "context" not in scope:
            return await self.app(scope, receive, send)
        scheduler: Scheduler = scope["context"].scheduler
        try:
            await scheduler.pace()
        except RateLimited as refusal:
            return await error_response(refusal)(scope, receive, send)

        async def receive_body() -> Message:
            """After an upload, all that is left to receive is word that the client has gone."""
            message = await receive()
            if not message.get("more_body"):
                scheduler.receive = receive
            return message

        async def send_and_count(message: Message) -> None:
            if body := message.get("body"):
                with scheduler.holding(len(body)):
                    await send(message)
            else:
                await send(message)

        if scope["method"] == "GET" or "body" in scope:
            scheduler.receive = receive
        return await self.app(scope, receive_body, send_and_count)
