"""Delivering one webhook's events in order, for as long as this process holds its lease."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from awen_api.base.batcher import Batcher
from awen_api.base.metrics import WEBHOOK_ATTEMPTS
from awen_api.features.events.event import Event, EventPage
from awen_api.features.webhooks import discord, progress
from awen_api.features.webhooks.addresses import parse_address
from awen_api.features.webhooks.backlog import Backlog, read_backlog
from awen_api.features.webhooks.encryption import key_of
from awen_api.features.webhooks.lookups import Lookups
from awen_api.features.webhooks.messages import body_for, event_for_test
from awen_api.features.webhooks.outcomes import Outcome, Unreachable, outcome_of
from awen_api.features.webhooks.posting import Endpoint
from awen_api.features.webhooks.signing import signed_headers
from awen_api.problems import FAILED
from awen_api.service import Service
from awen_api.storage.engines import Unavailable
from awen_api.storage.webhook_records import StoredWebhook, WebhookFormat
from awen_api.storage.webhooks import Lease, Update, update_all

# Changes come in bursts, so a sender waits this long for more before it gives up its lease.
LINGER_SECONDS = 10

logger = logging.getLogger(__name__)


class Shared:
    """What all the senders of a process use."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.lookups = Lookups()
        self.updates = Batcher[Update, StoredWebhook](partial(update_all, service.database))
        # Retries read in a thread of their own, so that no number of them delays a new event.
        self.readers, self.retry_reader = ThreadPoolExecutor(2), ThreadPoolExecutor(1)


class _LeaseLost(Exception):
    """The webhook has been deleted, or another process has taken it over."""


class Sender:
    """It stores the cursor after each event, so a kill repeats at most the one under way."""

    def __init__(self, shared: Shared, lease: Lease, webhook: StoredWebhook) -> None:
        self.lease, self.webhook = lease, webhook
        self._shared = shared
        self._woken = asyncio.Event()
        self._is_stopping = False
        self._leave_at = time.time() + LINGER_SECONDS
        self._endpoint: Endpoint | None = None
        # Getting past changes that hold nothing to send is not worth a write each.
        self._passed: StoredWebhook | None = None

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        """Leave once the attempt under way has ended."""
        self._is_stopping = True
        self.wake()

    async def run(self) -> None:
        """While the database is away, it just ends. The lease lapses, and is claimed again."""
        with suppress(_LeaseLost, Unavailable):
            try:
                while not self._is_stopping and await self._step():
                    pass
            except (_LeaseLost, Unavailable):
                raise
            except Exception:
                logger.exception("Webhook %s could not be served.", self.lease.webhook)
                self._passed = None
                await self._record(None, Outcome(FAILED))
            finally:
                if self._endpoint:
                    await self._endpoint.close()
            await self.release()

    async def release(self) -> None:
        change = partial(progress.after_passing, self._passed or self.webhook)
        await self._shared.updates.look_up(Update(self.lease, change, release=True))

    async def _step(self) -> bool:
        """Do the next thing, and say whether to stay for another."""
        self._woken.clear()
        webhook, is_due, page, revision = await self._read()
        if not is_due:
            if webhook.due_at is None or webhook.due_at > time.time() + LINGER_SECONDS:
                return False
            await self._sleep_until(webhook.due_at)
        elif test := webhook.pending_test:
            outcome = await self._post(event_for_test(test))
            await self._update(partial(progress.after_test, webhook, outcome, time.time()))
        elif not page:
            await self._update(partial(progress.without_seat, webhook))
        elif page.events:
            await self._deliver(page.events)
        else:
            return await self._pass(page, revision)
        return True

    async def _read(self) -> Backlog:
        shared = self._shared
        threads = shared.retry_reader if self.webhook.attempts else shared.readers
        passed = self._passed.cursor if self._passed else ""
        read = partial(read_backlog, shared.service, self.lease, passed)
        if not (backlog := await asyncio.get_running_loop().run_in_executor(threads, read)):
            raise _LeaseLost
        self.webhook = backlog.webhook
        return backlog

    async def _deliver(self, events: Sequence[Event]) -> None:
        version = self.webhook.version
        for event in events:
            outcome = await self._post(event)
            await self._record(event, outcome)
            has_changed = self.webhook.version != version
            if outcome.problem or outcome.wait or has_changed or self._is_stopping:
                return

    async def _pass(self, page: EventPage, revision: int) -> bool:
        """Move past an empty page, and at the end of the log wait for more."""
        if self.webhook.attempts:  # The event that it was stuck on is no longer in its view.
            await self._update(progress.unstuck)
            return True
        if not self._passed or self._passed.cursor != page.cursor:
            self._leave_at = time.time() + LINGER_SECONDS
        caught_up = self.webhook.caught_up if page.more else revision
        self._passed = self.webhook.but(cursor=page.cursor, caught_up=caught_up)
        return page.more or await self._sleep_until(self._leave_at)

    async def _sleep_until(self, end: float) -> bool:
        """Says whether it was woken before then."""
        with suppress(TimeoutError):
            async with asyncio.timeout(end - time.time()):
                return await self._woken.wait()
        return False

    async def _post(self, event: Event) -> Outcome:
        webhook, service = self.webhook, self._shared.service
        credentials = key_of(service).decrypt(webhook.id, webhook.credentials)
        address = parse_address(credentials.url)
        if webhook.format is WebhookFormat.DISCORD:
            address = discord.confirming(address)
        if not self._endpoint or self._endpoint.address != address:
            if self._endpoint:
                await self._endpoint.close()
            resolve = partial(self._shared.lookups.resolve, webhook.campaign)
            self._endpoint = Endpoint(address, service.webhooks.allowed, resolve)
        body, now = body_for(webhook, event), time.time()
        headers = signed_headers(event.id, now, body, credentials.secrets_at(now))
        try:
            reply = await self._endpoint.post(headers, body)
            outcome = outcome_of(reply, webhook.format, time.time())
        except Unreachable as error:
            outcome = Outcome(str(error))
        WEBHOOK_ATTEMPTS.labels("failed" if outcome.problem else "delivered").inc()
        return outcome

    async def _record(self, event: Event | None, outcome: Outcome) -> None:
        if outcome.problem and not self.webhook.attempts:
            logger.info("Webhook %s is failing: %s", self.webhook.id, outcome.problem)
        await self._update(partial(progress.after_event, self.webhook, event, outcome, time.time()))

    async def _update(self, change: Callable[[StoredWebhook], StoredWebhook]) -> None:
        if not (changed := await self._shared.updates.look_up(Update(self.lease, change))):
            raise _LeaseLost
        self.webhook = changed
