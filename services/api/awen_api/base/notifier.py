"""Waking the subscribers of a campaign when it changes."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import Context
from typing import Any

from awen_api.base.budget import MB

# A notification carries no data, and the process also polls this often, so a lost one only delays.
POLL_SECONDS = 2

_WOKEN_AT_ONCE = 25
_SHARED_BYTES = 8 * MB

Poll = Callable[[list[str]], Awaitable[Mapping[str, object]]]
"""Gives something for each of these campaigns that differs once its subscribers need waking."""


class Channel:
    """What the subscribers to one campaign share within a process."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.subscribers = self.notifications = 0
        self.shared: dict[object, Any] = {}
        self._shared_bytes = 0
        self._sleepers = deque[asyncio.Future[None]]()

    def notify(self) -> None:
        self.notifications += 1
        self.forget()
        sleepers, self._sleepers = self._sleepers, deque()
        self._wake(sleepers)

    async def wait(self, seen: int) -> None:
        """Wait until there have been more than `seen` notifications."""
        if self.notifications > seen:
            return
        self._sleepers.append(woken := self.loop.create_future())
        try:
            await woken
        except asyncio.CancelledError:
            with suppress(ValueError):
                self._sleepers.remove(woken)
            raise

    def share(self, key: object, value: object, size: int) -> None:
        """Keep a result for other subscribers until the next notification or poll, if it fits."""
        if self._shared_bytes + size <= _SHARED_BYTES:
            self.shared[key] = value
            self._shared_bytes += size

    def forget(self) -> None:
        self.shared, self._shared_bytes = {}, 0

    def _wake(self, sleepers: deque[asyncio.Future[None]]) -> None:
        """A few at a time, so that other callers are served in between."""
        for _ in range(min(len(sleepers), _WOKEN_AT_ONCE)):
            if not (sleeper := sleepers.popleft()).done():
                sleeper.set_result(None)
        if sleepers:
            self.loop.call_soon(self._wake, sleepers)


class ChangeNotifier:
    def __init__(self) -> None:
        self._channels: dict[str, Channel] = {}
        self._polling: asyncio.Task[None] | None = None
        self.closed = False
        self.fanout: Callable[[str], None] | None = None
        self.watcher: Callable[[str], None] | None = None  # Hears of every campaign.

    def notify(self, campaign: str) -> None:
        """Wake subscribers in every process. Any thread may call this."""
        self.notify_locally(campaign)
        if self.fanout:
            self.fanout(campaign)

    def notify_locally(self, campaign: str) -> None:
        if watcher := self.watcher:
            watcher(campaign)
        if channel := self._channels.get(campaign):
            with suppress(RuntimeError):  # The server has stopped.
                channel.loop.call_soon_threadsafe(channel.notify)

    def close(self) -> None:
        """End every subscription, because the server is stopping."""
        self.closed = True
        for channel in list(self._channels.values()):
            channel.notify()

    @contextmanager
    def listening(self, campaign: str, poll: Poll) -> Iterator[Channel]:
        channel = self._channels[campaign] = self._channels.get(campaign) or Channel()
        channel.subscribers += 1
        self._polling = self._polling or asyncio.create_task(self._poll(poll), context=Context())
        try:
            yield channel
        finally:
            channel.subscribers -= 1
            if not channel.subscribers:
                del self._channels[campaign]
            if self._polling and not self._channels:
                self._polling.cancel()
                self._polling = None

    async def _poll(self, poll: Poll) -> None:
        """One look at the database serves every subscriber, so idle ones cost nothing."""
        before: Mapping[str, object] = {}
        while True:
            await asyncio.sleep(POLL_SECONDS)
            now = await poll(list(self._channels))
            for campaign, channel in list(self._channels.items()):
                channel.forget()
                if campaign not in now or now[campaign] != before.get(campaign):
                    channel.notify()
                    await asyncio.sleep(0)
            before = now
