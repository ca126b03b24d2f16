"""The rate limit, counted in each API process for each token or, without one, each address."""

import math
import time
from dataclasses import dataclass

from limits import parse
from limits.storage import MemoryStorage

from awen_core.refusals import RateLimited

DEFAULT_RATE = "1000/second"
HEADERS = ("RateLimit-Limit", "RateLimit-Remaining", "RateLimit-Reset", "Retry-After")


@dataclass(frozen=True)
class Allowance:
    """Where one caller stands in the current window."""

    limit: int
    remaining: int
    seconds: int

    def headers(self) -> list[tuple[bytes, bytes]]:
        wait = [(b"retry-after", b"%d" % self.seconds)] if self.remaining < 0 else []
        return [
            (b"ratelimit-limit", b"%d" % self.limit),
            (b"ratelimit-remaining", b"%d" % max(self.remaining, 0)),
            (b"ratelimit-reset", b"%d" % self.seconds),
            *wait,
        ]

    def refusal(self) -> RateLimited | None:
        if self.remaining >= 0:
            return None
        return RateLimited(f"Too many requests. Try again in {self.seconds} s.")


class RateLimit:
    """A fixed window, given like "100/second"."""

    def __init__(self, rate: str) -> None:
        item = parse(rate)
        self._amount, self._window = item.amount, item.get_expiry()
        self._counts = MemoryStorage()

    def spend(self, who: str) -> Allowance:
        used = self._counts.incr(who, self._window)
        seconds = math.ceil(self._counts.get_expiry(who) - time.time())
        return Allowance(self._amount, self._amount - used, max(seconds, 1))
