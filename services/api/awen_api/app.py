"""The web application: GraphQL, REST, the health routes and the page, behind the middleware."""

from starlette.applications import Starlette
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from awen_api.base import rate_limit
from awen_api.graph.http import HttpEndpoint
from awen_api.graph.websockets import WebSocketEndpoint
from awen_api.middleware import access_log
from awen_api.middleware.authentication import Authentication
from awen_api.middleware.backpressure import Backpressure
from awen_api.middleware.body_limit import BodyLimit
from awen_api.middleware.cache import ResponseCache
from awen_api.middleware.compression import Compression
from awen_api.middleware.cors import Cors
from awen_api.middleware.fair_share import FairShare
from awen_api.page.serving import page_routes
from awen_api.problems import HANDLERS
from awen_api.rest.api import create_api
from awen_api.rest.health import health_routes
from awen_api.service import Service

_EXPOSED = ("ETag", "Location", "Content-Disposition", access_log.HEADER, *rate_limit.HEADERS)


def create_app(service: Service) -> ASGIApp:
    """CORS is outermost, so that a plugin can read every refusal, and even a failure."""
    app: ASGIApp = Compression(FairShare(_routes(service)))
    app = Authentication(BodyLimit(ResponseCache(app)), service)
    return Cors(Backpressure(access_log.AccessLog(app)), _EXPOSED)


def _routes(service: Service) -> ASGIApp:
    """GraphQL over HTTP is most of the traffic, so it does not wait on Starlette's router."""
    graphql = HttpEndpoint()
    others = Starlette(
        routes=[
            Mount("/v1", create_api()),
            Route("/graphql", graphql),  # For the redirect from "/graphql/".
            WebSocketRoute("/graphql", WebSocketEndpoint(service)),
            *health_routes(service),
            *page_routes(),
        ],
        exception_handlers=HANDLERS,
    )

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        is_graphql = scope["type"] == "http" and scope["path"] == "/graphql"
        await (graphql if is_graphql else others)(scope, receive, send)

    return route
