"""Passing change notifications between API processes through Redis. Only campaign ids travel."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Full, Queue
from threading import Event, Thread

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from awen_api.base.notifier import ChangeNotifier

_CHANNEL = "awen:changed"
_BACKLOG = 1000
_RETRY_SECONDS = 1


@contextmanager
def redis_fanout(notifier: ChangeNotifier, url: str) -> Iterator[None]:
    """Redis is never waited for. While it is down, subscribers still poll every few seconds."""
    redis = Redis.from_url(url, retry=Retry(NoBackoff(), 0), decode_responses=True)
    outbox, stopped, me = Queue[str | None](_BACKLOG), Event(), secrets.token_hex(8)

    def enqueue(campaign: str | None) -> None:
        with suppress(Full):
            outbox.put_nowait(campaign)

    def publish() -> None:
        while campaign := outbox.get():
            with suppress(RedisError):
                redis.publish(_CHANNEL, f"{me} {campaign}")

    def listen() -> None:
        while not stopped.is_set():
            with suppress(RedisError), redis.pubsub(ignore_subscribe_messages=True) as channel:
                channel.subscribe(_CHANNEL)
                while not stopped.is_set():
                    if message := channel.get_message(timeout=_RETRY_SECONDS):
                        sender, _, campaign = message["data"].partition(" ")
                        if sender != me:
                            notifier.notify_locally(campaign)
            stopped.wait(_RETRY_SECONDS)

    for work in (publish, listen):
        Thread(target=work, daemon=True).start()
    notifier.fanout = enqueue
    try:
        yield
    finally:
        notifier.fanout = None
        stopped.set()
        enqueue(None)
