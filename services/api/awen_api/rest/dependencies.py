"""What routes ask FastAPI for."""

from typing import Annotated

from fastapi import Depends, Header, Request
from fastapi.security import HTTPBearer

from awen_api.context import RequestContext


async def _request_context(
    request: Request, _: object = Depends(HTTPBearer(auto_error=False))
) -> RequestContext:
    context: RequestContext = request.scope["context"]
    return context


Context = Annotated[RequestContext, Depends(_request_context)]
IdempotencyKey = Annotated[
    str | None,
    Header(description="Send the same key again to get the first result, not a second one."),
]
