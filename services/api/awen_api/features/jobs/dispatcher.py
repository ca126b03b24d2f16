"""Sending jobs from SQL to Redis, and storing what comes back. Each API process may run one."""

import logging
import time
from collections.abc import Callable
from threading import Event, Thread
from typing import Self

from redis import RedisError

from awen_api.features.jobs.ending import expire_jobs
from awen_api.features.jobs.queues import Queues
from awen_api.service import Service
from awen_api.storage import job_parts, jobs
from awen_api.storage.engines import Unavailable
from awen_api.storage.idempotency import delete_expired_replies
from awen_api.storage.jobs import JobStatus

_POLL_SECONDS = 1
_LISTEN_SECONDS = 0.3
_EXPIRE_SECONDS = 10
_BETWEEN_BATCHES_SECONDS = 0.05
_KILLS_WORKERS = (
    f"Workers were lost {job_parts.MAX_STARTS} times on one part of this job. "
    "They may be running out of memory. Try a smaller job."
)

logger = logging.getLogger(__name__)


class Dispatcher:
    """Runs for the length of a `with`. It keeps no state, so it may be killed at any moment."""

    def __init__(self, service: Service, queues: Queues) -> None:
        self._database = service.database
        self._jobs_waiting = service.jobs_waiting
        self._queues = queues
        self._stopping = Event()
        self._threads = [
            Thread(target=self._repeat, args=[self._send, "Sending jobs"], daemon=True),
            Thread(target=self._repeat, args=[self._collect, "Collecting results"], daemon=True),
            Thread(
                target=self._repeat, args=[self._expire, "Expiring jobs and replies"], daemon=True
            ),
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._jobs_waiting.set()
        for thread in self._threads:
            thread.join()

    def _send(self) -> None:
        """Send the parts whose turn has come, and again those that Redis or a worker has lost."""
        now = time.time()
        with self._database.reading() as connection:
            batch = job_parts.due(connection, now)
        if not batch:
            if self._jobs_waiting.wait(_POLL_SECONDS):
                self._jobs_waiting.clear()
            return
        pending = self._queues.pending(batch)
        with self._database.writing() as connection:
            claimed = job_parts.claim(connection, batch, now)
            missing = [d for d in claimed if d.task.id not in pending]
            for job in {due.task.job for due in missing if due.starts >= job_parts.MAX_STARTS}:
                jobs.end(connection, job, JobStatus.FAILED, _KILLS_WORKERS)
        self._queues.send([due for due in missing if due.starts < job_parts.MAX_STARTS])

    def _collect(self) -> None:
        """Store the workers' reports, and tell them to drop any job that has already ended."""
        if reports := self._queues.pop_reports(_LISTEN_SECONDS):
            with self._database.writing() as connection:
                for report in reports:
                    job_parts.record(connection, report)
                over = jobs.ended_among(connection, {report.job for report in reports})
            self._jobs_waiting.set()
            self._queues.cancel(over)

    def _expire(self) -> None:
        expire_jobs(self._database, time.time())
        more = delete_expired_replies(self._database, time.time())
        self._stopping.wait(_BETWEEN_BATCHES_SECONDS if more else _EXPIRE_SECONDS)

    def _repeat(self, step: Callable[[], None], doing: str) -> None:
        """Run a step until the dispatcher stops. Of failures in a row, only the first is logged."""
        failing = False
        while not self._stopping.is_set():
            try:
                step()
            except Exception as error:
                if not failing:
                    unexpected = not isinstance(error, RedisError | Unavailable)
                    logger.warning("%s is on hold: %s", doing, error, exc_info=unexpected)
                failing = True
                self._stopping.wait(_POLL_SECONDS)
            else:
                if failing:
                    logger.info("%s has resumed.", doing)
                failing = False
