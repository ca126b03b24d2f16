"""Serving the operations. One look in a table finds each, however many there are."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack

from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from awen_api.base.budget import count_reply
from awen_api.problems import error_response
from awen_api.rest.arguments import Call
from awen_api.rest.commands import no_such_command
from awen_api.rest.operations import Operation, Work
from awen_api.storage.engines import Unavailable
from awen_core.refusals import Refusal


class Dispatcher:
    def __init__(self, operations: Iterable[Operation]) -> None:
        self._table = defaultdict[str, dict[str, Operation]](dict)
        for operation in operations:
            methods = ("GET", "HEAD") if operation.method == "GET" else (operation.method,)
            self._table[operation.path] |= dict.fromkeys(methods, operation)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await WebSocketClose()(scope, receive, send)
        path = scope["path"].removeprefix(scope.get("root_path", "")).removesuffix("/")
        with ExitStack() as held:
            try:
                operation, id = self._find(scope["method"], path)
                response = await _answer(Call(operation, id, scope, receive, held))
            except (Refusal, HTTPException, Unavailable) as error:
                response = error_response(error)
            return await response(scope, receive, send)

    def _find(self, method: str, path: str) -> tuple[Operation, str]:
        """The operation, and the id in its path."""
        parts, id = path.split("/"), ""
        if len(parts) > 2 and (path not in self._table or parts[2] == "{id}"):
            id, parts[2] = parts[2], "{id}"
        methods = self._table.get("/".join(parts))
        if not methods and parts[1:2] == ["commands"]:
            raise no_such_command(id)
        if not methods:
            raise HTTPException(404)
        if method not in methods:
            raise HTTPException(405, headers={"Allow": ", ".join(methods)})
        return methods[method], id


async def _answer(call: Call) -> Response:
    operation, context = call.operation, call.context
    if operation.path.startswith("/campaigns/{id}"):
        context.require_campaign(call.id)
    elif operation.needs_token:
        _ = context.caller  # Without one, that is the first thing to be told.
    if operation.is_async:
        return _response(operation, await operation.handle(**call.arguments()))

    def work() -> Response:
        response = _response(operation, operation.handle(**call.arguments()))
        if operation.work is not Work.WRITE:  # What has been stored must not then be refused.
            count_reply(len(getattr(response, "body", b"")))
        return response

    if operation.work is Work.WRITE:
        return await context.run_write(work)
    return await context.run_read(work, cheap=operation.work is Work.QUICK_READ)


def _response(operation: Operation, reply: object) -> Response:
    if isinstance(reply, Response):
        return reply
    if operation.status == 204:
        return Response(status_code=204)
    return Response(to_json(reply), operation.status, media_type="application/json")
