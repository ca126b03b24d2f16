"""Reading, listing and ending jobs, and submitting and paging through an odds table."""

from typing import Annotated

from awen_api.features.jobs.ending import CancelJob, DeleteJob
from awen_api.features.jobs.listing import JobPage, find_job, latest_jobs
from awen_api.features.jobs.results import OddsRowPage, odds_rows
from awen_api.graph.mutations import job_mutation, service_mutation
from awen_api.graph.types import Before, ById, Fields, Info, PageSize, described
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.jobs.odds_table import OddsRanges

Offset = Annotated[int, described("How many rows to pass over first.")]
Status = Annotated[JobStatus | None, described("Only those of this status.")]


class SubmitOddsTable(OddsRanges):
    """Have the workers draw up exact odds, with a row for every pairing of the listed values."""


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
    return odds_rows(info.context, root, first, offset)


FIELDS: Fields = {
    "Query": (job, jobs),
    "Mutation": (
        job_mutation(SubmitOddsTable, "odds_table"),
        service_mutation(CancelJob),
        service_mutation(DeleteJob),
    ),
    JobView: (rows,),
}
