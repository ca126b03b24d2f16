"""Finding out who is calling, and holding them to the rate limit."""

from collections.abc import Awaitable
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from awen_api.base.callers import Caller
from awen_api.base.loop_pass import ForThisPass
from awen_api.context import RequestContext
from awen_api.problems import error_response
from awen_api.service import Service
from awen_api.storage.engines import Unavailable
from awen_core.refusals import RateLimited

_UNCOUNTED = ("/healthz", "/readyz")


class Authentication:
    """Leaves the request's `RequestContext` in `scope["context"]`.

    Requests that arrive together with one token share a check, which begins after they all came.
    One that names a seat has a check of its own.
    """

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self.app = app
        self.service = service
        self._checked = ForThisPass[str | None, tuple[Caller | None, int]]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _UNCOUNTED:
            return await self.app(scope, receive, send)
        scope["context"] = context = RequestContext.from_scope(self.service, scope)
        is_shared = context.seat is None
        if is_shared and (checked := self._checked.get(context.authorization)):
            context.identity = checked
        try:
            allowance = await context.count_request()
        except (Unavailable, RateLimited) as error:
            response = error_response(error)
            response.headers["Retry-After"] = "1"
            return await response(scope, receive, send)
        if is_shared and self.service.database.is_local:  # Or others came while it waited.
            self._checked.keep(context.authorization, context.identity)

        def send_with_allowance(message: Message) -> Awaitable[None]:
            if message["type"] == "http.response.start":
                added = allowance.headers(message["status"], context.retry_after)
                message["headers"] = [*message["headers"], *added]
            return send(message)

        refusal = allowance.refusal()
        respond = error_response(refusal) if refusal else self.app
        with context:
            if refusal:  # Refusals take turns too, or a flood of them would fill the event loop.
                with suppress(RateLimited):
                    await context.scheduler.pace()
            return await respond(scope, receive, send_with_allowance)
