"""Following a feed of a campaign's changes or events. It is pulled: a slow client falls behind."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, Protocol

from awen_api.base.budget import reply_bytes
from awen_api.base.metrics import SUBSCRIBERS
from awen_api.base.notifier import POLL_SECONDS, Channel
from awen_api.context import RequestContext
from awen_api.storage.database import Database
from awen_api.storage.engines import Unavailable
from awen_api.storage.polling import campaign_states
from awen_api.storage.tokens import check_all_of
from awen_core.campaign.viewers import Viewer
from awen_core.refusals import RateLimited
from awen_core.values import Value

_A_CROWD = 10  # For more subscribers than this, one query checks all the campaign's tokens.
_CHECKED = object()
_QUICK_TO_SEND_BYTES = 256 * 1024
_SENT_BYTES_A_SECOND = 400 * 1024**2  # As a budget counts them.
_PAGE_OVERHEAD = 20  # A page's views and documents, for each byte of its JSON.


class Selection(Hashable, Protocol):
    """What a subscriber asked to be told of each item. Equal selections give equal replies."""

    @property
    def is_cheap(self) -> bool: ...

    def reply_to(self, event: Any, context: RequestContext) -> Any:
        """This blocks."""


class Page(NamedTuple):
    items: Sequence[Value]
    place: Hashable
    """Where it leaves its reader."""
    revision: int
    """The latest revision that it completes."""
    more: bool
    size: int
    """Roughly its bytes as JSON."""
    seats: frozenset[str | None] | None = None
    """If it was read for an onlooker: the seats that may see something else."""

    def serves(self, viewer: Viewer) -> bool:
        return _serves(self.seats, viewer)


Shared = Callable[[Viewer | None, Callable[[], Page]], Page]
"""Gives the page that this process has already read for a viewer, or else reads it."""


class Feed(Hashable, Protocol):
    """Equal feeds give one viewer equal pages."""

    def start(self, revision: int) -> Hashable:
        """The place from which to read, for a campaign that is now at this revision."""

    def read(self, context: RequestContext, place: Any, shared: Shared) -> Page:
        """This blocks."""


class _Step(NamedTuple):
    """Where a page leaves its subscriber, and what to send them."""

    place: Hashable
    revision: int
    more: bool
    replies: Sequence[Any] = ()
    size: int = 0
    seats: frozenset[str | None] | None = None
    """As for its page."""


def _serves(seats: frozenset[str | None] | None, viewer: Viewer) -> bool:
    """Whether what was read for an onlooker is just what this viewer would get."""
    if seats is None or viewer.is_guide:
        return False
    return viewer.player is None or viewer.player not in seats


def require_room_to_subscribe(context: RequestContext) -> None:
    if context.service.shares.subscriptions.is_used_up(context.scheduler.account):
        raise RateLimited("There are too many open subscriptions. Close some, or try again later.")


@contextmanager
def subscription(context: RequestContext) -> Iterator[None]:
    """Count one against the caller's share. Meanwhile they wait for other shares, unrefused."""
    require_room_to_subscribe(context)
    context.scheduler.is_patient = True
    with context.service.shares.subscriptions.holding(context.scheduler.account, 1):
        yield


async def follow(
    context: RequestContext, feed: Feed, place: Hashable | None, selection: Selection
) -> AsyncGenerator[Any, None]:
    """A reply for every item after `place`, once and in order, while the token stays valid."""
    campaign, _ = context.caller.require_seat()
    notifier, poll = context.service.notifier, partial(_poll, context.service.database)
    with notifier.listening(campaign, poll) as channel, SUBSCRIBERS.track_inprogress():
        subscriber = _Subscriber(context, channel, feed, selection)
        seen = channel.notifications
        step = await subscriber.start(place)
        while not notifier.closed:
            for index in range(len(step.replies)):
                yield step.replies[index]
            step = step._replace(replies=())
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
        self, context: RequestContext, channel: Channel, feed: Feed, selection: Selection
    ) -> None:
        self._context, self._channel = context, channel
        self._feed, self._selection = feed, selection
        _, self._viewer = context.caller.require_seat()

    async def start(self, place: Hashable | None) -> _Step:
        revision = await self._context.revalidate()
        return await self._step(self._feed.start(revision) if place is None else place, revision)

    async def advance(self, last: _Step) -> _Step:
        revision = await self._check_token()
        if revision == last.revision and not last.more:
            return last
        return await self._step(last.place, revision)

    async def _check_token(self) -> int:
        token, shared = self._context.caller.id, self._channel.shared
        database = self._context.service.database
        if database.is_local and self._channel.subscribers > _A_CROWD and _CHECKED not in shared:
            shared.update(check_all_of(database, self._context.caller.require_seat()[0]).items())
            shared[_CHECKED] = True
        if token not in shared:
            await self._context.scheduler.pace()
        if token not in shared:
            shared[token] = await self._context.revalidate()
        revision: int = shared[token]
        return revision

    async def _step(self, place: Hashable, revision: int) -> _Step:
        span = self._feed, place, revision
        if not self._shared_step(span):
            await self._context.scheduler.pace()
        await self._context.scheduler.wait_for_memory()
        work, cheap = partial(self._read_step, span, place), self._selection.is_cheap
        step = self._shared_step(span) or await self._context.run_read(work, cheap=cheap)
        if step.size > _QUICK_TO_SEND_BYTES:  # It is written out again for each subscriber.
            await self._context.scheduler.pace(step.size / _SENT_BYTES_A_SECOND)
        if step.revision != revision:  # It may tell of things later than the token's last check.
            await self._context.revalidate()
        return step

    def _read_step(self, span: object, place: Hashable) -> _Step:
        """Replies that only repeat an onlooker's page serve everyone whom that page serves."""
        if step := self._shared_step(span):
            return step
        page = self._feed.read(self._context, place, partial(self._shared_page, span))
        looks = self._context.looks
        replies = [self._selection.reply_to(item, self._context) for item in page.items]
        step = _Step(page.place, page.revision, page.more, replies, reply_bytes(), page.seats)
        is_common = page.serves(self._viewer) and self._context.looks == looks
        key = span, None if is_common else self._viewer, self._selection
        self._channel.share(key, step, step.size)
        return step

    def _shared_step(self, span: object) -> _Step | None:
        common: _Step | None = self._channel.shared.get((span, None, self._selection))
        if common and _serves(common.seats, self._viewer):
            return common
        own: _Step | None = self._channel.shared.get((span, self._viewer, self._selection))
        return own

    def _shared_page(self, span: object, viewer: Viewer | None, read: Callable[[], Page]) -> Page:
        page: Page | None = self._channel.shared.get((span, viewer))
        if page is None:
            page = read()
            self._channel.share((span, viewer), page, _PAGE_OVERHEAD * page.size)
        return page


async def _poll(database: Database, campaigns: list[str]) -> Mapping[str, object]:
    try:
        return await asyncio.to_thread(campaign_states, database, campaigns)
    except Unavailable:
        return {}
