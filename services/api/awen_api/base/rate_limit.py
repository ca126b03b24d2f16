"""The rate limit, counted in each API process for each token or, without one, each address."""

import math
import time
from collections import Counter, deque
from contextlib import suppress
from typing import NamedTuple

from awen_core.refusals import RateLimited

_DEFAULT_A_SECOND = 1000
DEFAULT_RATE = f"{_DEFAULT_A_SECOND}/second"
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


def parse_rate(rate: str) -> tuple[int, int]:
    """So many requests in so many seconds. Only a rate of the operator's own loads the parser."""
    if rate == DEFAULT_RATE:
        return _DEFAULT_A_SECOND, 1
    from limits import parse_many

    with suppress(ValueError):
        (only,) = parse_many(rate)
        if only.amount:
            return only.amount, only.get_expiry()
    raise ValueError("must look like 100/second")


class RateLimit:
    """A fixed window, given like "100/second", that opens with each caller's first request.

    The counting is done here because limits' memory storage starts a thread every 10 ms, which
    stalls the event loop on a busy machine.
    """

    def __init__(self, rate: str) -> None:
        self._amount, self._window = parse_rate(rate)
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
