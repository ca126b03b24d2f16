"""Routes for jobs: submit one, follow it, fetch its result, and end it."""

from typing import Annotated

from fastapi import APIRouter, Body, Query
from fastapi.responses import StreamingResponse
from pydantic import BeforeValidator, PlainValidator

from awen_api.features.jobs.ending import CancelJob, DeleteJob
from awen_api.features.jobs.listing import JobPage, find_job, latest_jobs
from awen_api.features.jobs.results import JobResult
from awen_api.features.jobs.specs import parse_spec
from awen_api.features.jobs.submitting import submit
from awen_api.features.paging import MAX_PAGE
from awen_api.rest.bodies import JsonRoute
from awen_api.rest.dependencies import Context, IdempotencyKey
from awen_api.rest.lanes import reads, writes
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.blank_names import refuse_blank_names
from awen_core.games import AnySpec
from awen_core.jobs.formats import Format
from awen_core.jobs.power_play import PowerPlayResult
from awen_core.jobs.spec import JobSpec
from awen_core.values import Document, Id

router = APIRouter(prefix="/jobs", tags=["Jobs"], route_class=JsonRoute)

_Spec = Annotated[JobSpec, PlainValidator(parse_spec, json_schema_input_type=AnySpec), Body()]
_Format = Annotated[Format, BeforeValidator(str.lower), Query()]

_TEXT = {"schema": {"type": "string"}}
_DOWNLOADS = {format.media_type: _TEXT for format in Format if format is not Format.JSON}


@router.post("", status_code=202)
@writes
def submit_job(spec: _Spec, context: Context, idempotency_key: IdempotencyKey = None) -> JobView:
    """Hand work to the workers. Once accepted, it survives the loss of any process."""
    refuse_blank_names(spec)
    return submit(context, spec, idempotency_key)


@router.get("")
@reads
def list_jobs(
    context: Context,
    last: Annotated[int, Query(ge=1, le=MAX_PAGE, description="How many.")] = 50,
    before: Annotated[str | None, Query(description="The cursor of a later page.")] = None,
    status: Annotated[JobStatus | None, Query(description="Only those of this status.")] = None,
) -> JobPage:
    """The token's latest jobs. A Guide gets the whole campaign's."""
    return latest_jobs(context, last, before, status)


@router.get("/{id}")
@reads
def get_job(id: str, context: Context) -> JobView:
    """Where a job stands. For the token that submitted it, and the Guide of its campaign."""
    return find_job(context, id)


@router.post("/{id}/cancel")
@writes
def cancel_job(id: Id, context: Context) -> JobView:
    """Stop a job. It is a conflict if the job is already done or has failed."""
    return CancelJob(id=id).run(context)


@router.delete("/{id}", status_code=204)
@writes
def delete_job(id: Id, context: Context) -> None:
    """Remove a job and its result, stopping it first if need be."""
    DeleteJob(id=id).run(context)


@router.get(
    "/{id}/result",
    response_model=PowerPlayResult | Document,
    responses={200: {"content": _DOWNLOADS}},
)
@reads
def get_job_result(id: str, context: Context, format: _Format = Format.JSON) -> StreamingResponse:
    """A job's result, streamed, in its kind's shape. It is a conflict to ask before it is done."""
    result = JobResult.open(context, find_job(context, id))
    download = f'attachment; filename="{result.job.kind}-{result.job.id}{format.suffix}"'
    headers = {} if format is Format.JSON else {"Content-Disposition": download}
    pieces = context.scheduler.download(result.written(format))
    return StreamingResponse(pieces, media_type=format.media_type, headers=headers)
