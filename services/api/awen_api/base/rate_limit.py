"""The rate limit, counted in each API process for each token or, without one, each address."""

import math
import time
from collections import Counter, deque
from typing import NamedTuple

from limits import parse

from awen_core.refusals import RateLimited

DEFAULT_RATE = "1000/second"
HEADERS = ("RateLimit-Limit", "RateLimit-Remaining", "RateLimit-Reset", "Retry-After")


class Allowance(NamedTuple):
    """What one caller has left of the current window."""

    limit: int
    remaining: int
    seconds: int

    def headers(self, status: int, retry_after: int = 0) -> list[tuple[bytes, bytes]]:
        """A caller who is refused for another limit waits a second, unless it has `retry_after`."""
        seconds = self.seconds if self.remaining < 0 else retry_after or 1
        wait = [(b"retry-after", b"%d" % seconds)] if status == 429 or retry_after else []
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
    """A fixed window, given like "100/second", that opens with each caller's first request.

    The counting is done here because limits' memory storage starts a thread every 10 ms, which
    stalls the event loop on a busy machine.
    """

    def __init__(self, rate: str) -> None:
        item = parse(rate)
        self._amount, self._window = item.amount, item.get_expiry()
        self._used = Counter[str]()
        self._closes: dict[str, float] = {}
        self._oldest_first = deque[str]()

    def spend(self, who: str) -> Allowance:
        now = time.monotonic()
        while self._oldest_first and self._closes[self._oldest_first[0]] <= now:
            lapsed = self._oldest_first.popleft()
            del self._closes[lapsed], self._used[lapsed]
        if who not in self._closes:
            self._closes[who] = now + self._window
            self._oldest_first.append(who)
        self._used[who] += 1
        seconds = math.ceil(round(self._closes[who] - now, 3)) or 1
        return Allowance(self._amount, self._amount - self._used[who], seconds)
