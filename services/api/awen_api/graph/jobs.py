"""Reading and listing jobs, with the spec and the result of each."""

from functools import reduce
from operator import or_
from typing import Annotated, Any

import strawberry

from awen_api.features.jobs.listing import JobPage, find_job, latest_jobs
from awen_api.features.jobs.results import TABLES, job_request, job_result, job_rows, row_page_type
from awen_api.graph.loading import in_reply
from awen_api.graph.types import Before, ById, Fields, Info, PageSize, described
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.games import JOBS
from awen_core.values import Document

OddsRowPage: Any = row_page_type("odds_table")
_OUTPUTS = (row_page_type(kind) if kind in TABLES else spec.yields for kind, spec in JOBS.items())
Output: Any = Annotated[
    reduce(or_, _OUTPUTS),
    strawberry.union("JobOutput", description="What a job of each kind works out."),
]
Rows = Annotated[int, described("For a table: how many rows, up to 200.")]
Offset = Annotated[int, described("For a table: how many rows to pass over first.")]
Status = Annotated[JobStatus | None, described("Only those of this status.")]


def job(info: Info, id: ById) -> JobView | None:
    """A job, for its submitter and the Guide of their campaign."""
    return find_job(info.context, id)


def jobs(
    info: Info, last: PageSize = 50, before: Before = None, status: Status = None
) -> JobPage | None:
    """The token's latest jobs. A Guide gets the whole campaign's."""
    return latest_jobs(info.context, last, before, status)


def spec(root: JobView, info: Info) -> Document:
    """What it was asked to do, with its defaults filled in, in the format of `POST /v1/jobs`."""
    return Document({"kind": root.kind} | job_request(info.context, root).model_dump(mode="json"))


def result(root: JobView, info: Info, first: Rows = 100, offset: Offset = 0) -> Output | None:
    """Its result, once it is done. A table comes a page of rows at a time."""
    context = info.context
    return job_rows(context, root, first, offset) or in_reply(info, job_result(context, root))


def rows(root: JobView, info: Info, first: Rows = 100, offset: Offset = 0) -> OddsRowPage | None:
    """An odds table's rows, once the job is done."""
    return job_rows(info.context, root, first, offset) if root.kind == "odds_table" else None


FIELDS: Fields = {
    "Query": (job, jobs),
    JobView: (spec, result, rows),
}
