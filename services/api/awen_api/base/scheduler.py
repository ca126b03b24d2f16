"""Where and when one request's blocking work runs: in its caller's turn, and within a budget."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from time import monotonic
from typing import TypeVar

from starlette.types import Receive

from awen_api.base.budget import EVENT_LOOP, UNLIMITED, Budget, Limits, abandoned
from awen_api.base.shares import TOO_MUCH_HELD, Account, Lane, Shares
from awen_core.refusals import RateLimited, TooCostly

T = TypeVar("T")

_RECHECK_SECONDS = 0.5
_UNWATCHED_SECONDS = 0.02
_WAIT_A_SECOND_WASTED = 20


class Scheduler:
    def __init__(self, shares: Shares, account: Account) -> None:
        self.shares = shares
        self.account = account
        self.receive: Receive | None = None  # Over HTTP, this tells when the client has left.
        self.is_patient = False  # Whether to wait for a share that is used up, and not be refused.

    async def pace(self, seconds: float = 0) -> None:
        """Let other callers have the event loop before this one uses it again."""
        async with self.shares.event_loop.turn(self.account, patient=self.is_patient):
            await self.wait_for_memory()
            await asyncio.sleep(seconds)

    def run_on_event_loop(self, work: Callable[[], T]) -> T:
        """Work that proves too costly holds everyone up, so its campaign gets no try for a time."""
        next_tries, budget = self.shares.next_tries_on_event_loop, Budget(EVENT_LOOP)
        if next_tries.get(self.account.group, 0) > monotonic():
            raise TooCostly("The event loop has no time for this.")
        try:
            return budget.run(work)
        except TooCostly:
            next_tries[self.account.group] = monotonic() + _WAIT_A_SECOND_WASTED * budget.seconds
            raise

    async def run(self, lane: Lane, work: Callable[[], T], limits: Limits) -> T:
        budget = Budget(limits)
        with self._when_client_leaves(budget.abandon):
            async with lane.turn(self.account, patient=self.is_patient) as turn:
                await self.wait_for_memory()
                if budget.is_abandoned and lane is not self.shares.writes:
                    raise abandoned()
                return await turn.run(work, budget)

    async def download(self, pieces: Iterator[T]) -> AsyncIterator[T]:
        """Make each piece of a reply that has begun, once the client has read the one before."""
        self.is_patient, self.receive = True, None  # The response itself watches the client.
        make = partial(next, pieces, None)
        while (piece := await self.run(self.shares.transfers, make, UNLIMITED)) is not None:
            yield piece

    async def unless_client_leaves(self, work: Awaitable[T]) -> T:
        task = asyncio.ensure_future(work)
        try:
            with self._when_client_leaves(task.cancel):
                await asyncio.wait([task])
        finally:
            task.cancel()
        if task.cancelled():
            raise abandoned()
        return task.result()

    def holding(self, size: int) -> AbstractContextManager[None]:
        """Count bytes against the caller's share of memory, for as long as a block runs."""
        return self.shares.memory.holding(self.account, size)

    async def wait_for_memory(self) -> None:
        """Refuse a caller whose share of memory is used up, unless the work is patient."""
        while self.shares.memory.is_used_up(self.account):
            if not self.is_patient:
                raise RateLimited(TOO_MUCH_HELD)
            await asyncio.sleep(_RECHECK_SECONDS)

    @contextmanager
    def _when_client_leaves(self, stop: Callable[[], object]) -> Iterator[None]:
        """Most work is over too soon to be worth watching, so the watch begins a little later."""

        async def watch() -> None:
            if receive := self.receive:
                while (await receive())["type"] != "http.disconnect":
                    pass
                stop()

        loop = asyncio.get_running_loop()
        watchers: list[asyncio.Task[None]] = []
        timer = loop.call_later(
            _UNWATCHED_SECONDS, lambda: watchers.append(loop.create_task(watch()))
        )
        try:
            yield
        finally:
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()
