"""A subscriber's stream of changes. It is pulled, so a slow client only falls behind."""

from collections.abc import AsyncGenerator
from functools import partial

from awen_api.base.metrics import SUBSCRIBERS
from awen_api.base.notifier import Channel
from awen_api.context import RequestContext
from awen_api.features.sync.changes import Changes, changes_since
from awen_api.storage.engines import Unavailable

_SHORT_CATCH_UP = 10


async def follow(context: RequestContext, since: int | None) -> AsyncGenerator[Changes, None]:
    """Every change after `since`, once and in order, for as long as the token stays valid."""
    campaign, _ = context.caller.require_seat()
    with context.service.notifier.listening(campaign) as channel, SUBSCRIBERS.track_inprogress():
        changed = channel.changed
        revision = await context.revalidate()
        page = await _page(context, channel, revision if since is None else since, revision)
        yield page
        while not context.service.notifier.closed:
            if not page.more:
                await changed.wait()
            changed = channel.changed
            try:
                revision = await context.revalidate()
                if revision == page.revision:
                    continue
                page = await _page(context, channel, page.revision, revision)
            except Unavailable:
                await changed.wait()
                continue
            if page.changes:
                yield page


async def _page(context: RequestContext, channel: Channel, since: int, revision: int) -> Changes:
    """Subscribers with the same viewer and the same revision share one page."""
    key, is_short = (context.caller.viewer, since, revision), revision - since <= _SHORT_CATCH_UP
    page: Changes | None = channel.pages.get(key)
    if page is None:
        page = await context.run_read(partial(changes_since, context, since), cheap=is_short)
        if is_short:
            channel.pages[key] = page
    return page
