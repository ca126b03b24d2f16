"""Accepting a job. This needs only the database, so it works while Redis is down."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, Row, func, insert, literal, select, update

from awen_api.base.callers import Caller
from awen_api.context import RequestContext, new_id
from awen_api.features.jobs import ledger, limits
from awen_api.features.jobs.job import JobStatus, JobView, job_for
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.idempotency import idempotent
from awen_api.storage.job_tables import jobs, parts
from awen_core.jobs.spec import RULES_VERSION, JobSpec, Part
from awen_core.refusals import RateLimited


def submit(context: RequestContext, request: JobSpec, key: str | None = None) -> JobView:
    """Any valid token may submit: a job changes nothing in a campaign."""
    caller = context.caller
    spec = request.snapshot(lambda: context.table)
    order = _Order(caller, spec, private=spec != request)
    order.prepare(context.connection)
    with context.writing() as connection:
        if caller.campaign:
            StoredCampaign.open(connection, caller.campaign, lock=True)
        job = idempotent(
            connection, caller, key, request, JobView, lambda: order.accept(connection)
        )
    context.service.jobs_waiting.set()
    return job


@dataclass
class _Order:
    """A spec on its way to becoming a job. A `private` one drew on a campaign."""

    caller: Caller
    spec: JobSpec
    private: bool

    def prepare(self, connection: Connection) -> None:
        """Do any splitting ahead of the transaction, where it would hold up other writers."""
        if not self._finished(connection):
            _ = self._parts

    def accept(self, connection: Connection) -> JobView:
        twin = self._finished(connection)
        if twin is None:
            id = self._queue(connection)
        elif twin.submitter == self.caller.id:
            id = twin.id
            renewed = {"lapses_at": limits.expiry(time.time())}
            connection.execute(update(jobs).where(jobs.c.id == id).values(renewed))
        else:
            id = self._copy(connection, twin)
        return job_for(connection, self.caller, id)

    @cached_property
    def _json(self) -> str:
        return self.spec.model_dump_json()

    @cached_property
    def _parts(self) -> Sequence[Part]:
        return self.spec.parts()

    @cached_property
    def _fingerprint(self) -> str:
        """A private spec matches only its own token's, so a quick answer gives nothing away."""
        owner = self.caller.id if self.private else ""
        return sha256(f"{RULES_VERSION} {owner} {self._json}".encode()).hexdigest()

    def _finished(self, connection: Connection) -> Row[Any] | None:
        """A job with the same result, the caller's own if there is one."""
        twins = (
            select(*jobs.c["id", "submitter", "size", "parts"])
            .where(jobs.c.fingerprint == self._fingerprint, jobs.c.status == JobStatus.DONE)
            .order_by(jobs.c.submitter != self.caller.id)
        )
        return connection.execute(twins.limit(1)).first()

    def _queue(self, connection: Connection) -> str:
        limits.check_unfinished(connection, self.caller.id)
        seconds = sum(part.seconds for part in self._parts)
        size = limits.BYTES_A_JOB + len(self._json)
        id = self._add(connection, size, parts=len(self._parts), parts_done=0, seconds=seconds)
        ledger.add_parts(connection, id, self._parts)
        return id

    def _copy(self, connection: Connection, twin: Row[Any]) -> str:
        """The copy has its own id, times and rows, so neither owner can touch the other's."""
        id = self._add(connection, twin.size, parts=twin.parts, parts_done=twin.parts, seconds=0)
        columns = [literal(id) if column is parts.c.job else column for column in parts.c]
        theirs = select(*columns).where(parts.c.job == twin.id)
        connection.execute(insert(parts).from_select(parts.c.keys(), theirs))
        ledger.end(connection, id, JobStatus.DONE)
        return id

    def _add(self, connection: Connection, size: int, **work: float) -> str:
        if not limits.has_room(connection, self.caller.id, size):
            raise RateLimited(limits.NO_ROOM)
        id, now = new_id(), time.time()
        latest = connection.scalar(select(func.max(jobs.c.ordinal))) or 0
        row = {
            "id": id,
            "campaign": self.caller.campaign,
            "submitter": self.caller.id,
            "kind": self.spec.kind,
            "spec": self._json,
            "rules_version": RULES_VERSION,
            "status": JobStatus.QUEUED,
            "fingerprint": self._fingerprint,
            "size": size,
            "ordinal": max(round(now * 1e6), latest + 1),
            "lapses_at": limits.deadline(now),
        }
        connection.execute(insert(jobs), row | work)
        return id
