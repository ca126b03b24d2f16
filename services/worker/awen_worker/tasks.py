"""The one function that a worker runs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from redis import Redis, RedisError
from rq.timeouts import JobTimeoutException

from awen_core.jobs.kinds import read_spec
from awen_core.jobs.messages import LEASE_SECONDS, REPORTS, News, Report, Task
from awen_core.jobs.spec import RULES_VERSION
from awen_core.refusals import Refusal

logger = logging.getLogger(__name__)


def run_task(redis: Redis, json: str) -> None:
    """Work out one part of a job, and tell whichever API process is listening."""
    task = Task.model_validate_json(json)

    def report(news: News, text: str = "") -> None:
        redis.rpush(REPORTS, Report.of(task, news=news, text=text).model_dump_json())

    with _leased(redis, task):
        report(News.STARTED)
        report(*_outcome(task))


def _outcome(task: Task) -> tuple[News, str]:
    if task.rules_version != RULES_VERSION:
        return News.FAILED, (
            f"The job was accepted under version {task.rules_version} of the rules, "
            f"but a worker has version {RULES_VERSION}. Submit it again once both are upgraded."
        )
    try:
        return News.DONE, read_spec(task.spec).work(task.part)
    except Refusal as refusal:
        return News.FAILED, refusal.message
    except JobTimeoutException:
        return News.FAILED, "A part of the job ran past its time limit. Try a smaller job."
    except Exception as error:
        logger.exception("Task %s failed.", task.id)
        return News.FAILED, f"A worker met a {type(error).__name__}. Its log has the details."


@contextmanager
def _leased(redis: Redis, task: Task) -> Iterator[None]:
    """Keep the lease alive. It is left to lapse, which covers the report's way to the API."""
    ended = Event()

    def renew() -> None:
        redis.set(task.lease, 1, ex=LEASE_SECONDS)

    def keep_renewing() -> None:
        while not ended.wait(LEASE_SECONDS / 4):
            with suppress(RedisError):
                renew()

    renew()
    Thread(target=keep_renewing, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
