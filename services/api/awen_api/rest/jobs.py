"""Routes for jobs: submit one, follow it, fetch its result, and end it."""

from typing import Annotated

from pydantic import BeforeValidator, Field, PlainValidator
from starlette.responses import StreamingResponse

from awen_api.context import RequestContext
from awen_api.features.jobs.ending import CancelJob, DeleteJob
from awen_api.features.jobs.listing import JobPage, find_job, latest_jobs
from awen_api.features.jobs.results import JobResult, RowPage, job_rows, job_spec
from awen_api.features.jobs.specs import parse_spec
from awen_api.features.jobs.submitting import submit
from awen_api.features.paging import MAX_PAGE
from awen_api.rest import shapes
from awen_api.rest.operations import LooseQuery, Operations, Work
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.blank_names import refuse_blank_names
from awen_core.games import AnySpec
from awen_core.jobs.formats import Format
from awen_core.jobs.spec import JobSpec
from awen_core.refusals import InvalidInput
from awen_core.values import Document, Value

operations = Operations("Jobs")

_Spec = Annotated[JobSpec, PlainValidator(parse_spec, json_schema_input_type=AnySpec)]

_DOWNLOADS = sorted({format.media_type for format in Format if format is not Format.JSON})


class _Latest(LooseQuery):
    last: int = Field(50, ge=1, le=MAX_PAGE)
    """How many."""
    before: str | None = None
    """The cursor of a later page."""
    status: JobStatus | None = None
    """Only those of this status."""


class _Download(LooseQuery):
    format: Annotated[Format, BeforeValidator(str.lower)] = Format.JSON
    """The format to write it in."""


class _Rows(Value):
    first: int = Field(100, ge=1, le=MAX_PAGE)
    """How many."""
    offset: int = Field(0, ge=0, lt=2**31)
    """How many rows to pass over first."""


@operations.post("/jobs", status=202)
def submit_job(context: RequestContext, body: _Spec, idempotency_key: str | None) -> JobView:
    """Hand work to the workers. Once accepted, it survives the loss of any process."""
    refuse_blank_names(body)
    return submit(context, body, idempotency_key)


@operations.get("/jobs")
def list_jobs(context: RequestContext, query: _Latest) -> JobPage:
    """The token's latest jobs. A Guide gets the whole campaign's."""
    return latest_jobs(context, query.last, query.before, query.status)


@operations.get("/jobs/{id}")
def get_job(context: RequestContext, id: str) -> JobView:
    """Where a job stands. For the token that submitted it, and the Guide of its campaign."""
    return find_job(context, id)


@operations.post("/jobs/{id}/cancel")
def cancel_job(context: RequestContext, id: str) -> JobView:
    """Stop a job. It is a conflict if the job is already done or has failed."""
    return CancelJob(id=find_job(context, id).id).run(context)


@operations.route("DELETE", "/jobs/{id}", Work.WRITE, status=204)
def delete_job(context: RequestContext, id: str) -> None:
    """Remove a job and its result, stopping it first if need be."""
    DeleteJob(id=find_job(context, id).id).run(context)


@operations.get("/jobs/{id}/spec", reply=lambda: AnySpec)
def get_job_spec(context: RequestContext, id: str) -> Document:
    """What a job was asked, with its defaults and seed filled in. It can be submitted again."""
    return job_spec(context, find_job(context, id))


@operations.get("/jobs/{id}/result", reply=shapes.job_result, other_media_types=_DOWNLOADS)
def get_job_result(context: RequestContext, id: str, query: _Download) -> StreamingResponse:
    """A job's result, streamed, in its kind's shape. It is a conflict to ask before it is done."""
    result, format = JobResult.open(context, find_job(context, id)), query.format
    download = f'attachment; filename="{result.job.kind}-{result.job.id}{format.suffix}"'
    headers = {} if format is Format.JSON else {"Content-Disposition": download}
    pieces = context.scheduler.download(result.written(format))
    return StreamingResponse(pieces, media_type=format.media_type, headers=headers)


@operations.get("/jobs/{id}/rows", reply=shapes.row_page)
def get_job_rows(context: RequestContext, id: str, query: _Rows) -> RowPage:
    """A page of a table's rows. It is a conflict to ask before the job is done."""
    job = JobResult.open(context, find_job(context, id)).job
    if page := job_rows(context, job, query.first, query.offset):
        return page
    raise InvalidInput(f"A {job.kind} job has no rows. Read its result.")
