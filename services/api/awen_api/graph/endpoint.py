"""GraphQL over HTTP, and the explorer."""

from codecs import BOM_UTF8
from typing import Any

from cross_web import HTTPException
from pydantic_core import from_json, to_json
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from strawberry.asgi import GraphQL

from awen_api.graph.schema import schema
from awen_api.service import Service
from awen_api.visit import Visit


class Endpoint(GraphQL[Visit, None]):
    def __init__(self, service: Service) -> None:
        super().__init__(schema)
        self.service = service

    async def get_context(self, request: HTTPConnection, response: object) -> Visit:
        return Visit(self.service, request.headers.get("authorization"))

    async def run(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return await super().run(*args, **kwargs)
        except HTTPException as refusal:
            error = {"message": refusal.reason, "extensions": {"code": "INVALID_INPUT"}}
            return JSONResponse({"errors": [error]}, refusal.status_code)

    def parse_json(self, data: str | bytes) -> Any:
        try:
            return from_json(data.removeprefix(BOM_UTF8) if isinstance(data, bytes) else data)
        except ValueError as error:
            raise HTTPException(400, f"The request is not valid JSON: {error}.") from error

    def encode_json(self, data: object) -> bytes:
        return to_json(data)
