"""The web application: GraphQL, REST and the health routes."""

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from awen_api.body_limit import BodyLimit
from awen_api.graph.endpoint import Endpoint
from awen_api.problems import problem_response
from awen_api.rest.api import create_api
from awen_api.service import Service
from awen_api.storage.tables import campaigns


def create_app(service: Service) -> Starlette:
    async def alive(_: Request) -> Response:
        return JSONResponse({"status": "alive"})

    def ready(_: Request) -> Response:
        try:
            with service.database.reading() as connection:
                connection.execute(select(campaigns.c.id).limit(1))
        except DBAPIError:
            return problem_response(503, "The database cannot be reached.")
        return JSONResponse({"status": "ready"})

    return Starlette(
        routes=[
            Route("/graphql", Endpoint(service), methods=["GET", "POST"]),
            Mount("/v1", create_api(service)),
            Route("/healthz", alive),
            Route("/readyz", ready),
            Route("/", RedirectResponse("graphql")),
        ],
        middleware=[Middleware(BodyLimit)],
    )
