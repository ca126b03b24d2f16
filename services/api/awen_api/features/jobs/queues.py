"""The API's side of Redis: tasks go out through rq, and reports come back on a list."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue
from rq.serializers import JSONSerializer

from awen_api.storage.job_parts import DuePart
from awen_core.refusals import InvalidInput
from awen_queue.messages import (
    FUNCTION,
    LONG_JOBS,
    REPORTS,
    SHORT_JOBS,
    SLOW_PARTS,
    Report,
    cancel_key,
)
from awen_queue.redis_cluster import refuse_cluster

SHORT_SECONDS = 1

_REPORTS_AT_ONCE = 16
_HOUR = 3_600

logger = logging.getLogger(__name__)


class Queues:
    """Nothing connects until it is used. A method may raise `RedisError`."""

    def __init__(self, url: str) -> None:
        try:
            self._redis = Redis.from_url(url, retry=Retry(NoBackoff(), 0))
            self._redis.connection_pool.make_connection()
        except (ValueError, TypeError, RedisError):
            # The library's own message can quote the password.
            raise InvalidInput("AWEN_REDIS_URL must look like redis://localhost:6379/0.") from None
        self._queues = {
            name: Queue(name, self._redis, serializer=JSONSerializer)
            for name in (SHORT_JOBS, LONG_JOBS, SLOW_PARTS)
        }

    def refuse_cluster(self) -> None:
        """A Redis that is down is not refused, since only jobs have to wait for it."""
        with suppress(RedisError):
            refuse_cluster(self._redis)

    def send(self, batch: Sequence[DuePart]) -> None:
        with self._redis.pipeline() as pipeline:
            for due in batch:
                entry = Queue.prepare_data(
                    FUNCTION,
                    [due.task.model_dump_json()],
                    job_id=due.task.id,
                    description=due.task.id,
                    timeout=60 + round(10 * due.task.part.seconds),
                    ttl=_HOUR,
                    result_ttl=0,
                    failure_ttl=60,
                )
                self._queues[_queue_for(due)].enqueue_many([entry], pipeline)
            pipeline.execute()

    def cancel(self, jobs: Iterable[str]) -> None:
        """Have workers drop these jobs' tasks, whether running or still queued."""
        for job in jobs:
            self._redis.set(cancel_key(job), 1, ex=_HOUR)

    def pending(self, batch: Sequence[DuePart]) -> set[str]:
        """The ids of those tasks that are waiting in a queue, or leased to a living worker."""
        sent = [due.task for due in batch if due.sent_before]
        if not sent:
            return set()
        # In this order, a task that a worker takes meanwhile is still seen.
        waiting = {id for queue in self._queues.values() for id in queue.get_job_ids()}
        leases: Any = self._redis.mget([task.lease for task in sent])
        return waiting | {task.id for task, lease in zip(sent, leases, strict=True) if lease}

    def pop_reports(self, wait: float) -> list[Report]:
        """Take the next few reports, waiting up to `wait` seconds for the first."""
        first: Any = self._redis.blpop([REPORTS], wait)
        if first is None:
            return []
        more: Any = self._redis.lpop(REPORTS, _REPORTS_AT_ONCE)
        return [report for sent in [first[1], *(more or [])] if (report := _decode(sent))]

    def close(self) -> None:
        self._redis.close()


def _queue_for(due: DuePart) -> str:
    if due.job_seconds <= SHORT_SECONDS:
        return SHORT_JOBS
    return LONG_JOBS if due.task.part.seconds <= SHORT_SECONDS else SLOW_PARTS


def _decode(message: bytes) -> Report | None:
    try:
        return Report.decoded(message)
    except ValidationError:
        logger.warning("Dropped something in %s that is not a worker's report.", REPORTS)
        return None
