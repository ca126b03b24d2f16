"""A limit on a search's work, counted by estimate so that every machine stops at the same point."""

from collections.abc import Callable


class TooMuchWork(Exception):
    """A search has passed its limit on time or memory."""


class Allowance:
    """Seconds of one small server's core. A service can stop the work through `checkpoint`."""

    def __init__(self, seconds: float, checkpoint: Callable[[], None] = lambda: None) -> None:
        self._left, self.checkpoint = seconds, checkpoint

    def spend(self, seconds: float) -> None:
        """Call this before the work. Work that is refused is not charged."""
        self.checkpoint()
        if seconds > self._left:
            raise TooMuchWork
        self._left -= seconds
