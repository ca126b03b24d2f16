"""Accepting a job. This needs only the database, so it works while Redis is down."""

from awen_api.jobs import ledger
from awen_api.jobs.job import JobStatus, JobView
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.replies import once
from awen_api.visit import Visit, new_id
from awen_core.jobs.spec import RULES_VERSION, JobSpec


def submit(visit: Visit, request: JobSpec, key: str | None = None) -> JobView:
    """Any valid token may submit: a job changes nothing in a campaign."""
    caller = visit.caller
    spec = request.snapshot(lambda: visit.table)
    parts = spec.parts()
    with visit.writing() as connection:
        if caller.campaign:
            StoredCampaign.open(connection, caller.campaign, lock=True)

        def accept() -> JobView:
            job = JobView(
                id=new_id(),
                kind=spec.kind,
                status=JobStatus.QUEUED,
                progress=0,
                error=None,
                rules_version=RULES_VERSION,
            )
            ledger.add(connection, job, caller, spec, parts)
            return job

        job = once(connection, caller, key, request, JobView, accept)
    visit.service.jobs_waiting.set()
    return job
