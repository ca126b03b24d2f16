"""Reading and listing jobs, and paging through an odds table."""

from typing import Annotated, Any

from awen_api.features.jobs.listing import JobPage, find_job, latest_jobs
from awen_api.features.jobs.results import job_rows, row_page_type
from awen_api.graph.types import Before, ById, Fields, Info, PageSize, described
from awen_api.storage.jobs import JobStatus, JobView

OddsRowPage: Any = row_page_type("odds_table")
Offset = Annotated[int, described("How many rows to pass over first.")]
Status = Annotated[JobStatus | None, described("Only those of this status.")]


def job(info: Info, id: ById) -> JobView | None:
    """A job, for its submitter and the Guide of their campaign."""
    return find_job(info.context, id)


def jobs(
    info: Info, last: PageSize = 50, before: Before = None, status: Status = None
) -> JobPage | None:
    """The token's latest jobs. A Guide gets the whole campaign's."""
    return latest_jobs(info.context, last, before, status)


def rows(
    root: JobView, info: Info, first: PageSize = 100, offset: Offset = 0
) -> OddsRowPage | None:
    """An odds table's rows, once the job is done."""
    return job_rows(info.context, root, first, offset) if root.kind == "odds_table" else None


FIELDS: Fields = {
    "Query": (job, jobs),
    JobView: (rows,),
}
