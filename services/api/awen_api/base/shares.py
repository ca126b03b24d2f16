"""Fair shares of the process: each caller waits behind their own work, and not behind others'."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from operator import ge
from time import monotonic
from typing import NamedTuple, Self, TypeVar

from anyio import CancelScope
from cachetools import LRUCache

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
    key: str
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

    async def enter(self, key: str, patient: bool) -> _Queue:
        queue = self._queues.get(key) or _Queue(key, asyncio.Semaphore(self._at_once))
        if not patient and (queue.length >= MAX_WAITING or queue.is_overloaded):
            raise RateLimited(TOO_MUCH_WAITING)
        self._queues[key], arrived = queue, monotonic()
        queue.length += 1
        try:
            await queue.turns.acquire()
        except BaseException:
            self._shorten(queue)
            raise
        if not patient and (monotonic() - arrived > MAX_WAIT_SECONDS or queue.is_overloaded):
            self.leave(queue)
            raise RateLimited(TOO_MUCH_WAITING)
        return queue

    def leave(self, queue: _Queue) -> None:
        queue.turns.release()
        self._shorten(queue)

    def _shorten(self, queue: _Queue) -> None:
        queue.length -= 1
        if not queue.length:
            del self._queues[queue.key]


class Turn:
    """For `async with`: a turn in a lane, first among a caller's work and then their group's."""

    def __init__(self, lane: "Lane", account: Account, patient: bool) -> None:
        self._lane, self._account, self._patient = lane, account, patient

    async def __aenter__(self) -> Self:
        self._own = await self._lane.callers.enter(self._account.caller, self._patient)
        try:
            self._shared = await self._lane.groups.enter(self._account.group, self._patient)
        except BaseException:
            self._lane.callers.leave(self._own)
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._lane.groups.leave(self._shared)
        self._lane.callers.leave(self._own)

    async def run(self, work: Callable[[], T], budget: Budget) -> T:
        """Do blocking work in a thread. If cancelled, it keeps the turn until it has stopped."""
        loop = asyncio.get_running_loop()
        running = loop.run_in_executor(self._lane.threads, copy_context().run, budget.run, work)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            budget.abandon()
            with CancelScope(shield=True):
                await asyncio.gather(running, return_exceptions=True)
            raise
        finally:
            for queue in (self._own, self._shared):
                queue.done, queue.seconds = queue.done + 1, queue.seconds + budget.seconds


class Lane:
    """One kind of work. Callers take turns, and one who has too much waiting is refused."""

    def __init__(self, *, each_caller: int, each_group: int) -> None:
        self.callers, self.groups = _Queues(each_caller), _Queues(each_group)
        self.threads = ThreadPoolExecutor(_THREADS)

    def turn(self, account: Account, *, patient: bool = False) -> Turn:
        """`patient` work, such as a subscriber's next event, waits however long it must."""
        return Turn(self, account, patient)


class Quota:
    """How much of something each caller and each group holds, and the whole process."""

    def __init__(self, *, each_caller: int, each_group: int, in_all: int, assured: int) -> None:
        """A caller who holds less than `assured` is not refused for what a few others hold."""
        self._limits, self._assured = (each_caller, each_group, in_all), assured
        self._callers: dict[str, dict[str, int]] = {}
        self._groups: dict[str, int] = {}
        self._total = 0

    def is_used_up(self, account: Account) -> bool:
        if not (callers := self._callers.get(account.group)):
            return False
        own = callers.get(account.caller, 0)
        if own < self._assured and len(callers) < _FEW_CALLERS:
            return False
        return any(map(ge, (own, self._groups[account.group], self._total), self._limits))

    def holding(self, account: Account, amount: int) -> "Holding":
        return Holding(self, account, amount)

    def add(self, account: Account, amount: int) -> None:
        caller, group = account
        callers = self._callers.setdefault(group, {})
        callers[caller] = callers.get(caller, 0) + amount
        self._groups[group] = self._groups.get(group, 0) + amount
        self._total += amount
        if not callers[caller]:
            del callers[caller]
        if not callers:
            del self._callers[group], self._groups[group]


@dataclass(slots=True)
class Holding:
    """For `with`: an amount that counts against a quota until the block ends."""

    quota: Quota
    account: Account
    amount: int

    def __enter__(self) -> None:
        self.quota.add(self.account, self.amount)

    def __exit__(self, *_: object) -> None:
        self.quota.add(self.account, -self.amount)


class Shares:
    """Everything that a process's callers compete for. Use it only on the event loop."""

    def __init__(self) -> None:
        self.event_loop = Lane(each_caller=2, each_group=4)
        self.next_tries_on_event_loop = LRUCache[str, float](1000)
        self.reads = Lane(each_caller=1, each_group=2)
        self.writes = Lane(each_caller=1, each_group=2)
        self.transfers = Lane(each_caller=1, each_group=2)
        self.large_imports = Lane(each_caller=1, each_group=1)
        self.open_transfers = Quota(each_caller=12, each_group=24, in_all=100, assured=0)
        self.layouts = Lane(each_caller=1, each_group=1)
        self.memory = Quota(
            each_caller=16 * MB, each_group=32 * MB, in_all=64 * MB, assured=MB // 4
        )
        self.subscriptions = Quota(each_caller=5250, each_group=5250, in_all=5500, assured=2)
        self.websockets = Quota(each_caller=5250, each_group=5500, in_all=5500, assured=2)
