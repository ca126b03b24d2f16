"""The routes for whoever runs the service."""

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import func, select
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from awen_api.base.metrics import QUEUE_DEPTH, UNFINISHED_JOBS
from awen_api.service import Service
from awen_api.storage.job_tables import jobs
from awen_api.storage.tables import campaigns
from awen_core.refusals import Forbidden

_BACKLOG = select(func.count(), func.sum(jobs.c.parts - jobs.c.parts_done)).where(
    jobs.c.status.in_(["queued", "running"])
)


def health_routes(service: Service) -> list[Route]:
    async def alive(_: Request) -> Response:
        return JSONResponse({"status": "alive"})

    def ready(_: Request) -> Response:
        """Redis is not asked, since only jobs wait for it."""
        with service.database.reading() as connection:
            connection.execute(select(campaigns.c.id).limit(1))
        return JSONResponse({"status": "ready"})

    def metrics(request: Request) -> Response:
        with request.scope["context"] as context:
            if context.caller.campaign:
                raise Forbidden("Metrics take a batch token or the admin key.")
            unfinished, parts = context.connection.execute(_BACKLOG).one()
        UNFINISHED_JOBS.set(unfinished)
        QUEUE_DEPTH.set(parts or 0)
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return [Route("/healthz", alive), Route("/readyz", ready), Route("/metrics", metrics)]
