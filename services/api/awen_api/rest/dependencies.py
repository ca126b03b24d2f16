"""What routes ask FastAPI for."""

from typing import Annotated

from fastapi import Depends, Header, Request
from fastapi.security import HTTPBearer

from awen_api.context import RequestContext


async def _any_context(request: Request) -> RequestContext:
    context: RequestContext = request.scope["context"]
    return context


async def _token_context(
    request: Request, _: object = Depends(HTTPBearer(auto_error=False))
) -> RequestContext:
    return await _any_context(request)


Context = Annotated[RequestContext, Depends(_token_context)]
OpenContext = Annotated[RequestContext, Depends(_any_context)]
"""For a route that needs no token."""
IdempotencyKey = Annotated[
    str | None,
    Header(description="Send the same key again to get the first result, not a second one."),
]
