"""GraphQL over WebSockets, in the graphql-transport-ws protocol, which strawberry speaks."""

from contextlib import suppress

from pydantic_core import to_json
from starlette.requests import HTTPConnection
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.exceptions import ConnectionRejectionError
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL

from awen_api.base.callers import SEAT_HEADER
from awen_api.context import RequestContext
from awen_api.graph.schema import schema
from awen_api.graph.strawberry_internals import TOO_MANY_OPERATIONS
from awen_api.problems import error_response
from awen_api.service import Service
from awen_api.storage.engines import Unavailable
from awen_core.refusals import RateLimited

MAX_OPERATIONS_A_SOCKET = 100

_TOO_MANY = (
    f"This WebSocket already has {MAX_OPERATIONS_A_SOCKET} operations running. End one first."
)


class WebSocketEndpoint(GraphQL[RequestContext, None]):
    def __init__(self, service: Service) -> None:
        super().__init__(
            schema,
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
            allowed_origins=["*"],
            max_subscriptions_per_connection=MAX_OPERATIONS_A_SOCKET,
        )
        self.service = service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A WebSocket counts against its address, since its token comes only later."""
        scope["context"] = context = RequestContext.from_scope(self.service, scope)
        websockets, account = self.service.shares.websockets, context.scheduler.account
        if websockets.is_used_up(account):
            refusal = error_response(RateLimited("Too many WebSockets are open. Close some."))
            return await WebSocket(scope, receive, send).send_denial_response(refusal)
        with websockets.holding(account, 1):
            return await super().__call__(scope, receive, send)

    async def get_context(self, request: HTTPConnection, response: object) -> RequestContext:
        context: RequestContext = request.scope["context"]
        return context

    async def on_ws_connect(self, context: RequestContext) -> None:
        """A bad token or seat closes the socket with 4403. No token gets the catalog and odds."""
        for name, value in context.connection_params.items():
            if name.lower() == "authorization":
                context.authorization = str(value)[:1000].encode(errors="replace").decode()
            elif name.lower() == SEAT_HEADER.lower():
                seat = value if isinstance(value, str) else ""
                context.name_seat(seat.encode(errors="replace").decode())
        context.connection_params, context = {}, context.for_operation()
        with suppress(Unavailable, RateLimited):  # Each operation checks again, and will say so.
            await context.count_request()
            if context.authorization and not context.token_id:
                raise ConnectionRejectionError

    def encode_json(self, data: object) -> str:
        """strawberry itself refuses an operation past the limit, and gives the error no code."""
        if isinstance(data, dict) and data.get("payload") == TOO_MANY_OPERATIONS:
            errors = schema.failure(RateLimited(_TOO_MANY), has_run=False).errors or ()
            data = data | {"payload": [error.formatted for error in errors]}
        return to_json(data).decode()
