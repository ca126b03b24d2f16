"""The `awen-worker` command."""

import logging
import os
import signal
import sys
import time
from contextlib import suppress
from threading import Thread
from typing import Annotated

import typer
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from awen_core.refusals import Refusal
from awen_queue.redis_cluster import refuse_cluster
from awen_worker.worker import SlowWorker, Worker

# Longer than a wait for work. rq raises it too, but not for a connection that is already made.
_SOCKET_SECONDS = 15

logger = logging.getLogger(__name__)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def work(attached: Annotated[bool, typer.Option(hidden=True)] = False) -> None:
    """Run Awen's jobs from the Redis at AWEN_REDIS_URL.

    SIGTERM or Ctrl-C stops the worker. Any part that it leaves unfinished goes to another.
    """
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    redis = _redis()
    if attached:
        Thread(target=_end_with_parent, args=[_detach_stdin()], daemon=True).start()
    else:
        _require_usable(redis)
        logger.info("Waiting for jobs.")
    Thread(target=_take_slow_parts, args=[redis], daemon=True).start()
    while not _work_until_stopped(redis):
        time.sleep(1)


def _redis() -> Redis:
    url = os.environ.get("AWEN_REDIS_URL")
    if not url:
        sys.exit("Set AWEN_REDIS_URL to the API's Redis, such as redis://localhost:6379/0.")
    try:
        redis = Redis.from_url(url, retry=Retry(NoBackoff(), 0), socket_timeout=_SOCKET_SECONDS)
        redis.connection_pool.make_connection()
    except (ValueError, TypeError, RedisError):
        sys.exit("AWEN_REDIS_URL is not a Redis URL. It looks like redis://localhost:6379/0.")
    return redis


def _require_usable(redis: Redis) -> None:
    try:
        refuse_cluster(redis)
    except Refusal as refusal:
        sys.exit(refusal.message)
    except RedisError as error:
        sys.exit(f"The Redis at AWEN_REDIS_URL cannot be used: {error}")


def _work_until_stopped(redis: Redis) -> bool:
    """False if it was not a signal that ended the work. rq gives up if Redis goes mid-task."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit())
    worker = None
    try:
        worker = Worker(redis)
        worker.work(logging_level="WARNING")
    except RedisError as error:
        if worker and worker.told_to_stop:
            return True
        logger.warning("Waiting for Redis: %s", error)
    return worker is not None and worker.told_to_stop


def _take_slow_parts(redis: Redis) -> None:
    while True:
        with suppress(RedisError):  # The main thread reports it.
            SlowWorker(redis).work(logging_level="WARNING")
        time.sleep(1)


def _detach_stdin() -> int:
    """Move standard input to a new descriptor, and give that.

    On Windows, importing numpy inspects standard input, and hangs while a thread is reading it.
    """
    pipe, nothing = os.dup(sys.stdin.fileno()), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, sys.stdin.fileno())
    os.close(nothing)
    return pipe


def _end_with_parent(pipe: int) -> None:
    """`awen serve` holds the other end of the pipe, which closes however it dies."""
    os.read(pipe, 1)
    os._exit(0)
