"""Sending jobs from SQL to Redis, and storing what comes back. Each API process may run one."""

import time

from awen_api.features.background import Background
from awen_api.features.jobs.queues import Queues
from awen_api.service import Service
from awen_api.storage import job_parts, jobs
from awen_api.storage.jobs import JobStatus

_POLL_SECONDS = 1
_LISTEN_SECONDS = 0.3
_KILLS_WORKERS = (
    f"Workers were lost {job_parts.MAX_STARTS} times on one part of this job. "
    "They may be running out of memory. Try a smaller job."
)


class Dispatcher(Background):
    """It keeps no state, so it may be killed at any moment."""

    def __init__(self, service: Service, queues: Queues) -> None:
        super().__init__({"Sending jobs": self._send, "Collecting results": self._collect})
        self._database = service.database
        self._jobs_waiting = service.jobs_waiting
        self._queues = queues

    def stop(self) -> None:
        super().stop()
        self._jobs_waiting.set()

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
