"""Fair shares of the process: each caller waits behind their own work, and not behind others'."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from operator import ge
from time import monotonic
from typing import NamedTuple, TypeVar

from anyio import CancelScope

from awen_api.base.budget import MB, Budget
from awen_core.refusals import RateLimited

T = TypeVar("T")

MAX_WAITING = 1000
MAX_BACKLOG_SECONDS = 3
MAX_WAIT_SECONDS = 20
_THREADS = 8
_ALWAYS_ADMITTED = 8
_FEW_CALLERS = 50

TOO_MUCH_WAITING = "You have too many requests waiting. Let them finish, and then try again."
TOO_MUCH_HELD = (
    "Your unfinished requests and unread replies take up your whole share of memory. "
    "Finish or close some, and then try again."
)


class Account(NamedTuple):
    """Whose share is used. A group has a share too, so that more tokens do not buy more."""

    caller: str
    group: str


@dataclass
class _Queue:
    turns: asyncio.Semaphore
    length: int = 0
    done: int = 0
    seconds: float = 0

    @property
    def is_overloaded(self) -> bool:
        """Judged by the processor time of its work so far, once there is a second of that."""
        is_known = self.seconds > 1 and self.length > _ALWAYS_ADMITTED
        return is_known and self.length * self.seconds / self.done > MAX_BACKLOG_SECONDS


class _Queues:
    """A queue for each key that is in use."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._queues: dict[str, _Queue] = {}

    @asynccontextmanager
    async def turn(self, key: str, *, patient: bool) -> AsyncIterator[_Queue]:
        queue = self._queues.get(key) or _Queue(asyncio.Semaphore(self._at_once))
        if not patient and (queue.length >= MAX_WAITING or queue.is_overloaded):
            raise RateLimited(TOO_MUCH_WAITING)
        self._queues[key], arrived = queue, monotonic()
        queue.length += 1
        try:
            async with queue.turns:
                is_late = monotonic() - arrived > MAX_WAIT_SECONDS
                if not patient and (is_late or queue.is_overloaded):
                    raise RateLimited(TOO_MUCH_WAITING)
                yield queue
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[key]


class Turn(NamedTuple):
    threads: ThreadPoolExecutor
    queues: tuple[_Queue, ...]

    async def run(self, work: Callable[[], T], budget: Budget) -> T:
        """Do blocking work in a thread. If cancelled, it keeps the turn until it has stopped."""
        loop = asyncio.get_running_loop()
        running = loop.run_in_executor(self.threads, copy_context().run, budget.run, work)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            budget.abandon()
            with CancelScope(shield=True):
                await asyncio.gather(running, return_exceptions=True)
            raise
        finally:
            for queue in self.queues:
                queue.done, queue.seconds = queue.done + 1, queue.seconds + budget.seconds


class Lane:
    """One kind of work. Callers take turns, and one who has too much waiting is refused."""

    def __init__(self, *, each_caller: int, each_group: int) -> None:
        self._callers, self._groups = _Queues(each_caller), _Queues(each_group)
        self._threads = ThreadPoolExecutor(_THREADS)

    @asynccontextmanager
    async def turn(self, account: Account, *, patient: bool = False) -> AsyncIterator[Turn]:
        """`patient` work, such as a subscriber's next event, waits however long it must."""
        async with (
            self._callers.turn(account.caller, patient=patient) as own,
            self._groups.turn(account.group, patient=patient) as shared,
        ):
            yield Turn(self._threads, (own, shared))


class Quota:
    """How much of something each caller and each group holds, and the whole process."""

    def __init__(self, *, each_caller: int, each_group: int, in_all: int, assured: int) -> None:
        """A caller who holds less than `assured` is not refused for what a few others hold."""
        self._limits, self._assured = (each_caller, each_group, in_all), assured
        self._callers: dict[str, Counter[str]] = {}
        self._groups, self._total = Counter[str](), 0

    def is_used_up(self, account: Account) -> bool:
        callers = self._callers.get(account.group)
        if not callers or (callers[account.caller] < self._assured and len(callers) < _FEW_CALLERS):
            return False
        held = callers[account.caller], self._groups[account.group], self._total
        return any(map(ge, held, self._limits))

    @contextmanager
    def holding(self, account: Account, amount: int) -> Iterator[None]:
        self._add(account, amount)
        try:
            yield
        finally:
            self._add(account, -amount)

    def _add(self, account: Account, amount: int) -> None:
        callers = self._callers.setdefault(account.group, Counter())
        callers[account.caller] += amount
        self._groups[account.group] += amount
        self._total += amount
        if not callers[account.caller]:
            del callers[account.caller]
        if not callers:
            del self._callers[account.group], self._groups[account.group]


class Shares:
    """Everything that a process's callers compete for. Use it only on the event loop."""

    def __init__(self) -> None:
        self.event_loop = Lane(each_caller=2, each_group=4)
        self.reads = Lane(each_caller=1, each_group=2)
        self.writes = Lane(each_caller=1, each_group=2)
        self.transfers = Lane(each_caller=1, each_group=2)
        self.large_imports = Lane(each_caller=1, each_group=1)
        self.open_transfers = Quota(each_caller=4, each_group=12, in_all=100, assured=0)
        self.layouts = Lane(each_caller=1, each_group=1)
        self.memory = Quota(
            each_caller=32 * MB, each_group=48 * MB, in_all=64 * MB, assured=MB // 4
        )
        self.subscriptions = Quota(each_caller=5250, each_group=5250, in_all=5500, assured=2)
        self.websockets = Quota(each_caller=5250, each_group=5500, in_all=5500, assured=2)
