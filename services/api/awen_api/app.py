"""The web application: GraphQL, REST and the health routes, behind the door."""

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.types import ASGIApp

from awen_api.door import rates
from awen_api.door.body_limit import BodyLimit
from awen_api.door.cache import ResponseCache
from awen_api.door.doorkeeper import Doorkeeper
from awen_api.graph.endpoint import Endpoint
from awen_api.problems import problem_response
from awen_api.rest.api import create_api, failed, unserved
from awen_api.service import Service
from awen_api.storage.tables import campaigns


def create_app(service: Service) -> ASGIApp:
    """CORS is outermost, so that a plugin can read every refusal, and even a failure."""
    app: ASGIApp = GZipMiddleware(_routes(service), minimum_size=1024, compresslevel=1)
    app = Doorkeeper(BodyLimit(ResponseCache(app)), service)
    return CORSMiddleware(
        app,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        allow_private_network=True,
        expose_headers=["ETag", "Location", "Content-Disposition", *rates.HEADERS],
        max_age=7200,
    )


def _routes(service: Service) -> Starlette:
    async def alive(_: Request) -> Response:
        return JSONResponse({"status": "alive"})

    def ready(_: Request) -> Response:
        try:
            with service.database.reading() as connection:
                connection.execute(select(campaigns.c.id).limit(1))
        except DBAPIError:
            return problem_response(503, "The database cannot be reached.")
        return JSONResponse({"status": "ready"})

    graphql = Endpoint(service)
    return Starlette(
        routes=[
            Route("/graphql", graphql, methods=["GET", "POST"]),
            Mount("/v1", create_api()),
            WebSocketRoute("/graphql", graphql),
            Route("/healthz", alive),
            Route("/readyz", ready),
            Route("/", RedirectResponse("graphql")),
        ],
        exception_handlers={HTTPException: unserved, Exception: failed},
    )
