"""Cancelling and deleting jobs, and what time does to the rest."""

from sqlalchemy import Connection, delete, select

from awen_api.base.callers import Caller
from awen_api.context import RequestContext
from awen_api.features.jobs import ledger
from awen_api.features.jobs.job import JobStatus, JobView, job_for
from awen_api.features.jobs.limits import HOURS_TO_FINISH
from awen_api.storage.database import Database
from awen_api.storage.idempotency import idempotent
from awen_api.storage.job_tables import jobs
from awen_core.campaign.entities import Removed
from awen_core.refusals import Conflict
from awen_core.values import Id, Value

_SWEPT_AT_ONCE = 100
_TOO_LATE = {
    JobStatus.QUEUED: "No worker took it up. Check that one is running, and submit it again.",
    JobStatus.RUNNING: "Submit it again as smaller jobs, or add workers.",
}


class CancelJob(Value):
    """Stop a job that has not finished. Workers drop it, and it stays cancelled."""

    id: Id
    """The job's id."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        caller = context.caller
        with context.writing() as connection:

            def cancel() -> JobView:
                _check_owner(connection, caller, self.id)
                ledger.end(connection, self.id, JobStatus.CANCELLED)
                job = job_for(connection, caller, self.id)
                if job.status is not JobStatus.CANCELLED:
                    raise Conflict(f"It is too late to cancel: this job's status is {job.status}.")
                return job

            return idempotent(connection, caller, key, self, JobView, cancel)


class DeleteJob(Value):
    """Remove a job and its result, which frees their room. Workers drop it if they have it."""

    id: Id
    """The job's id."""

    def run(self, context: RequestContext, key: str | None = None) -> Removed:
        caller = context.caller
        with context.writing() as connection:

            def remove() -> Removed:
                _check_owner(connection, caller, self.id)
                connection.execute(delete(jobs).where(jobs.c.id == self.id))
                return Removed(id=self.id)

            return idempotent(connection, caller, key, self, Removed, remove)


def sweep(database: Database, now: float) -> None:
    """Fail jobs that are past their time limit, and remove those that have expired."""
    lapsed = jobs.c.lapses_at <= now
    with database.reading() as connection:
        found = select(jobs.c.id, jobs.c.status).where(lapsed).limit(_SWEPT_AT_ONCE)
        rows = connection.execute(found).all()
    for id, status in rows:
        with database.writing() as connection:
            if advice := _TOO_LATE.get(status):
                reason = f"This job ran past its time limit of {HOURS_TO_FINISH} hours. {advice}"
                ledger.end(connection, id, JobStatus.FAILED, reason)
            else:
                connection.execute(delete(jobs).where(jobs.c.id == id, lapsed))


def _check_owner(connection: Connection, caller: Caller, id: str) -> None:
    """A read-only token may end the jobs that it submitted, and no others."""
    job_for(connection, caller, id)
    if connection.scalar(select(jobs.c.submitter).where(jobs.c.id == id)) != caller.id:
        caller.require_writer()
