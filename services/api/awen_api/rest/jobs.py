"""Routes for jobs: submit one, follow it, and fetch its result."""

from enum import StrEnum, auto
from typing import Annotated

from fastapi import APIRouter, Body, Query
from fastapi.responses import StreamingResponse

from awen_api.jobs.job import JobView, find_job
from awen_api.jobs.results import OddsTableResult, Result
from awen_api.jobs.submitting import submit
from awen_api.rest.dependencies import IdempotencyKey, Visiting
from awen_core.jobs.kinds import AnySpec

router = APIRouter(prefix="/jobs", tags=["Jobs"])


class Format(StrEnum):
    """How a result is written. Only a table can be CSV."""

    JSON = auto()
    CSV = auto()


@router.post("", status_code=202)
def submit_job(
    spec: Annotated[AnySpec, Body()], visit: Visiting, idempotency_key: IdempotencyKey = None
) -> JobView:
    """Hand work to the workers. Once accepted, it survives the loss of any process."""
    with visit:
        return submit(visit, spec, idempotency_key)


@router.get("/{id}")
def get_job(id: str, visit: Visiting) -> JobView:
    """Where a job stands. For the token that submitted it, and the Guide of its campaign."""
    with visit:
        return find_job(visit, id)


@router.get(
    "/{id}/result",
    response_model=OddsTableResult,
    responses={200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
)
def get_job_result(
    id: str, visit: Visiting, format: Annotated[Format, Query()] = Format.JSON
) -> StreamingResponse:
    """A job's result, streamed. It is a conflict to ask before the job is done."""
    with visit:
        result = Result.open(visit, find_job(visit, id))
    if format is Format.JSON:
        return StreamingResponse(result.as_json(), media_type="application/json")
    download = f'attachment; filename="{result.job.kind}-{result.job.id}.csv"'
    return StreamingResponse(
        result.as_csv(), media_type="text/csv", headers={"Content-Disposition": download}
    )
