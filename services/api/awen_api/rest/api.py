"""The FastAPI application, with every error turned into a problem document."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.docs import get_swagger_ui_html

from awen_api.problems import HANDLERS, MEDIA_TYPE, STATUSES, ProblemDocument, error_response
from awen_api.rest import campaigns, export, jobs, pictures, rules
from awen_core.refusals import InvalidInput
from awen_core.validation import invalid_input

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
        # Links are relative, so that they hold behind a proxy that adds a prefix to the path.
        servers=[{"url": "../v1"}],
        root_path_in_servers=False,
        docs_url=None,
        redoc_url=None,
        # Calls carry a bearer token, never a cookie, so there is no forged form to guard against.
        strict_content_type=False,
        exception_handlers={**HANDLERS, RequestValidationError: _refuse_malformed},
    )
    api.add_route("/docs", _show_reference, include_in_schema=False)
    for routes in (rules, campaigns, export, jobs, pictures):
        api.include_router(routes.router)
    return api


async def _show_reference(_: Request) -> Response:
    return get_swagger_ui_html(openapi_url="openapi.json", title="Awen - Swagger UI")


async def _refuse_malformed(_: Request, error: RequestValidationError) -> Response:
    if isinstance(error.body, bytes):
        return error_response(InvalidInput('Send JSON, with "Content-Type: application/json".'))
    errors = (e | {"loc": e["loc"][1:]} for e in error.errors())
    return error_response(invalid_input(errors))
