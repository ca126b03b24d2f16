"""A subscriber's stream of changes. It is pulled, so a slow client only falls behind."""

from collections.abc import AsyncGenerator
from functools import partial

from awen_api.live.sync import Changes, changes_since
from awen_api.visit import Visit

_SHORT_CATCH_UP = 10


async def follow(visit: Visit, since: int | None) -> AsyncGenerator[Changes, None]:
    """Every change after `since`, once and in order, for as long as the token stays valid."""
    campaign, viewer = visit.caller.seat()
    with visit.service.bells.listening(campaign) as bell:
        greeted = False
        while True:
            rung = bell.rung
            revision = await visit.look_again()
            since = revision if since is None else since
            if greeted and since == revision:
                await rung.wait()
                continue
            # Subscribers who see alike and stand at the same revision share one page.
            key, is_short = (viewer, since, revision), revision - since <= _SHORT_CATCH_UP
            page = bell.pages.get(key)
            if page is None:
                page = await visit.reading(partial(changes_since, visit, since), brief=is_short)
                if is_short:
                    bell.pages[key] = page
            since = page.revision
            if page.changes or not greeted:
                greeted = True
                yield page
