"""A job as its owners see it."""

from enum import StrEnum, auto

from sqlalchemy import select

from awen_api.jobs.tables import jobs
from awen_api.visit import Visit
from awen_core.refusals import NotFound
from awen_core.values import Id, Value

_PROGRESS = (jobs.c.parts_done / jobs.c.parts).label("progress")
_JOBS = select(*jobs.c["id", "kind", "status", "error", "rules_version"], _PROGRESS)


class JobStatus(StrEnum):
    """Where a job stands. It only ever moves on."""

    QUEUED = auto()
    RUNNING = auto()
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()


class JobView(Value):
    """Work that has been handed to the workers."""

    id: Id
    """Its id."""
    kind: str
    """The kind of job, such as odds_table."""
    status: JobStatus
    """Where it stands."""
    progress: float
    """The share of its parts that are done, from 0 to 1."""
    error: str | None
    """Why it failed, if it did."""
    rules_version: str
    """The version of the rules that its result follows."""


def find_job(visit: Visit, id: str) -> JobView:
    """A job belongs to the token that submitted it and to the Guide of that token's campaign."""
    caller = visit.caller
    theirs = (
        jobs.c.campaign == caller.campaign if caller.is_guide else jobs.c.submitter == caller.id
    )
    if row := visit.connection.execute(_JOBS.where(jobs.c.id == id, theirs)).first():
        return JobView.model_validate(row, from_attributes=True)
    raise NotFound(f'This token has no job with the id "{id}".')
