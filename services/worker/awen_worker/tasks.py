"""The one function that a worker runs."""

import ctypes
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread, get_ident

from redis import Redis, RedisError
from rq.timeouts import JobTimeoutException

from awen_core.games import read_spec
from awen_core.jobs.spec import RULES_VERSION
from awen_core.refusals import Refusal
from awen_queue.messages import LEASE_SECONDS, REPORTS, PartStatus, QueuedPart, Report, cancel_key

_HEARTBEAT_SECONDS = 0.5

logger = logging.getLogger(__name__)


class _Cancelled(BaseException):
    """The task's job has ended or been deleted."""


def run_task(redis: Redis, json: str) -> None:
    """Work out one part of a job, and report to whichever API process is listening."""
    task = QueuedPart.model_validate_json(json)
    if redis.exists(cancel_key(task.job)):
        return
    _report(redis, task, PartStatus.STARTED)
    with suppress(_Cancelled):
        with _heartbeat(redis, task):
            outcome = _work_out(task)
        _report(redis, task, *outcome)


def _work_out(task: QueuedPart) -> tuple[PartStatus, str]:
    if task.rules_version != RULES_VERSION:
        return PartStatus.FAILED, (
            f"The job was accepted under version {task.rules_version} of the rules, "
            f"but a worker has version {RULES_VERSION}. Submit it again once both are upgraded."
        )
    try:
        return PartStatus.DONE, read_spec(task.spec).work(task.part)
    except Refusal as refusal:
        return PartStatus.FAILED, refusal.message
    except JobTimeoutException:
        return PartStatus.FAILED, "A part of the job ran past its time limit. Try a smaller job."
    except Exception as error:
        logger.exception("Task %s failed.", task.id)
        return PartStatus.FAILED, f"A worker met a {type(error).__name__}. Its log has the details."


def _report(redis: Redis, task: QueuedPart, status: PartStatus, text: str = "") -> None:
    """Report, and renew the lease. It is never released, so it lasts until a report is stored."""
    redis.set(task.lease, 1, ex=LEASE_SECONDS)
    redis.rpush(REPORTS, Report.for_task(task, status, text).encoded())


@contextmanager
def _heartbeat(redis: Redis, task: QueuedPart) -> Iterator[None]:
    """Report progress while the block runs, and raise `_Cancelled` in it if the job has ended."""
    working, ended, ending = get_ident(), Event(), Lock()

    def beat() -> None:
        while not ended.wait(_HEARTBEAT_SECONDS):
            with suppress(RedisError):
                if redis.exists(cancel_key(task.job)):
                    break
                _report(redis, task, PartStatus.WORKING)
        with ending:
            if not ended.is_set():
                _interrupt(working)

    Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        with ending:
            ended.set()


def _interrupt(thread: int) -> None:
    """Raise in another thread, as rq does for its time limits. The work is pure, so it is safe."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Cancelled))
