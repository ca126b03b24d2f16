"""The event loop on which all of a process's senders run, and the renewal of their leases.

Each is a task with a connection of its own, so a slow receiver holds nothing that another needs.
"""

import asyncio
import logging
import time
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Thread
from typing import NamedTuple

from awen_api.context import new_id
from awen_api.features.webhooks.sender import Sender, Shared
from awen_api.service import Service
from awen_api.storage import webhooks
from awen_api.storage.webhook_records import StoredWebhook
from awen_api.storage.webhooks import Lease

LEASE_SECONDS = 6
# A sender whose lease has not been renewed is stopped a second before another may claim it.
_TRUSTED_SECONDS = LEASE_SECONDS - 1
_RENEW_SECONDS = 1.5
_GRACE_SECONDS = 2

logger = logging.getLogger(__name__)


class _Running(NamedTuple):
    sender: Sender
    task: asyncio.Task[None]


class Senders:
    """Its public methods are for another thread than the loop's."""

    def __init__(self, service: Service) -> None:
        self._service, self._shared = service, Shared(service)
        self._running: dict[str, _Running] = {}
        self._deadlines: dict[str, asyncio.TimerHandle] = {}
        self._closing = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def claim(self, ids: Collection[str]) -> None:
        """Start a sender for each of these webhooks that no other process gets first."""
        token, now, since = new_id(), time.time(), self._loop.time()
        for webhook in webhooks.claim(self._service.database, ids, token, now, now + LEASE_SECONDS):
            self._loop.call_soon_threadsafe(self._start, Lease(webhook.id, token), webhook, since)

    def wake(self, ids: Iterable[str]) -> None:
        """Those that another process holds are passed over."""
        self._loop.call_soon_threadsafe(self._wake, ids)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        renewing = asyncio.create_task(self._keep_renewing())
        await self._closing.wait()
        if running := [*self._running.values()]:
            for sender, _ in running:
                sender.stop()
            await asyncio.wait([task for _, task in running], timeout=_GRACE_SECONDS)
            interrupted = [sender for sender, task in running if task.cancel()]
            await asyncio.gather(*(task for _, task in running), return_exceptions=True)
            await asyncio.gather(*(each.release() for each in interrupted), return_exceptions=True)
        renewing.cancel()

    def _start(self, lease: Lease, webhook: StoredWebhook, since: float) -> None:
        if earlier := self._running.get(webhook.id):
            earlier.task.cancel()
        sender = Sender(self._shared, lease, webhook)
        self._running[webhook.id] = running = _Running(sender, asyncio.create_task(sender.run()))
        running.task.add_done_callback(partial(self._forget, running))
        self._trust(webhook.id, since)

    def _forget(self, ended: _Running, _: object) -> None:
        webhook = ended.sender.webhook
        if self._running.get(webhook.id) is ended:
            del self._running[webhook.id]
            self._deadlines.pop(webhook.id).cancel()
        self._service.webhook_wakeups.wake(webhook.campaign)  # It may have changed meanwhile.

    def _wake(self, ids: Iterable[str]) -> None:
        for running in filter(None, map(self._running.get, ids)):
            running.sender.wake()

    def _trust(self, id: str, since: float) -> None:
        if deadline := self._deadlines.get(id):
            deadline.cancel()
        cancel = self._running[id].task.cancel
        self._deadlines[id] = self._loop.call_at(since + _TRUSTED_SECONDS, cancel)

    async def _keep_renewing(self) -> None:
        with ThreadPoolExecutor(1) as thread:
            while True:
                await asyncio.sleep(_RENEW_SECONDS)
                if self._running:
                    try:
                        await self._renew(thread)
                    except Exception as error:
                        logger.warning("Webhooks' leases could not be renewed: %s", error)

    async def _renew(self, thread: ThreadPoolExecutor) -> None:
        before, since = [*self._running.values()], self._loop.time()
        leases = [sender.lease for sender, _ in before]
        renew = partial(webhooks.renew, self._service.database, leases, time.time() + LEASE_SECONDS)
        held = await self._loop.run_in_executor(thread, renew)
        for running, lease in zip(before, leases, strict=True):
            if lease not in held:
                running.task.cancel()
            elif self._running.get(lease.webhook) is running:
                self._trust(lease.webhook, since)
