"""A subscriber's stream of changes. It is pulled, so a slow client only falls behind."""

import asyncio
from collections.abc import AsyncGenerator, Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple, Protocol

from awen_api.base.budget import reply_bytes
from awen_api.base.metrics import SUBSCRIBERS
from awen_api.base.notifier import POLL_SECONDS, Channel
from awen_api.context import RequestContext
from awen_api.features.revisions import EVERY_KIND, Kinds
from awen_api.features.sync.changes import Changes, changes_since
from awen_api.storage.database import Database
from awen_api.storage.engines import Unavailable
from awen_api.storage.polling import campaign_states
from awen_core.refusals import RateLimited
from awen_core.values import Value

_QUICK_TO_SEND_BYTES = 256 * 1024
_SENT_BYTES_A_SECOND = 400 * 1024**2  # As a budget counts them.
_PAGE_OVERHEAD = 20  # A page's views and documents, for each byte of its JSON.


class Selection(Hashable, Protocol):
    """What a subscriber asked to be told of each event. Equal selections give equal replies."""

    @property
    def is_cheap(self) -> bool: ...

    def reply_to(self, event: Value, context: RequestContext) -> Any:
        """This blocks."""


class _Step(NamedTuple):
    """Where a page leaves its subscriber, and what to send them, if anything."""

    revision: int
    cursor: str | None
    more: bool
    reply: Any
    size: int


async def follow(
    context: RequestContext,
    since: int | None,
    selection: Selection,
    kinds: Kinds = EVERY_KIND,
    after: str | None = None,
) -> AsyncGenerator[Any, None]:
    """A reply for every change after `since`, once and in order, while the token stays valid."""
    campaign, _ = context.caller.require_seat()
    notifier, poll = context.service.notifier, partial(_poll, context.service.database)
    with notifier.listening(campaign, poll) as channel, SUBSCRIBERS.track_inprogress():
        subscriber = _Subscriber(context, channel, selection, kinds)
        seen = channel.notifications
        step = await subscriber.start(since, after)
        while not notifier.closed:
            if step.reply:
                yield step.reply
                step = step._replace(reply=None)
            if not step.more:
                await channel.wait(seen)
            seen = channel.notifications
            try:
                step = await subscriber.advance(step)
            except (Unavailable, RateLimited):
                await asyncio.sleep(POLL_SECONDS)
                step = step._replace(more=True)


class _Subscriber:
    """Those with one token share its check, those with one viewer a page, and so on."""

    def __init__(
        self, context: RequestContext, channel: Channel, selection: Selection, kinds: Kinds
    ) -> None:
        self._context, self._channel, self._selection = context, channel, selection
        self._kinds = kinds

    async def start(self, since: int | None, after: str | None) -> _Step:
        """The first page is sent even if it is empty."""
        revision = await self._context.revalidate()
        since = revision if since is None else since
        return await self._step(since, after, revision, is_first=True)

    async def advance(self, last: _Step) -> _Step:
        revision = await self._check_token()
        if revision == last.revision:
            return last._replace(more=False)
        return await self._step(last.revision, last.cursor, revision, is_first=False)

    async def _check_token(self) -> int:
        token, shared = self._context.caller.id, self._channel.shared
        if token not in shared:
            await self._context.scheduler.pace()
        if token not in shared:
            shared[token] = await self._context.revalidate()
        revision: int = shared[token]
        return revision

    async def _step(self, since: int, after: str | None, revision: int, *, is_first: bool) -> _Step:
        span = self._context.caller.viewer, self._kinds, since, after, revision
        key = span, self._selection, is_first

        def work() -> _Step:
            step: _Step | None = self._channel.shared.get(key)
            if step:
                return step
            page = self._page(span, since, after)
            is_sent = is_first or page.changes
            reply = self._selection.reply_to(page, self._context) if is_sent else None
            step = _Step(page.revision, page.cursor, page.more, reply, reply_bytes())
            self._channel.share(key, step, step.size)
            return step

        if key not in self._channel.shared:
            await self._context.scheduler.pace()
        await self._context.scheduler.wait_for_memory()
        step: _Step | None = self._channel.shared.get(key)
        step = step or await self._context.run_read(work, cheap=self._selection.is_cheap)
        if step.size > _QUICK_TO_SEND_BYTES:  # It is written out again for each subscriber.
            await self._context.scheduler.pace(step.size / _SENT_BYTES_A_SECOND)
        if step.revision != revision:  # It may tell of things later than the token's last check.
            await self._context.revalidate()
        return step

    def _page(self, span: object, since: int, after: str | None) -> Changes:
        page: Changes | None = self._channel.shared.get(span)
        if page is None:
            page = changes_since(self._context, since, after, self._kinds)
            self._channel.share(span, page, _PAGE_OVERHEAD * page.size)
        return page


async def _poll(database: Database, campaigns: list[str]) -> Mapping[str, object]:
    try:
        return await asyncio.to_thread(campaign_states, database, campaigns)
    except Unavailable:
        return {}
