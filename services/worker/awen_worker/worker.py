"""An rq worker that runs only Awen's tasks. No other module uses rq's internals."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from logging import LogRecord
from types import FrameType
from typing import Any

from redis import Redis, RedisError
from rq import Queue, SimpleWorker
from rq.exceptions import InvalidJobOperation, StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.timeouts import TimerDeathPenalty

from awen_queue.messages import FUNCTION, LONG_JOBS, SHORT_JOBS, SLOW_PARTS
from awen_worker.tasks import run_task

_FIELDS = {b"data", b"origin", b"status", b"timeout", b"result_ttl", b"failure_ttl", b"enqueued_at"}


class RestrictedJob(Job):
    """Stock rq imports any function or callback that an entry names, and calls its webhooks."""

    def restore(self, raw_data: dict[bytes, bytes]) -> Any:
        return super().restore({field: raw_data[field] for field in raw_data.keys() & _FIELDS})

    def cleanup(self, *args: Any, **kwargs: Any) -> None:
        with suppress(InvalidJobOperation):  # Redis has been emptied, so there is nothing to do.
            super().cleanup(*args, **kwargs)

    @property
    def func(self) -> Callable[[str], None]:
        if self.func_name != FUNCTION:
            raise PermissionError(f"This worker runs only Awen's tasks, not {self.func_name!r}.")
        return partial(run_task, self.connection)


def _is_worth_logging(record: LogRecord) -> bool:
    """rq logs a traceback if Redis goes during its housekeeping, which is no fault of ours."""
    return not (record.exc_info and isinstance(record.exc_info[1], RedisError))


class Worker(SimpleWorker):
    """Tasks are pure, so they run in this process: no fork to pay for or to orphan."""

    listens_to: tuple[str, ...] = (SHORT_JOBS, LONG_JOBS)
    death_penalty_class = TimerDeathPenalty  # The default works only on the main thread.
    max_connection_wait_time = 4.0
    told_to_stop = False

    def __init__(self, redis: Redis) -> None:
        super().__init__(
            self.listens_to,
            connection=redis,
            job_class=RestrictedJob,
            serializer=JSONSerializer,
            worker_ttl=20,  # Makes rq ask for work every 5 s, so a dead connection is noticed.
        )
        self.log.addFilter(_is_worth_logging)

    def subscribe(self) -> None:
        """Take no commands from Redis. Only a signal stops this worker."""

    def execute_job(self, job: Job, queue: Queue) -> None:
        """Losing Redis mid-task ends the work loop quietly. The API sends the task again."""
        try:
            super().execute_job(job, queue)
        except RedisError:
            raise StopRequested from None

    def request_stop(self, signum: int, frame: FrameType | None) -> None:
        self.told_to_stop = True
        super().request_stop(signum, frame)  # type: ignore[no-untyped-call]


class SlowWorker(Worker):
    """Takes slow parts, on a second thread. The API sends again one that is cut off at exit."""

    # With only one queue rq waits by BLMOVE, and two such waits keep fakeredis spinning.
    listens_to = (SLOW_PARTS, SLOW_PARTS)

    def _install_signal_handlers(self) -> None:
        """Signals are for the main thread."""
