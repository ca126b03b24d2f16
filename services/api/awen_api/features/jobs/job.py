"""A job as its owners see it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from enum import auto
from typing import Any

from pydantic import AwareDatetime
from sqlalchemy import ColumnElement, Connection, Row, select

from awen_api.base.callers import Caller
from awen_api.context import RequestContext
from awen_api.features.paging import newest_first
from awen_api.storage.job_tables import jobs
from awen_core.refusals import NotFound
from awen_core.values import Id, Value, Word

_JOBS = select(*(column for column in jobs.c if column is not jobs.c.spec))


class JobStatus(Word):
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
    created_at: AwareDatetime
    """When it was accepted."""
    expires_at: AwareDatetime | None
    """When it will be removed, with its result. None until it has ended."""


class JobPage(Value):
    """A run of jobs."""

    nodes: tuple[JobView, ...]
    """The jobs, oldest first."""
    cursor: str | None
    """Pass this as `before` for the page before. None where there are no earlier jobs."""


def find_job(context: RequestContext, id: str) -> JobView:
    """One of the caller's jobs, as the visit's snapshot has it."""
    return job_for(context.connection, context.caller, id)


def job_for(connection: Connection, caller: Caller, id: str) -> JobView:
    ours = _JOBS.where(jobs.c.id == id, _belongs_to(caller))
    if id.isprintable() and (row := connection.execute(ours).first()):
        return _view(row)
    raise NotFound(f'This token has no job with the id "{id}".')


def latest_jobs(
    context: RequestContext, last: int, before: str | None, status: JobStatus | None
) -> JobPage:
    ours = _JOBS.where(_belongs_to(context.caller)).order_by(jobs.c.ordinal.desc())
    wanted = ours.where(jobs.c.status == status) if status else ours

    def seen(start: int, batch: int) -> Iterator[tuple[int, JobView]]:
        rows = context.connection.execute(wanted.where(jobs.c.ordinal < start).limit(batch))
        return ((row.ordinal, _view(row)) for row in rows.all())

    nodes, cursor = newest_first(seen, last, before)
    return JobPage(nodes=nodes, cursor=cursor)


def _belongs_to(caller: Caller) -> ColumnElement[bool]:
    """A job belongs to the token that submitted it and to the Guide of that token's campaign."""
    return jobs.c.campaign == caller.campaign if caller.is_guide else jobs.c.submitter == caller.id


def _view(row: Row[Any]) -> JobView:
    return JobView(
        id=row.id,
        kind=row.kind,
        status=row.status,
        progress=row.parts_done / row.parts,
        error=row.error,
        rules_version=row.rules_version,
        created_at=datetime.fromtimestamp(row.ordinal / 1e6, UTC),
        expires_at=datetime.fromtimestamp(row.lapses_at, UTC) if row.ended_at else None,
    )
