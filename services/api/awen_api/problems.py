"""Refusals as the APIs report them."""

import logging
from http import HTTPStatus
from typing import Any, Self

from starlette.exceptions import HTTPException
from starlette.responses import Response

from awen_api.storage.engines import Unavailable
from awen_core.refusals import Code, NotFound, Refusal
from awen_core.values import Value

MEDIA_TYPE = "application/problem+json"
UNAVAILABLE = "The database is not available. Try again shortly, with the same idempotency key."
FAILED = "The server failed. Its log has the details."

logger = logging.getLogger(__name__)

STATUSES = {
    Code.INVALID_INPUT: 422,
    Code.AGAINST_THE_RULES: 422,
    Code.TOO_COSTLY: 422,
    Code.UNAUTHENTICATED: 401,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.CONFLICT: 409,
    Code.TOO_LARGE: 413,
    Code.RATE_LIMITED: 429,
}


class Problem(Value):
    """Why a request was refused. Nothing was changed."""

    code: Code
    """The kind of refusal."""
    message: str
    """What went wrong and what to do, fit to show to a player."""
    options: tuple[str, ...] = ()
    """Choices that would be accepted, where they are known."""

    @classmethod
    def from_refusal(cls, refusal: Refusal) -> Self:
        return cls(code=refusal.code, message=refusal.message, options=refusal.options)


class ProblemDocument(Value):
    """An RFC 9457 problem document. Nothing was changed."""

    title: str
    """The name of the HTTP status."""
    status: int
    """The HTTP status."""
    detail: str
    """What went wrong and what to do, fit to show to a player."""
    code: Code | None = None
    """The kind of refusal."""
    options: tuple[str, ...] = ()
    """Choices that would be accepted, where they are known."""


def _problem_response(status: int, detail: str, **more: object) -> Response:
    fields = {"title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    document = ProblemDocument.model_validate(fields | more)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(document.model_dump_json(), status, headers, MEDIA_TYPE)


def error_response(error: Exception) -> Response:
    """The problem document for anything that a request can raise."""
    match error:
        case Refusal():
            status = STATUSES[error.code]
            return _problem_response(status, error.message, code=error.code, options=error.options)
        case HTTPException(status_code=404):
            return error_response(NotFound("There is no such route. See /v1/openapi.json."))
        case HTTPException(status_code=405, headers={"Allow": allowed}):
            detail = f"This route takes only {allowed}."
            response = _problem_response(405, detail, code=Code.INVALID_INPUT)
            response.headers["Allow"] = allowed
            return response
        case HTTPException():
            return _problem_response(error.status_code, error.detail)
        case Unavailable():
            logger.warning("The database is not available: %s", error)
            response = _problem_response(503, UNAVAILABLE)
            response.headers["Retry-After"] = "1"
            return response
    return _problem_response(500, FAILED)


async def _handle(_request: object, error: Exception) -> Response:
    return error_response(error)


HANDLERS: dict[Any, Any] = dict.fromkeys((Refusal, HTTPException, Unavailable, Exception), _handle)
