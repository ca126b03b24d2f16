"""Waking the subscribers of a campaign when it changes."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

# A bell only says "look again", and nothing is lost with it: listeners look this often anyway.
LOOK_AGAIN_SECONDS = 2


@dataclass
class Bell:
    """What the subscribers to one campaign share within a process."""

    loop: asyncio.AbstractEventLoop
    listeners: int = 0
    rung: asyncio.Event = field(default_factory=asyncio.Event)
    pages: dict[object, Any] = field(default_factory=dict)
    _timer: asyncio.TimerHandle | None = None

    def ring(self) -> None:
        rung, self.rung = self.rung, asyncio.Event()
        self.pages.clear()
        rung.set()
        self.silence()
        if self.listeners:
            self._timer = self.loop.call_later(LOOK_AGAIN_SECONDS, self.ring)

    def silence(self) -> None:
        if self._timer:
            self._timer.cancel()


class Bells:
    def __init__(self) -> None:
        self._bells: dict[str, Bell] = {}
        self.closed = False
        self.relay: Callable[[str], None] | None = None

    def ring(self, campaign: str) -> None:
        """Wake subscribers in every process. Any thread may call this."""
        self.ring_here(campaign)
        if self.relay:
            self.relay(campaign)

    def ring_here(self, campaign: str) -> None:
        if bell := self._bells.get(campaign):
            with suppress(RuntimeError):  # The server has stopped.
                bell.loop.call_soon_threadsafe(bell.ring)

    def close(self) -> None:
        """End every subscription, because the server is stopping."""
        self.closed = True
        for bell in list(self._bells.values()):
            bell.ring()

    @contextmanager
    def listening(self, campaign: str) -> Iterator[Bell]:
        bell = self._bells.setdefault(campaign, Bell(asyncio.get_running_loop()))
        bell.listeners += 1
        if bell.listeners == 1:
            bell.ring()
        try:
            yield bell
        finally:
            bell.listeners -= 1
            if not bell.listeners:
                bell.silence()
                del self._bells[campaign]
