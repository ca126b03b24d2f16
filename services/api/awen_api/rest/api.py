"""REST, put together: every operation, and the reference that describes them."""

from functools import cache
from threading import Lock

from pydantic_core import to_json
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp

from awen_api.context import RequestContext
from awen_api.rest import (
    access,
    campaigns,
    commands,
    creation,
    edge,
    entities,
    events,
    export,
    jobs,
    joining,
    pictures,
    play,
    plugins,
    rules,
    webhooks,
)
from awen_api.rest.dispatch import Dispatcher
from awen_api.rest.openapi import openapi_document
from awen_api.rest.operations import Operations, Work

_MODULES = access, campaigns, entities, play, creation, edge, rules, jobs, export, pictures
_INTEGRATIONS = events, webhooks, joining, plugins
OPERATIONS = [
    operation for module in (*_MODULES, *_INTEGRATIONS, commands) for operation in module.operations
]

_SWAGGER_UI = "https://cdn.jsdelivr.net/npm/swagger-ui-dist@5"
_REFERENCE_PAGE = f"""<!doctype html>
<title>Awen - Swagger UI</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="{_SWAGGER_UI}/swagger-ui.css">
<div id="reference"></div>
<script src="{_SWAGGER_UI}/swagger-ui-bundle.js"></script>
<script>
SwaggerUIBundle({{url: 'openapi.json', dom_id: '#reference', deepLinking: true, filter: true}})
</script>
"""

_reference = Operations("Reference", needs_token=False)
_writing = Lock()


def create_api() -> ASGIApp:
    return Dispatcher([*OPERATIONS, *_reference])


@_reference.get("/docs", Work.QUICK_READ)
def _show_reference() -> Response:
    return HTMLResponse(_REFERENCE_PAGE)


@_reference.get("/openapi.json")
async def _send_document(context: RequestContext) -> Response:
    """It is written on the first request, which takes longer than a read may."""

    def written_once() -> bytes:
        with _writing:
            return _document()

    return Response(await context.run_transfer(written_once), media_type="application/json")


@cache
def _document() -> bytes:
    return to_json(openapi_document(OPERATIONS))
