"""A subscriber's stream of changes. It is pulled, so a slow client only falls behind."""

from collections.abc import AsyncGenerator
from functools import partial

from awen_api.base.notifier import Bell
from awen_api.features.sync.changes import Changes, changes_since
from awen_api.base.metrics import SUBSCRIBERS
from awen_api.storage.engines import Unavailable
from awen_api.context import Visit

_SHORT_CATCH_UP = 10


async def follow(visit: Visit, since: int | None) -> AsyncGenerator[Changes, None]:
    """Every change after `since`, once and in order, for as long as the token stays valid."""
    campaign, _ = visit.caller.seat()
    with visit.service.bells.listening(campaign) as bell, SUBSCRIBERS.track_inprogress():
        rung = bell.rung
        revision = await visit.look_again()
        page = await _page(visit, bell, revision if since is None else since, revision)
        yield page
        while not visit.service.bells.closed:
            if not page.more:
                await rung.wait()
            rung = bell.rung
            try:
                revision = await visit.look_again()
                if revision == page.revision:
                    continue
                page = await _page(visit, bell, page.revision, revision)
            except Unavailable:
                await rung.wait()
                continue
            if page.changes:
                yield page


async def _page(visit: Visit, bell: Bell, since: int, revision: int) -> Changes:
    """Subscribers who see alike and stand at the same revision share one page."""
    key, is_short = (visit.caller.viewer, since, revision), revision - since <= _SHORT_CATCH_UP
    page: Changes | None = bell.pages.get(key)
    if page is None:
        page = await visit.reading(partial(changes_since, visit, since), brief=is_short)
        if is_short:
            bell.pages[key] = page
    return page
