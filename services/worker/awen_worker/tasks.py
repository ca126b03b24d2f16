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

_BEAT_SECONDS = 0.5

logger = logging.getLogger(__name__)


class _Recalled(BaseException):
    """Nobody wants the task's job any more."""


def run_task(redis: Redis, json: str) -> None:
    """Work out one part of a job, and tell whichever API process is listening."""
    task = QueuedPart.model_validate_json(json)
    if redis.exists(cancel_key(task.job)):
        return
    _tell(redis, task, PartStatus.STARTED)
    with suppress(_Recalled):
        with _watched(redis, task):
            outcome = _outcome(task)
        _tell(redis, task, *outcome)


def _outcome(task: QueuedPart) -> tuple[PartStatus, str]:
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


def _tell(redis: Redis, task: QueuedPart, news: PartStatus, text: str = "") -> None:
    """Report, and renew the lease. It is left to lapse, which covers the last report's way."""
    redis.set(task.lease, 1, ex=LEASE_SECONDS)
    redis.rpush(REPORTS, Report.on(task, news, text).encoded())


@contextmanager
def _watched(redis: Redis, task: QueuedPart) -> Iterator[None]:
    """Keep telling the API of the task, and raise `_Recalled` in the block if it says to stop."""
    working, ended, ending = get_ident(), Event(), Lock()

    def watch() -> None:
        while not ended.wait(_BEAT_SECONDS):
            with suppress(RedisError):
                if redis.exists(cancel_key(task.job)):
                    break
                _tell(redis, task, PartStatus.WORKING)
        with ending:
            if not ended.is_set():
                _interrupt(working)

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with ending:
            ended.set()


def _interrupt(thread: int) -> None:
    """Raise in another thread, as rq does for its time limits. The work is pure, so it is safe."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Recalled))
