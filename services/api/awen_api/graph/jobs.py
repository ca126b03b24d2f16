"""Submitting a job, reading it, and paging through its rows."""

from typing import Annotated

import strawberry

from awen_api.graph.types import Info, described, field_of, read
from awen_api.jobs.job import JobView, find_job
from awen_api.jobs.results import OddsRowPage, odds_rows
from awen_api.jobs.submitting import submit
from awen_api.visit import Visit
from awen_core.jobs.odds_table import OddsRanges, OddsTable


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

    def run(self, visit: Visit, key: str | None = None) -> JobView:
        return submit(visit, OddsTable.of(self, kind="odds_table"), key)


@strawberry.type
class JobReads:
    @read
    def job(self, info: Info, id: Annotated[strawberry.ID, described("Its id.")]) -> JobView | None:
        """A job, for its submitter and the Guide of their campaign."""
        return find_job(info.context, id)
