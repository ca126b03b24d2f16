"""Cancelling, deleting and expiring jobs."""

from awen_api.base.callers import Caller
from awen_api.base.job_limits import HOURS_TO_FINISH
from awen_api.context import RequestContext
from awen_api.storage import Connection, jobs
from awen_api.storage.database import Database
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.campaign.entities import Removed
from awen_core.refusals import Conflict
from awen_core.values import Id, Value

_EXPIRED_AT_ONCE = 100
_TOO_LATE = {
    JobStatus.QUEUED: "No worker took it up. Check that one is running, and submit it again.",
    JobStatus.RUNNING: "Submit it again as smaller jobs, or add workers.",
}


class CancelJob(Value):
    """Stop a job that has not finished. Workers drop it, and it stays cancelled."""

    id: Id
    """The job's id."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        def cancel(connection: Connection) -> JobView:
            _require_may_end(connection, context.caller, self.id)
            jobs.end(connection, self.id, JobStatus.CANCELLED)
            job = jobs.get(connection, context.caller, self.id)
            if job.status is not JobStatus.CANCELLED:
                raise Conflict(f"It is too late to cancel: this job's status is {job.status}.")
            return job

        return context.write_idempotently(self, key, JobView, cancel)


class DeleteJob(Value):
    """Remove a job and its result, which frees their room. Workers drop it if they have it."""

    id: Id
    """The job's id."""

    def run(self, context: RequestContext, key: str | None = None) -> Removed:
        def remove(connection: Connection) -> Removed:
            _require_may_end(connection, context.caller, self.id)
            jobs.remove(connection, self.id)
            return Removed(id=self.id)

        return context.write_idempotently(self, key, Removed, remove)


def expire_jobs(database: Database, now: float) -> None:
    """Fail jobs that are past their time limit, and remove those that have expired."""
    with database.reading() as connection:
        overdue = jobs.overdue(connection, now, _EXPIRED_AT_ONCE)
    for id, status in overdue:
        with database.writing() as connection:
            if advice := _TOO_LATE.get(status):
                reason = f"This job ran past its time limit of {HOURS_TO_FINISH} hours. {advice}"
                jobs.end(connection, id, JobStatus.FAILED, reason)
            else:
                jobs.remove(connection, id, expired_by=now)


def _require_may_end(connection: Connection, caller: Caller, id: str) -> None:
    """A read-only token may end the jobs that it submitted, and no others."""
    jobs.get(connection, caller, id)
    if not jobs.is_submitted_by(connection, id, caller.id):
        caller.require_writer()
