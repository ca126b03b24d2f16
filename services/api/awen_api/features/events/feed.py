"""Reading events a page at a time, forwards or back."""

from collections.abc import Iterable, Iterator
from time import thread_time

from awen_api.context import RequestContext
from awen_api.features.events.actions import Action, actions
from awen_api.features.events.event import Event, EventPage
from awen_api.features.events.filters import EventFilter
from awen_api.features.events.ids import is_whole, latest_cursor, read_cursor, revision_of
from awen_api.features.paging import PAGE_BYTES, Window, check_page_size
from awen_api.storage.past import is_newly_restored
from awen_core.campaign.viewers import Viewer
from awen_core.refusals import Conflict

DEFAULT_EVENTS = 100
_SECONDS_A_PAGE = 1
_LOG_BYTES_A_PAGE = 4 * 1024**2
_FEWEST_ACTIONS_READ = 50


def read_events(
    context: RequestContext, window: Window, wanted: EventFilter, viewer: Viewer | None = None
) -> EventPage:
    size = window.last if window.is_backwards else window.first
    size = DEFAULT_EVENTS if size is None else size
    if window.is_backwards:
        return _events_before(context, window.before, wanted, size, viewer)
    return events_after(context, window.after, wanted, size, viewer)


def events_after(
    context: RequestContext,
    after: str | None,
    wanted: EventFilter,
    first: int,
    viewer: Viewer | None = None,
) -> EventPage:
    """The next page. It is short if its events are large, or took long to find."""
    check_page_size(first)
    start, latest = checked_cursor(context, after or "0"), context.campaign.revision
    reached = revision_of(start) - (not is_whole(start))
    if reached >= latest:
        return EventPage(events=(), cursor=latest_cursor(latest), more=False)
    page = _Page(first)
    found = actions(context, viewer or context.table.viewer, wanted, reached, page.batch)
    for action in page.within_budget(found):
        if not page.takes_all(action.events(start)):
            return EventPage(events=tuple(page.events), cursor=page.events[-1].id, more=True)
        if (reached := action.revision) == latest:
            break
    reached = reached if page.is_cut_short else latest
    return EventPage(
        events=tuple(page.events), cursor=latest_cursor(reached), more=reached < latest
    )


def _events_before(
    context: RequestContext,
    before: str | None,
    wanted: EventFilter,
    last: int,
    viewer: Viewer | None,
) -> EventPage:
    check_page_size(last)
    end, latest = checked_cursor(context, before or "now"), context.campaign.revision
    page, reached, earlier = _Page(last), revision_of(end) + 1, None
    viewer = viewer or context.table.viewer
    found = actions(context, viewer, wanted, reached, page.batch, newest_first=True)
    for action in page.within_budget(found):
        if not page.takes_all([event for event in action.events() if event.id < end][::-1]):
            earlier = page.events[-1].id
            break
        reached = action.revision
    if page.is_cut_short:
        earlier = latest_cursor(reached - 1)
    cursor = end if is_whole(end) else page.events[0].id if page.events else earlier or "0"
    more = cursor < latest_cursor(latest)
    return EventPage(events=tuple(page.events[::-1]), cursor=cursor, more=more, earlier=earlier)


def checked_cursor(context: RequestContext, sent: str) -> str:
    """After a restore, a cursor from the lost past still comes before everything that is new."""
    campaign = context.campaign
    cursor = read_cursor(sent, campaign.revision)
    if revision_of(cursor) <= campaign.revision:
        return cursor
    if is_newly_restored(campaign):
        return latest_cursor(campaign.revision)
    raise Conflict(
        f"This campaign is only at revision {campaign.revision}, so that cursor is not one of its "
        'own. Start again from "now", or from 0.',
        ["now", "0"],
    )


class _Page:
    def __init__(self, most: int) -> None:
        self.events: list[Event] = []
        self.is_cut_short = False
        self.batch = max(most, _FEWEST_ACTIONS_READ)
        self._most, self._size = most, 0

    def within_budget(self, found: Iterable[Action]) -> Iterator[Action]:
        deadline, read = thread_time() + _SECONDS_A_PAGE, 0
        for count, action in enumerate(found):
            if count and (read > _LOG_BYTES_A_PAGE or thread_time() > deadline):
                self.is_cut_short = True
                return
            yield action
            read += action.bytes_read

    def takes_all(self, events: Iterable[Event]) -> bool:
        for event in events:
            if len(self.events) == self._most or self._size > PAGE_BYTES:
                return False
            self.events.append(event)
            self._size += size_of(event)
        return True


def size_of(event: Event) -> int:
    """Roughly its bytes as JSON."""
    return 400 + len(event.text) + sum(map(len, event.details))
