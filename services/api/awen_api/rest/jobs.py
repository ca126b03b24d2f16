"""Routes for jobs: submit one, follow it, and fetch its result."""

from typing import Annotated

from fastapi import APIRouter, Body, Query
from fastapi.responses import StreamingResponse

from awen_api.jobs.job import JobView, find_job
from awen_api.jobs.results import OddsTableResult, Result
from awen_api.jobs.submitting import submit
from awen_api.rest.dependencies import IdempotencyKey, Visiting
from awen_core.jobs.formats import Format
from awen_core.jobs.kinds import AnySpec

router = APIRouter(prefix="/jobs", tags=["Jobs"])

_TEXT = {"schema": {"type": "string"}}
_DOWNLOADS = {format.media_type: _TEXT for format in Format if format is not Format.JSON}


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
    responses={200: {"content": _DOWNLOADS}},
)
def get_job_result(
    id: str, visit: Visiting, format: Annotated[Format, Query()] = Format.JSON
) -> StreamingResponse:
    """A job's result, streamed. It is a conflict to ask before the job is done."""
    with visit:
        result = Result.open(visit, find_job(visit, id))
    download = f'attachment; filename="{result.job.kind}-{result.job.id}{format.suffix}"'
    headers = {} if format is Format.JSON else {"Content-Disposition": download}
    return StreamingResponse(result.written(format), media_type=format.media_type, headers=headers)
