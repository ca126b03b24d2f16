"""Waking the subscribers of a campaign when it changes."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

# A bell only says "look again", and nothing is lost with it: listeners look this often anyway.
LOOK_AGAIN_SECONDS = 2


@dataclass
class Channel:
    """What the subscribers to one campaign share within a process."""

    loop: asyncio.AbstractEventLoop
    listeners: int = 0
    rung: asyncio.Event = field(default_factory=asyncio.Event)
    pages: dict[object, Any] = field(default_factory=dict)
    _timer: asyncio.TimerHandle | None = None

    def notify(self) -> None:
        rung, self.rung = self.rung, asyncio.Event()
        self.pages.clear()
        rung.set()
        self.silence()
        if self.listeners:
            self._timer = self.loop.call_later(LOOK_AGAIN_SECONDS, self.notify)

    def silence(self) -> None:
        if self._timer:
            self._timer.cancel()


class ChangeNotifier:
    def __init__(self) -> None:
        self._bells: dict[str, Channel] = {}
        self.closed = False
        self.fanout: Callable[[str], None] | None = None

    def notify(self, campaign: str) -> None:
        """Wake subscribers in every process. Any thread may call this."""
        self.notify_locally(campaign)
        if self.fanout:
            self.fanout(campaign)

    def notify_locally(self, campaign: str) -> None:
        if channel := self._bells.get(campaign):
            with suppress(RuntimeError):  # The server has stopped.
                channel.loop.call_soon_threadsafe(channel.notify)

    def close(self) -> None:
        """End every subscription, because the server is stopping."""
        self.closed = True
        for channel in list(self._bells.values()):
            channel.notify()

    @contextmanager
    def listening(self, campaign: str) -> Iterator[Channel]:
        channel = self._bells.setdefault(campaign, Channel(asyncio.get_running_loop()))
        channel.listeners += 1
        if channel.listeners == 1:
            channel.notify()
        try:
            yield channel
        finally:
            channel.listeners -= 1
            if not channel.listeners:
                channel.silence()
                del self._bells[campaign]
