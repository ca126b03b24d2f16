"""Liveness, readiness and metrics."""

from anyio import CapacityLimiter, to_thread
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from awen_api.base.metrics import QUEUE_DEPTH, UNFINISHED_JOBS
from awen_api.service import Service
from awen_api.storage import jobs
from awen_core.refusals import Forbidden


def health_routes(service: Service) -> list[Route]:
    own_thread = CapacityLimiter(1)

    async def alive(_: Request) -> Response:
        return JSONResponse({"status": "alive"})

    async def ready(_: Request) -> Response:
        """Redis is not asked, since only jobs wait for it."""
        await to_thread.run_sync(service.database.check_ready, limiter=own_thread)
        return JSONResponse({"status": "ready"})

    def metrics(request: Request) -> Response:
        with request.scope["context"] as context:
            if context.caller.campaign:
                raise Forbidden("Metrics take a batch token or the admin key.")
            unfinished, parts = jobs.backlog(context.connection)
        UNFINISHED_JOBS.set(unfinished)
        QUEUE_DEPTH.set(parts or 0)
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return [Route("/healthz", alive), Route("/readyz", ready), Route("/metrics", metrics)]
