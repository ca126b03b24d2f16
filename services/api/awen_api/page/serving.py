"""Serving the page and the JavaScript client. The page may reach nothing but this service."""

import mimetypes
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from awen_api.features.pictures.rendering import style_source

# There is no frame-ancestors, since any virtual tabletop may frame the page. Sheets are shown
# from blobs, which inherit this policy, so it names their stylesheet.
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    f"style-src 'self' {style_source('page.css')} {style_source('drawing.css')}",
    "img-src 'self' blob:",
    "frame-src blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# Python takes these from the machine, and many a Windows registry calls a script text/plain.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def page_routes() -> list[BaseRoute]:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    files = _Files(directory=Path(__file__).with_name("static"))
    package = _Files(directory=Path(__file__).with_name("client"))

    async def index(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    async def client(request: Request) -> Response:
        return await package.get_response("client.js", request.scope)

    return [Route("/", index), Route("/client.js", client), Mount("/page", files)]
