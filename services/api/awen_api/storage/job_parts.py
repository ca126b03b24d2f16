"""A job's parts in SQL: which are due to be sent, and what the workers have reported.

Each step is a conditional update, so that it is safe to take twice, or from two processes at once.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, insert, literal, select, tuple_, update

from awen_api.base.job_limits import NO_ROOM
from awen_api.storage.jobs import JobStatus, end, has_room
from awen_api.storage.tables import jobs, parts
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
class DuePart:
    """A part that should be in Redis or with a worker by now."""

    task: QueuedPart
    job_seconds: float
    sent_before: bool
    starts: int


def add(connection: Connection, job: str, split: Sequence[Part]) -> None:
    rows = [
        asdict(part)
        | {"job": job, "number": n, "starts": 0, "due_at": _UNSENT if n < WINDOW else None}
        for n, part in enumerate(split)
    ]
    connection.execute(insert(parts), rows)


def copy(connection: Connection, source: str, job: str) -> None:
    """Give a job the parts of another, with their outputs."""
    columns = [literal(job) if column is parts.c.job else column for column in parts.c]
    theirs = select(*columns).where(parts.c.job == source)
    connection.execute(insert(parts).from_select(parts.c.keys(), theirs))


def due(connection: Connection, now: float) -> list[DuePart]:
    """The next batch of parts to send or to check on, new ones first."""
    batch = []
    for row in connection.execute(_DUE.where(parts.c.due_at <= now)):
        job, number, start, stop, seconds, due_at, starts, spec, version, job_seconds = row
        part = Part(start, stop, seconds)
        task = QueuedPart(job=job, number=number, part=part, spec=spec, rules_version=version)
        batch.append(DuePart(task, job_seconds, due_at != _UNSENT, starts))
    return batch


def claim(connection: Connection, batch: Sequence[DuePart], now: float) -> list[DuePart]:
    """Postpone the next check on these parts. Gives those that no other process claimed first."""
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
    """Store a worker's report, unless its part has ended or its job has gone."""
    match report.news:
        case PartStatus.STARTED:
            _start(connection, report)
        case PartStatus.DONE:
            _finish(connection, report)
        case PartStatus.FAILED:
            if connection.execute(
                update(parts).where(_awaiting(report)).values(due_at=None)
            ).rowcount:
                end(connection, report.job, JobStatus.FAILED, report.text)


def output(connection: Connection, job: str, number: int) -> bytes:
    return bytes(connection.execute(select(parts.c.output).where(_part(job, number))).scalar_one())


def outputs_between(connection: Connection, job: str, start: int, stop: int) -> Iterable[Any]:
    """The first item and the output of each part that has any of the items `start` to `stop`."""
    overlapping = parts.c.job == job, parts.c.stop > start, parts.c.start < stop
    found = select(parts.c.start, parts.c.output).where(*overlapping)
    return connection.execute(found.order_by(parts.c.number))


def count_items(connection: Connection, job: str) -> int:
    return connection.scalar(select(func.max(parts.c.stop)).where(parts.c.job == job)) or 0


def _awaiting(report: Report) -> ColumnElement[bool]:
    return _part(report.job, report.number) & parts.c.due_at.is_not(None)


def _part(job: str, number: int) -> ColumnElement[bool]:
    return (parts.c.job == job) & (parts.c.number == number)


def _start(connection: Connection, report: Report) -> None:
    connection.execute(update(parts).where(_awaiting(report)).values(starts=parts.c.starts + 1))
    queued = jobs.c.id == report.job, jobs.c.status == JobStatus.QUEUED
    connection.execute(update(jobs).where(*queued).values(status=JobStatus.RUNNING))


def _finish(connection: Connection, report: Report) -> None:
    stored = update(parts).where(_awaiting(report)).values(output=report.packed, due_at=None)
    if not connection.execute(stored).rowcount:
        return
    counted = (
        update(jobs)
        .where(jobs.c.id == report.job)
        .values(parts_done=jobs.c.parts_done + 1, size=jobs.c.size + len(report.packed))
        .returning(jobs.c.submitter, jobs.c.parts - jobs.c.parts_done)
    )
    submitter, left = connection.execute(counted).one()
    if not has_room(connection, submitter):
        end(connection, report.job, JobStatus.FAILED, NO_ROOM)
    elif left == 0:
        end(connection, report.job, JobStatus.DONE)
    else:
        successor = _part(report.job, report.number + WINDOW)
        connection.execute(update(parts).where(successor).values(due_at=_UNSENT))
