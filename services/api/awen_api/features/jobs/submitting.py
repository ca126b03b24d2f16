"""Accepting a job. This needs only the database, so it works while Redis is down."""

from functools import cache, partial
from hashlib import sha256

from awen_api.base import job_limits
from awen_api.base.callers import Caller
from awen_api.context import RequestContext, new_id
from awen_api.storage import Connection, job_parts, jobs
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.idempotency import run_once
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.jobs.spec import RULES_VERSION, JobSpec
from awen_core.refusals import RateLimited


def submit(context: RequestContext, request: JobSpec, key: str | None = None) -> JobView:
    """Any valid token may submit: a job changes nothing in a campaign."""
    caller = context.caller
    spec = request.snapshot(lambda: context.table)
    submission = _Submission(caller, spec, private=spec != request)
    submission.prepare(context.connection)
    with context.writing() as connection:
        if caller.campaign:
            StoredCampaign.open(connection, caller.campaign, lock=True)
        accept = partial(submission.accept, connection)
        job = run_once(connection, caller, key, request, JobView, accept)
    context.service.jobs_waiting.set()
    return job


class _Submission:
    """A spec on its way to becoming a job. A `private` one holds data from a campaign."""

    def __init__(self, caller: Caller, spec: JobSpec, *, private: bool) -> None:
        self._caller, self._kind, self._json = caller, spec.kind, spec.model_dump_json()
        self._split = cache(spec.parts)
        # A private spec matches only its own token's, so a quick answer gives nothing away.
        owner = caller.id if private else ""
        self._fingerprint = sha256(f"{RULES_VERSION} {owner} {self._json}".encode()).hexdigest()

    def prepare(self, connection: Connection) -> None:
        """Split the job ahead of the transaction, where that would hold up other writers."""
        if not jobs.find_done(connection, self._fingerprint, self._caller.id):
            self._split()

    def accept(self, connection: Connection) -> JobView:
        """Queue the job, unless a finished one already has its result."""
        done = jobs.find_done(connection, self._fingerprint, self._caller.id)
        if done is None:
            id = self._queue(connection)
        elif done.submitter == self._caller.id:
            id = done.id
            jobs.extend_expiry(connection, id)
        else:  # A copy has its own id, times and rows, so neither owner can touch the other's.
            count = done.parts
            id = self._add(connection, done.size, parts=count, parts_done=count, seconds=0)
            job_parts.copy(connection, done.id, id)
            jobs.end(connection, id, JobStatus.DONE)
        return jobs.get(connection, self._caller, id)

    def _queue(self, connection: Connection) -> str:
        if jobs.count_unfinished(connection, self._caller.id) >= job_limits.MAX_UNFINISHED:
            raise RateLimited(job_limits.TOO_MANY)
        parts, size = self._split(), job_limits.BYTES_A_JOB + len(self._json)
        seconds = sum(part.seconds for part in parts)
        id = self._add(connection, size, parts=len(parts), parts_done=0, seconds=seconds)
        job_parts.add(connection, id, parts)
        return id

    def _add(self, connection: Connection, size: int, **work: float) -> str:
        if not jobs.has_room(connection, self._caller.id, size):
            raise RateLimited(job_limits.NO_ROOM)
        id = new_id()
        spec = {"kind": self._kind, "spec": self._json, "rules_version": RULES_VERSION}
        row = {"id": id, "size": size, "fingerprint": self._fingerprint, **spec, **work}
        jobs.add(connection, self._caller, row)
        return id
