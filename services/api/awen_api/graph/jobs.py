"""Submitting a table, reading and listing jobs, and paging through a table's rows."""

from typing import Annotated

import strawberry

from awen_api.context import RequestContext
from awen_api.features.jobs.job import JobPage, JobStatus, JobView, find_job, latest_jobs
from awen_api.features.jobs.results import OddsRowPage, odds_rows
from awen_api.features.jobs.submitting import submit
from awen_api.graph.types import Info, described, field_of, output, read
from awen_core.jobs.odds_table import OddsRanges, OddsTable

output(JobPage)


@field_of(JobView)
def rows(
    root: JobView,
    info: Info,
    first: Annotated[int, described("How many, up to 200.")] = 100,
    offset: Annotated[int, described("How many rows to pass over first.")] = 0,
) -> OddsRowPage | None:
    """An odds table's rows, once the job is done."""
    return odds_rows(info.context, root, first, offset)


class SubmitOddsTable(OddsRanges):
    """Have the workers draw up exact odds, with a row for every pairing of the listed values."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        return submit(context, OddsTable.of(self, kind="odds_table"), key)


@strawberry.type
class JobReads:
    @read
    def job(self, info: Info, id: Annotated[strawberry.ID, described("Its id.")]) -> JobView | None:
        """A job, for its submitter and the Guide of their campaign."""
        return find_job(info.context, id)

    @read
    def jobs(
        self,
        info: Info,
        last: Annotated[int, described("How many, up to 200.")] = 50,
        before: Annotated[str | None, described("The cursor of a later page.")] = None,
        status: Annotated[JobStatus | None, described("Only those that stand so.")] = None,
    ) -> JobPage | None:
        """The token's latest jobs. A Guide gets the whole campaign's."""
        return latest_jobs(info.context, last, before, status)
