"""Finding and listing a token's jobs."""

from functools import partial

from awen_api.context import RequestContext
from awen_api.features.paging import CursorPage, page_before
from awen_api.storage import jobs
from awen_api.storage.jobs import JobStatus, JobView


class JobPage(CursorPage[JobView]):
    """A page of jobs."""


def find_job(context: RequestContext, id: str) -> JobView:
    return jobs.get(context.connection, context.caller, id)


def latest_jobs(
    context: RequestContext, last: int, before: str | None, status: JobStatus | None
) -> JobPage:
    caller = context.caller
    read = partial(jobs.latest, context.connection, caller, status)
    nodes, cursor = page_before(read, last, before)
    return JobPage(nodes=nodes, cursor=cursor)
