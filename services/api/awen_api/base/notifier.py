"""Waking the subscribers of a campaign when it changes."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

# A notification carries no data, and subscribers also poll this often, so a lost one only delays.
POLL_SECONDS = 2


@dataclass
class Channel:
    """What the subscribers to one campaign share within a process."""

    loop: asyncio.AbstractEventLoop
    subscribers: int = 0
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    pages: dict[object, Any] = field(default_factory=dict)
    _poll: asyncio.TimerHandle | None = None

    def notify(self) -> None:
        changed, self.changed = self.changed, asyncio.Event()
        self.pages.clear()
        changed.set()
        self.cancel_poll()
        if self.subscribers:
            self._poll = self.loop.call_later(POLL_SECONDS, self.notify)

    def cancel_poll(self) -> None:
        if self._poll:
            self._poll.cancel()


class ChangeNotifier:
    def __init__(self) -> None:
        self._channels: dict[str, Channel] = {}
        self.closed = False
        self.fanout: Callable[[str], None] | None = None

    def notify(self, campaign: str) -> None:
        """Wake subscribers in every process. Any thread may call this."""
        self.notify_locally(campaign)
        if self.fanout:
            self.fanout(campaign)

    def notify_locally(self, campaign: str) -> None:
        if channel := self._channels.get(campaign):
            with suppress(RuntimeError):  # The server has stopped.
                channel.loop.call_soon_threadsafe(channel.notify)

    def close(self) -> None:
        """End every subscription, because the server is stopping."""
        self.closed = True
        for channel in list(self._channels.values()):
            channel.notify()

    @contextmanager
    def listening(self, campaign: str) -> Iterator[Channel]:
        channel = self._channels.setdefault(campaign, Channel(asyncio.get_running_loop()))
        channel.subscribers += 1
        if channel.subscribers == 1:
            channel.notify()
        try:
            yield channel
        finally:
            channel.subscribers -= 1
            if not channel.subscribers:
                channel.cancel_poll()
                del self._channels[campaign]
