"""The time and memory that one piece of blocking work may use, counted while it runs.

Storage and the GraphQL planner report to whichever budget is running in their thread.
"""

import math
from collections.abc import Callable
from contextvars import ContextVar
from time import monotonic, thread_time
from typing import NamedTuple, TypeVar

from awen_api.base.garbage import count_garbage
from awen_core.refusals import RateLimited, Refusal, TooCostly

T = TypeVar("T")

MB = 1024 * 1024
# Work that needs more than `_SMALL_BYTES` is refused while all running work holds this much.
PROCESS_BYTES = 160 * MB
_SMALL_BYTES = 8 * MB
# So that a client which sends a change and hangs up at once still has it made.
_SECONDS_BEFORE_STOPPING = 0.05


class Limits(NamedTuple):
    seconds: float
    bytes: float


EVENT_LOOP = Limits(0.004, 1 * MB)
REQUEST = Limits(5, 150 * MB)
UNLIMITED = Limits(math.inf, math.inf)


class _Stopped(BaseException):
    """Not an `Exception`, since GraphQL would report one of those and go on to the next field."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


class Budget:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.is_abandoned = False
        self.seconds = 0.0
        self.reply_bytes = self.record_bytes = 0
        self._clock_started = self._soonest_end = 0.0

    def run(self, work: Callable[[], T]) -> T:
        """Do the work in this thread. If it is stopped part way, a refusal says why."""
        started = self.start_clock()
        token = _current.set(self)
        if self.limits is not UNLIMITED:
            _running.add(self)
        try:
            return work()
        except _Stopped as stopped:
            refusal = stopped.refusal
        finally:
            _running.discard(self)
            _current.reset(token)
            self.seconds = thread_time() - started
            if self.bytes > _SMALL_BYTES:
                count_garbage(self.bytes)
        raise refusal  # Not in the handler, where it would keep every frame of the work.

    def abandon(self) -> None:
        """Stop at the next checkpoint, because nobody is waiting for the result."""
        self.is_abandoned = True

    def start_clock(self) -> float:
        self._clock_started, self._soonest_end = thread_time(), monotonic() + self.limits.seconds
        return self._clock_started

    def check(self) -> None:
        """Reading processor time is slow, and it cannot run out sooner than the clock says."""
        size, may_be_late = self.bytes, self.is_abandoned or monotonic() > self._soonest_end
        seconds = thread_time() - self._clock_started if may_be_late else 0
        if self.is_abandoned and (seconds > _SECONDS_BEFORE_STOPPING or self.limits is UNLIMITED):
            raise _Stopped(abandoned())
        if seconds > self.limits.seconds:
            raise _too_costly(f"{self.limits.seconds} s of the server's time")
        if size > self.limits.bytes:
            raise _too_costly(f"{self.limits.bytes // MB} MB of the server's memory")
        crowded = size > _SMALL_BYTES and self in _running
        if crowded and sum(each.bytes for each in [*_running]) > PROCESS_BYTES:
            busy = "The server is busy with other large requests. Try again shortly."
            raise _Stopped(RateLimited(busy))

    @property
    def bytes(self) -> int:
        return self.reply_bytes + self.record_bytes


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)
_running: set[Budget] = set()


def checkpoint() -> None:
    """Stop the running work if it is past its limits, or if its client has left."""
    if budget := _current.get():
        budget.check()


def count_record(json: str | bytes) -> None:
    """Count a stored record that is about to be parsed."""
    count_parsed(parsed_size(json))


def count_parsed(size: int) -> None:
    """As `count_record`, where the record's `parsed_size` is known."""
    if budget := _current.get():
        budget.record_bytes += size
        budget.check()


def count_reply(size: int) -> None:
    """Count memory that will be held until the reply has been sent."""
    if budget := _current.get():
        budget.reply_bytes += size
        budget.check()


def start_transaction() -> None:
    """Each mutation of a request has the whole time limit, and drops what was read before it."""
    if budget := _current.get():
        budget.check()
        budget.record_bytes = 0
        budget.start_clock()


def reply_bytes() -> int:
    budget = _current.get()
    return budget.reply_bytes if budget else 0


def is_large() -> bool:
    """Whether the running work has taken more memory than any ordinary request does."""
    budget = _current.get()
    return budget is not None and budget.bytes > _SMALL_BYTES


def leave_event_loop() -> None:
    """Call this before work that has no checkpoints. It is then done in a thread instead."""
    if (budget := _current.get()) and budget.limits is EVENT_LOOP:
        raise _too_costly("the event loop can spare")


def parsed_size(json: str | bytes) -> int:
    """About how much memory JSON takes once it has been parsed."""
    if isinstance(json, str):
        values, containers = json.count(","), json.count("{") + json.count("[")
    else:
        values, containers = json.count(b","), json.count(b"{") + json.count(b"[")
    return min(len(json) + 70 * values + 150 * containers, 24 * len(json))


def abandoned() -> Refusal:
    return TooCostly("The request was stopped, because its client left or the server is stopping.")


def _too_costly(what: str) -> _Stopped:
    advice = "Ask for fewer things or fewer fields, or read them a page at a time with `changes`."
    return _Stopped(TooCostly(f"This request needs more than {what}. {advice}"))
