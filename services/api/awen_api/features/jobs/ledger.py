"""The life of a job's parts in SQL.

Each step is a conditional update, so that it is safe to take twice, or from two processes at once.
"""

import time
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Connection, delete, insert, select, tuple_, update

from awen_api.base.metrics import JOB_TIMES
from awen_api.features.jobs import limits
from awen_api.features.jobs.job import JobStatus
from awen_api.storage.job_tables import jobs, parts
from awen_core.jobs.spec import Part
from awen_queue.messages import PartStatus, QueuedPart, Report

# A job has this many parts in Redis at most, so long jobs take turns and Redis stays small.
WINDOW = 16
CHECK_AGAIN_SECONDS = 2
MAX_STARTS = 8

_UNSENT = 0.0
_DUE = (
    select(
        *parts.c["job", "number", "start", "stop", "seconds", "due_at", "starts"],
        *jobs.c["spec", "rules_version"],
        jobs.c.seconds.label("job_seconds"),
    )
    .join_from(parts, jobs)
    .order_by(parts.c.due_at)
    .limit(500)
)


@dataclass(frozen=True)
class Due:
    """A part that should be in Redis or with a worker by now."""

    task: QueuedPart
    job_seconds: float
    sent_before: bool
    starts: int


def add_parts(connection: Connection, job: str, split: Sequence[Part]) -> None:
    connection.execute(
        insert(parts),
        [
            asdict(part)
            | {"job": job, "number": n, "starts": 0, "due_at": _UNSENT if n < WINDOW else None}
            for n, part in enumerate(split)
        ],
    )


def due(connection: Connection, now: float) -> list[Due]:
    """The next batch of parts to see to, new ones first."""
    return [
        Due(
            QueuedPart(
                job=row.job,
                number=row.number,
                part=Part(row.start, row.stop, row.seconds),
                spec=row.spec,
                rules_version=row.rules_version,
            ),
            row.job_seconds,
            row.due_at != _UNSENT,
            row.starts,
        )
        for row in connection.execute(_DUE.where(parts.c.due_at <= now))
    ]


def claim(connection: Connection, batch: Sequence[Due], now: float) -> list[Due]:
    """Put off the next look at these parts. Gives those that no other process claimed first."""
    by_key = {(due.task.job, due.task.number): due for due in batch}
    claimed = connection.execute(
        update(parts)
        .where(tuple_(parts.c.job, parts.c.number).in_(by_key), parts.c.due_at <= now)
        .values(due_at=time.time() + CHECK_AGAIN_SECONDS)
        .returning(parts.c.job, parts.c.number)
    )
    ours = {(row.job, row.number) for row in claimed}
    return [due for key, due in by_key.items() if key in ours]


def record(connection: Connection, report: Report) -> None:
    """Take in a worker's report, unless its part has ended or its job has gone."""
    match report.news:
        case PartStatus.STARTED:
            _start(connection, report)
        case PartStatus.DONE:
            _finish(connection, report)
        case PartStatus.FAILED:
            if connection.execute(update(parts).where(_open(report)).values(due_at=None)).rowcount:
                end(connection, report.job, JobStatus.FAILED, report.text)


def end(connection: Connection, job: str, status: JobStatus, error: str | None = None) -> None:
    """Close a job that is still under way. Only one that is done keeps its parts."""
    now = time.time()
    closing = (
        update(jobs)
        .where(jobs.c.id == job, jobs.c.ended_at.is_(None))
        .values(status=status, error=error, ended_at=now, lapses_at=limits.expiry(now))
    )
    closed = connection.execute(closing.returning(jobs.c.kind, jobs.c.ordinal)).first()
    if closed:
        JOB_TIMES.labels(closed.kind, status).observe(now - closed.ordinal / 1e6)
    if closed and status is not JobStatus.DONE:
        connection.execute(delete(parts).where(parts.c.job == job))
        emptied = update(jobs).where(jobs.c.id == job).values(spec="", size=limits.BYTES_A_JOB)
        connection.execute(emptied)


def unwanted(connection: Connection, ids: Collection[str]) -> set[str]:
    """Those of these jobs that have ended or gone."""
    under_way = select(jobs.c.id).where(jobs.c.id.in_(ids), jobs.c.ended_at.is_(None))
    return set(ids) - set(connection.scalars(under_way))


def _open(report: Report) -> ColumnElement[bool]:
    return _part(report.job, report.number) & parts.c.due_at.is_not(None)


def _part(job: str, number: int) -> ColumnElement[bool]:
    return (parts.c.job == job) & (parts.c.number == number)


def _start(connection: Connection, report: Report) -> None:
    connection.execute(update(parts).where(_open(report)).values(starts=parts.c.starts + 1))
    queued = jobs.c.id == report.job, jobs.c.status == JobStatus.QUEUED
    connection.execute(update(jobs).where(*queued).values(status=JobStatus.RUNNING))


def _finish(connection: Connection, report: Report) -> None:
    stored = update(parts).where(_open(report)).values(output=report.packed, due_at=None)
    if not connection.execute(stored).rowcount:
        return
    counted = (
        update(jobs)
        .where(jobs.c.id == report.job)
        .values(parts_done=jobs.c.parts_done + 1, size=jobs.c.size + len(report.packed))
        .returning(jobs.c.submitter, jobs.c.parts - jobs.c.parts_done)
    )
    submitter, left = connection.execute(counted).one()
    if not limits.has_room(connection, submitter):
        end(connection, report.job, JobStatus.FAILED, limits.NO_ROOM)
    elif left == 0:
        end(connection, report.job, JobStatus.DONE)
    else:
        successor = _part(report.job, report.number + WINDOW)
        connection.execute(update(parts).where(successor).values(due_at=_UNSENT))
