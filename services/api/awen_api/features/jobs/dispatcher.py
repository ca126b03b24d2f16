"""Keeping Redis fed from SQL, and SQL from Redis. Every API process may run one."""

import logging
import time
from collections.abc import Callable
from threading import Event, Thread
from typing import Self

from redis import RedisError

from awen_api.features.jobs import ledger
from awen_api.features.jobs.ending import sweep
from awen_api.features.jobs.job import JobStatus
from awen_api.features.jobs.queues import Queues
from awen_api.service import Service
from awen_api.storage.engines import Unavailable

_LOOK_SECONDS = 1
_LISTEN_SECONDS = 0.3
_SWEEP_SECONDS = 10
_KILLS_WORKERS = (
    f"Workers were lost {ledger.MAX_STARTS} times on one part of this job. "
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
            Thread(target=self._repeat, args=[self._feed, "Sending jobs"], daemon=True),
            Thread(target=self._repeat, args=[self._collect, "Collecting results"], daemon=True),
            Thread(target=self._repeat, args=[self._sweep, "Expiring jobs"], daemon=True),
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

    def _feed(self) -> None:
        """Send the parts whose turn has come, and again those that Redis or a worker has lost."""
        now = time.time()
        with self._database.reading() as connection:
            batch = ledger.due(connection, now)
        if not batch:
            if self._jobs_waiting.wait(_LOOK_SECONDS):
                self._jobs_waiting.clear()
            return
        held = self._queues.held(batch)
        with self._database.writing() as connection:
            missing = [d for d in ledger.claim(connection, batch, now) if d.task.id not in held]
            for job in {due.task.job for due in missing if due.starts >= ledger.MAX_STARTS}:
                ledger.end(connection, job, JobStatus.FAILED, _KILLS_WORKERS)
        self._queues.send([due for due in missing if due.starts < ledger.MAX_STARTS])

    def _collect(self) -> None:
        """Store reports. One on a job that is over, for whatever reason, has the job recalled."""
        if reports := self._queues.reports(_LISTEN_SECONDS):
            with self._database.writing() as connection:
                for report in reports:
                    ledger.record(connection, report)
                over = ledger.unwanted(connection, {report.job for report in reports})
            self._jobs_waiting.set()
            self._queues.cancel(over)

    def _sweep(self) -> None:
        sweep(self._database, time.time())
        self._stopping.wait(_SWEEP_SECONDS)

    def _repeat(self, step: Callable[[], None], doing: str) -> None:
        """Outlast any failure, and log only the first of a run of them."""
        failing = False
        while not self._stopping.is_set():
            try:
                step()
            except Exception as error:
                if not failing:
                    unexpected = not isinstance(error, RedisError | Unavailable)
                    logger.warning("%s is on hold: %s", doing, error, exc_info=unexpected)
                failing = True
                self._stopping.wait(_LOOK_SECONDS)
            else:
                if failing:
                    logger.info("%s has resumed.", doing)
                failing = False
