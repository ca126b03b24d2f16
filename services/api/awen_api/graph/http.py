"""GraphQL over HTTP and server-sent events, and the explorer."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any
from urllib.parse import parse_qsl

from graphql import OperationType
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from strawberry.http.ides import get_graphql_ide_html

from awen_api.base.documents import read_json
from awen_api.base.event_stream import EventStream, event
from awen_api.context import RequestContext
from awen_api.graph.documents import InvalidQuery
from awen_api.graph.execution import NeedsPost, NoSuchOperation
from awen_api.graph.failures import ReplyTooCostly
from awen_api.graph.media_types import GRAPHQL_RESPONSE, JSON, Accepted, accepted
from awen_api.graph.operations import Reply, Request
from awen_api.graph.persisted_queries import PersistedQueries, UnknownHash
from awen_api.graph.schema import schema
from awen_api.problems import error_response
from awen_api.storage.engines import Unavailable
from awen_core.refusals import InvalidInput, RateLimited, Refusal

_NEEDS_A_STREAM = 'A subscription needs a WebSocket, or "Accept: text/event-stream".'
_UNKNOWN_HASH = {
    "message": "PersistedQueryNotFound",
    "extensions": {"code": "PERSISTED_QUERY_NOT_FOUND"},
}
_PARAMETERS = {"query": str, "operationName": str, "variables": dict, "extensions": dict}


class HttpEndpoint:
    """A database that fails is a 503, and a share that is used up is a 429, as in REST."""

    def __init__(self) -> None:
        self._persisted = PersistedQueries()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            respond = await self._respond(scope)
        except (HTTPException, Refusal, Unavailable) as error:
            respond = error_response(error)
        except Exception as error:
            await error_response(error)(scope, receive, send)
            raise
        await respond(scope, receive, send)

    async def _respond(self, scope: Scope) -> ASGIApp:
        context: RequestContext = scope["context"]
        headers, is_post = dict(scope["headers"]), scope["method"] == "POST"
        if not is_post and scope["method"] != "GET":
            raise HTTPException(405, headers={"Allow": "GET, POST"})
        accept = accepted(headers.get(b"accept", b""))
        try:
            sent = _read_body(scope["body"], headers) if is_post else _read_url(scope)
            if not is_post and _wants_explorer(sent, headers):
                return HTMLResponse(get_graphql_ide_html())
            request = self._request(context, sent, headers)
        except InvalidInput as refusal:
            error = {"message": refusal.message, "extensions": {"code": "INVALID_INPUT"}}
            return _json({"errors": [error]}, accept.json, 400)
        except UnknownHash:
            context.uncacheable = True
            status = 400 if accept.json == GRAPHQL_RESPONSE else 200
            return _json({"errors": [_UNKNOWN_HASH]}, accept.json, status)
        return await _execute(context, request, accept, may_write=is_post)

    def _request(self, context: RequestContext, sent: Any, headers: dict[bytes, bytes]) -> Request:
        _check_parameters(sent)
        query, caller = sent.get("query"), context.scheduler.account.caller
        if persisted := (sent.get("extensions") or {}).get("persistedQuery"):
            if query:
                self._persisted.add(caller, persisted, query)
                context.uncacheable = True  # A cached reply would not add it again.
            else:
                query = self._persisted.find(caller, persisted)
        if query is None:
            raise InvalidInput("The request has no `query`.")
        last_event_id = headers.get(b"last-event-id", b"").decode("latin-1")
        return Request(query, sent.get("operationName"), sent.get("variables"), last_event_id)


async def _execute(
    context: RequestContext, request: Request, accept: Accepted, *, may_write: bool
) -> ASGIApp:
    if accept.prefers_stream:
        return EventStream(_events(context, request, may_write))
    operation = None
    try:
        found = await schema.prepare(context, request, may_write=may_write)
        if found.outline.kind is OperationType.SUBSCRIPTION:
            if accept.allows_stream:
                return EventStream(_events(context, request, may_write))
            raise InvalidInput(_NEEDS_A_STREAM)
        reply = await schema.reply(context, operation := found)
    except RateLimited:
        raise
    except (InvalidQuery, Refusal, ReplyTooCostly) as error:
        has_run = operation is not None and not isinstance(error, InvalidQuery)
        reply = schema.failure(error, has_run=has_run)
    if reply.errors:
        context.uncacheable = True
        return _with_errors(reply, accept.json)
    return _json({"data": reply.data}, accept.json)


def _with_errors(reply: Reply, media_type: bytes) -> ASGIApp:
    """In plain JSON a query that is at fault still gets a 200, as the specification says."""
    causes = [error.original_error for error in reply.errors or ()]
    for cause in causes:
        if isinstance(cause, Unavailable):
            raise cause
    body, is_strict = _body(reply), media_type == GRAPHQL_RESPONSE
    if reply.has_run or not (is_strict or isinstance(causes[0], NeedsPost | NoSuchOperation)):
        return _json(body, media_type)
    del body["data"]
    if is_strict and isinstance(causes[0], NeedsPost):
        return _json(body, media_type, 405, (b"allow", b"POST"))
    return _json(body, media_type, 400)


async def _events(
    context: RequestContext, request: Request, may_write: bool
) -> AsyncGenerator[bytes, None]:
    async with aclosing(schema.replies(context, request, may_write=may_write)) as replies:
        async for reply in replies:
            yield event("next", to_json(_body(reply)), reply.event_id)
            del reply
    if not context.service.notifier.closed:  # Without it, a client knows to reconnect.
        yield event("complete")


def _body(reply: Reply) -> dict[str, Any]:
    errors = {"errors": [error.formatted for error in reply.errors]} if reply.errors else {}
    return {"data": reply.data, **errors}


def _json(
    content: object, media_type: bytes, status: int = 200, *more: tuple[bytes, bytes]
) -> ASGIApp:
    body = to_json(content)
    headers = [
        (b"content-type", media_type),
        (b"content-length", b"%d" % len(body)),
        (b"vary", b"Accept"),
        *more,
    ]

    async def respond(_scope: Scope, _receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    return respond


def _read_body(body: bytes, headers: dict[bytes, bytes]) -> Any:
    if JSON not in headers.get(b"content-type", b"").lower():
        raise InvalidInput('Send the request as JSON, with "Content-Type: application/json".')
    return read_json(body, "The request")


def _read_url(scope: Scope) -> dict[str, Any]:
    sent: dict[str, Any] = dict(parse_qsl(scope["query_string"].decode("latin-1")))
    for name in sent.keys() & {"variables", "extensions"}:
        sent[name] = read_json(sent[name].encode(), f"`{name}`")
    return sent


def _wants_explorer(sent: dict[str, Any], headers: dict[bytes, bytes]) -> bool:
    accept = headers.get(b"accept", b"")
    is_request = "query" in sent or "extensions" in sent
    return not is_request and (b"text/html" in accept or b"*/*" in accept)


def _check_parameters(sent: object) -> None:
    if not isinstance(sent, dict):
        raise InvalidInput("The request must be one JSON object, with a `query`.")
    for name, kind in _PARAMETERS.items():
        if (value := sent.get(name)) is not None and not isinstance(value, kind):
            raise InvalidInput(f"`{name}` must be {'text' if kind is str else 'an object'}.")
