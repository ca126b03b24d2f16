"""The web application: GraphQL, REST, the health routes and the page, behind the middleware."""

from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.types import ASGIApp

from awen_api.base import rate_limit
from awen_api.graph.http import HttpEndpoint
from awen_api.graph.websockets import WebSocketEndpoint
from awen_api.middleware import access_log
from awen_api.middleware.authentication import Authentication
from awen_api.middleware.backpressure import Backpressure
from awen_api.middleware.body_limit import BodyLimit
from awen_api.middleware.cache import ResponseCache
from awen_api.middleware.fair_share import FairShare
from awen_api.page.serving import page_routes
from awen_api.problems import HANDLERS
from awen_api.rest.api import create_api
from awen_api.rest.health import health_routes
from awen_api.service import Service


def create_app(service: Service) -> ASGIApp:
    """CORS is outermost, so that a plugin can read every refusal, and even a failure."""
    app: ASGIApp = GZipMiddleware(FairShare(_routes(service)), minimum_size=1024, compresslevel=1)
    app = Authentication(BodyLimit(ResponseCache(app)), service)
    app = Backpressure(access_log.AccessLog(app))
    return CORSMiddleware(
        app,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        allow_private_network=True,
        expose_headers=[
            "ETag",
            "Location",
            "Content-Disposition",
            access_log.HEADER,
            *rate_limit.HEADERS,
        ],
        max_age=7200,
    )


def _routes(service: Service) -> Starlette:
    return Starlette(
        routes=[
            Route("/graphql", HttpEndpoint(), methods=["GET", "POST"]),
            Mount("/v1", create_api()),
            WebSocketRoute("/graphql", WebSocketEndpoint(service)),
            *health_routes(service),
            *page_routes(),
        ],
        exception_handlers=HANDLERS,
    )
