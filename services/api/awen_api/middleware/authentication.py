"""Finding out who is calling, and holding them to the rate limit."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from awen_api.context import RequestContext
from awen_api.problems import refusal_response, response_to
from awen_api.service import Service
from awen_api.storage.engines import Unavailable

_UNCOUNTED = ("/healthz", "/readyz")


def address_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


class Authentication:
    """Leaves the request's `RequestContext` in `scope["context"]`."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self.app = app
        self.service = service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _UNCOUNTED:
            return await self.app(scope, receive, send)
        authorization = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1")
        scope["context"] = context = RequestContext(self.service, authorization, address_of(scope))
        try:
            allowance = await context.admit()
        except Unavailable as error:
            return await response_to(error)(scope, receive, send)

        async def send_with_allowance(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *allowance.headers()]
            await send(message)

        refusal = allowance.refusal()
        respond = refusal_response(refusal) if refusal else self.app
        with context:
            return await respond(scope, receive, send_with_allowance)
