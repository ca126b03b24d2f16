"""The FastAPI application, with every error turned into a problem document."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from awen_api.problems import (
    MEDIA_TYPE,
    STATUSES,
    ProblemDocument,
    problem_response,
    refusal_response,
)
from awen_api.rest import archives, campaigns, jobs, rules
from awen_core.faults import invalid
from awen_core.refusals import InvalidInput, NotFound, Refusal

_PROBLEM = {"schema": {"$ref": f"#/components/schemas/{ProblemDocument.__name__}"}}
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "default": {"description": "A problem", "model": ProblemDocument},
    **{status: {"content": {MEDIA_TYPE: _PROBLEM}} for status in sorted(STATUSES.values())},
}


def create_api() -> FastAPI:
    api = FastAPI(
        title="Awen",
        version=version("awen"),
        summary="An unofficial rules engine and campaign service for Levi Kornelsen's game Awen.",
        responses=_PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
        redoc_url=None,
        # Calls carry a bearer token, never a cookie, so there is no forged form to guard against.
        strict_content_type=False,
        exception_handlers={
            Refusal: _refused,
            RequestValidationError: _malformed,
            HTTPException: unserved,
            Exception: failed,
        },
    )
    for routes in (rules, campaigns, archives, jobs):
        api.include_router(routes.router)
    return api


async def _refused(_: Request, refusal: Refusal) -> Response:
    return refusal_response(refusal)


async def _malformed(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        where = f"{first['ctx']['error']} at character {first['loc'][-1]}"
        return refusal_response(InvalidInput(f"The body is not valid JSON: {where}."))
    if isinstance(error.body, bytes):
        return refusal_response(InvalidInput('Send JSON, with "Content-Type: application/json".'))
    return refusal_response(invalid(e | {"loc": e["loc"][1:] or e["loc"]} for e in error.errors()))


async def unserved(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code == 400:
        return refusal_response(InvalidInput("The body is not valid JSON."))
    if error.status_code == 404:
        return refusal_response(NotFound("There is no such route. See /v1/openapi.json."))
    response = problem_response(error.status_code, error.detail)
    response.headers.update(error.headers or {})
    return response


async def failed(_: Request, __: Exception) -> Response:
    return problem_response(500, "The server failed. Its log has the details.")
