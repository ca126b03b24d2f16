"""Routes that take JSON. Starlette by itself would guess at a body's encoding."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute

from awen_api.base.documents import read_json


class _JsonRequest(Request):
    async def json(self) -> Any:
        return read_json(await self.body(), "The body")


class JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_strictly(request: Request) -> Response:
            return await handle(_JsonRequest(request.scope, request.receive))

        return handle_strictly
