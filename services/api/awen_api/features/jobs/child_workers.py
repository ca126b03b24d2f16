"""The worker processes that `awen serve` starts, restarts and stops."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Event, Thread

_POLL_SECONDS = 0.5
_GRACE_SECONDS = 2
_RETRY_SECONDS = 2

logger = logging.getLogger(__name__)


@contextmanager
def child_workers(count: int, redis_url: str) -> Iterator[None]:
    stopping = Event()
    supervisors = [Thread(target=_supervise, args=[redis_url, stopping]) for _ in range(count)]
    try:
        for supervisor in supervisors:
            supervisor.start()
        yield
    finally:
        stopping.set()
        for supervisor in filter(Thread.is_alive, supervisors):
            supervisor.join()


def _supervise(redis_url: str, stopping: Event) -> None:
    while not stopping.is_set():
        try:
            _run_worker(redis_url, stopping)
        except OSError as error:
            logger.warning("A worker cannot start yet: %s.", error.strerror)
            stopping.wait(_RETRY_SECONDS)


def _run_worker(redis_url: str, stopping: Event) -> None:
    with _start(redis_url) as worker:
        logger.info("Worker %d has started.", worker.pid)
        while not stopping.wait(_POLL_SECONDS) and worker.poll() is None:
            pass
        if stopping.is_set():
            _stop(worker)
        else:
            logger.warning("Worker %d ended with status %d.", worker.pid, worker.returncode)


def _start(redis_url: str) -> Popen[bytes]:
    """The worker gets no setting but Redis's URL, and ends by itself when its input pipe closes."""
    inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith("AWEN_")}
    return Popen(
        [sys.executable, "-P", "-m", "awen_worker", "--attached"],
        env=inherited | {"AWEN_REDIS_URL": redis_url},
        stdin=PIPE,
        start_new_session=True,  # Ctrl-C reaches only the server, which stops things in order.
    )


def _stop(worker: Popen[bytes]) -> None:
    worker.terminate()
    with suppress(TimeoutExpired):
        worker.wait(_GRACE_SECONDS)
    worker.kill()
