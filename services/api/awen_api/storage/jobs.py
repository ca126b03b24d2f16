"""Jobs in SQL. Their parts are in `job_parts.py`."""

import time
from datetime import UTC, datetime
from enum import auto
from typing import Any

from pydantic import AwareDatetime
from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, update

from awen_api.base import job_limits
from awen_api.base.callers import Caller
from awen_api.base.metrics import JOB_TIMES
from awen_api.storage.tables import jobs, parts
from awen_core.refusals import NotFound
from awen_core.values import Id, Value, Word

_JOBS = select(*(column for column in jobs.c if column is not jobs.c.spec))


class JobStatus(Word):
    """Where a job stands. It never goes back to an earlier status."""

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


def get(connection: Connection, caller: Caller, id: str) -> JobView:
    """One of the caller's jobs. Anyone else's is refused as if it did not exist."""
    ours = _JOBS.where(jobs.c.id == id, _belongs_to(caller))
    if id.isprintable() and (row := connection.execute(ours).first()):
        return _view(row)
    raise NotFound(f'This token has no job with the id "{id}".')


def latest(
    connection: Connection, caller: Caller, status: JobStatus | None, before: int, most: int
) -> list[tuple[int, JobView]]:
    """Up to `most` of the caller's jobs with their ordinals, newest first."""
    ours = _JOBS.where(_belongs_to(caller)).order_by(jobs.c.ordinal.desc())
    wanted = ours.where(jobs.c.status == status) if status else ours
    rows = connection.execute(wanted.where(jobs.c.ordinal < before).limit(most))
    return [(row.ordinal, _view(row)) for row in rows]


def is_submitted_by(connection: Connection, id: str, token: str) -> bool:
    return bool(connection.scalar(select(jobs.c.submitter).where(jobs.c.id == id)) == token)


def spec_and_part_count(connection: Connection, id: str) -> Row[str, int]:
    return connection.execute(select(jobs.c.spec, jobs.c.parts).where(jobs.c.id == id)).one()


def find_done(connection: Connection, fingerprint: str, submitter: str) -> Row[Any] | None:
    """A finished job with this fingerprint: the submitter's own, if there is one."""
    matches = (
        select(*jobs.c["id", "submitter", "size", "parts"])
        .where(jobs.c.fingerprint == fingerprint, jobs.c.status == JobStatus.DONE)
        .order_by(jobs.c.submitter != submitter)
    )
    return connection.execute(matches.limit(1)).first()


def overdue(connection: Connection, now: float, most: int) -> list[Row[str, JobStatus]]:
    """The id and status of jobs that are past their time limit or their expiry."""
    found = select(jobs.c.id, jobs.c.status).where(jobs.c.lapses_at <= now).limit(most)
    return list(connection.execute(found))


def ended_among(connection: Connection, ids: set[str]) -> set[str]:
    """Those of these jobs that have ended or been deleted."""
    under_way = select(jobs.c.id).where(jobs.c.id.in_(ids), jobs.c.ended_at.is_(None))
    return ids - set(connection.scalars(under_way))


def backlog(connection: Connection) -> Row[int, int]:
    """How many jobs are unfinished, and how many parts they have left."""
    counts = select(func.count(), func.sum(jobs.c.parts - jobs.c.parts_done))
    return connection.execute(counts.where(jobs.c.status.in_(["queued", "running"]))).one()


def count_unfinished(connection: Connection, submitter: str) -> int:
    theirs = select(func.count()).where(jobs.c.submitter == submitter, jobs.c.ended_at.is_(None))
    return connection.execute(theirs).scalar_one()


def has_room(connection: Connection, submitter: str, more: int = 0) -> bool:
    """Whether a token's jobs would be within their limit with `more` bytes."""
    stored = connection.scalar(select(func.sum(jobs.c.size)).where(jobs.c.submitter == submitter))
    return (stored or 0) + more <= job_limits.MAX_MEGABYTES * 1_000_000


def add(connection: Connection, caller: Caller, columns: dict[str, object]) -> None:
    now, newest = time.time(), connection.scalar(select(func.max(jobs.c.ordinal))) or 0
    owner = {"campaign": caller.campaign, "submitter": caller.id, "status": JobStatus.QUEUED}
    deadline = now + job_limits.HOURS_TO_FINISH * 3_600
    times = {"ordinal": max(round(now * 1e6), newest + 1), "lapses_at": deadline}
    connection.execute(insert(jobs), columns | owner | times)


def extend_expiry(connection: Connection, id: str) -> None:
    connection.execute(update(jobs).where(jobs.c.id == id).values(lapses_at=_expiry(time.time())))


def end(connection: Connection, job: str, status: JobStatus, error: str | None = None) -> None:
    """Close a job that is still under way. Only one that is done keeps its parts."""
    now = time.time()
    closing = (
        update(jobs)
        .where(jobs.c.id == job, jobs.c.ended_at.is_(None))
        .values(status=status, error=error, ended_at=now, lapses_at=_expiry(now))
    )
    closed = connection.execute(closing.returning(jobs.c.kind, jobs.c.ordinal)).first()
    if closed:
        JOB_TIMES.labels(closed.kind, status).observe(now - closed.ordinal / 1e6)
    if closed and status is not JobStatus.DONE:
        connection.execute(delete(parts).where(parts.c.job == job))
        emptied = update(jobs).where(jobs.c.id == job).values(spec="", size=job_limits.BYTES_A_JOB)
        connection.execute(emptied)


def remove(connection: Connection, id: str, *, expired_by: float | None = None) -> None:
    """With `expired_by`, a job whose expiry has been extended past that time is kept."""
    job = delete(jobs).where(jobs.c.id == id)
    connection.execute(job.where(jobs.c.lapses_at <= expired_by) if expired_by else job)


def _expiry(ended: float) -> float:
    return ended + job_limits.DAYS_KEPT * 86_400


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
