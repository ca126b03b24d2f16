"""Making the sender of a large reply wait until the client has read it."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LARGE_BYTES = 64 * 1024


class Backpressure:
    """uvicorn waits for room before each write and not after, so an empty write has to follow."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_and_wait(message: Message) -> None:
            if len(message.get("body", b"")) > _LARGE_BYTES:
                await send({**message, "more_body": True})
                message = {**message, "body": b""}
            await send(message)

        return await self.app(scope, receive, send_and_wait)
