"""A recap: the events of a span of play that make its story, in Markdown."""

from datetime import datetime
from itertools import islice, pairwise
from time import thread_time
from typing import Any

from pydantic import AwareDatetime

from awen_api.context import RequestContext
from awen_api.features.events.actions import actions
from awen_api.features.events.event import Event
from awen_api.features.events.feed import checked_cursor, size_of
from awen_api.features.events.filters import EventFilter
from awen_api.features.events.hindsight import Hindsight
from awen_api.features.events.ids import is_whole, latest_cursor, revision_of
from awen_api.features.events.story import IN_A_STORY, write_story
from awen_api.features.paging import PAGE_BYTES
from awen_api.features.revisions import Span
from awen_api.storage.past import last_revision_at, times_through, undone_since
from awen_core.campaign.campaigns import campaign_of
from awen_core.campaign.viewers import Viewer
from awen_core.games import game_of
from awen_core.refusals import InvalidInput
from awen_core.values import Value

MAX_ACTIONS = 5000
BREAK_SECONDS = 6 * 3600
_SECONDS = 3
_LOG_BYTES = 8 * 1024**2
_BATCH = 200
_ROLLS = EventFilter.of(["exchange.rolled"])


class RecapSpan(Value):
    after: str | None = None
    """An event's `id`, a page's `cursor` or a revision, to start after."""
    through: str | None = None
    """Likewise, to end with."""
    since: AwareDatetime | None = None
    """The time to start at."""
    until: AwareDatetime | None = None
    """The time to end at."""


class Recap(Value):
    """The story of a span of play."""

    markdown: str
    """The text."""
    cursor: str
    """Where it ends. Send this as `after` for a recap of what comes next."""
    more: bool
    """Whether the span is too long for one recap, so that this ends early."""


def write_recap(context: RequestContext, span: RecapSpan, viewer: Viewer) -> Recap:
    start, end = _bounds(context, span, viewer)
    events, reached = _read(context, viewer, start, end)
    undone = undone_since(context.campaign, revision_of(start))
    events = [event for event in events if event.revision not in undone]
    party = _standings(context, viewer, revision_of(reached), events)
    markdown = write_story(
        campaign_of(context.table).name, events, party, is_cut_short=reached < end
    )
    return Recap(markdown=markdown, cursor=reached, more=reached < end)


def _bounds(context: RequestContext, span: RecapSpan, viewer: Viewer) -> tuple[str, str]:
    starts = _cursors(context, span.after, span.since, is_start=True)
    end = min(_cursors(context, span.through or "now", span.until, is_start=False))
    if (span.since and span.until and span.since > span.until) or (
        span.after and span.through and checked_cursor(context, span.after) > end
    ):
        raise InvalidInput("This span ends before it starts.")
    start = max(starts) if starts else _start_of_evening(context, revision_of(end), viewer)
    return start, max(start, end)


def _cursors(
    context: RequestContext, cursor: str | None, time: datetime | None, *, is_start: bool
) -> list[str]:
    cursors = [checked_cursor(context, cursor)] if cursor else []
    if time:
        at = time.timestamp() + (-1e-6 if is_start else 1e-6)
        cursors.append(latest_cursor(last_revision_at(context.campaign, at)))
    return cursors


def _read(context: RequestContext, viewer: Viewer, start: str, end: str) -> tuple[list[Event], str]:
    """The events of the span's story, and the cursor that they reach."""
    events: list[Event] = []
    first = revision_of(start) - (not is_whole(start))
    deadline, size, read = thread_time() + _SECONDS, 0, 0
    for count, action in enumerate(actions(context, viewer, IN_A_STORY, first, _BATCH)):
        if action.revision > revision_of(end):
            break
        if (
            count == MAX_ACTIONS
            or size > PAGE_BYTES
            or read > _LOG_BYTES
            or thread_time() > deadline
        ):
            return events, latest_cursor(action.revision - 1)
        told = [event for event in action.events(start) if event.id <= end]
        events += told
        size, read = size + sum(map(size_of, told)), read + action.bytes_read
    return events, end


def _standings(
    context: RequestContext, viewer: Viewer, revision: int, events: list[Event]
) -> list[tuple[str, str]]:
    """How the players' characters who took part were left."""
    game = game_of(context.table)
    hindsight = Hindsight(Span(context, [revision], None), viewer)
    table = hindsight.table_at(revision)
    ids = (c.id for event in events for c in event.concerns if c.kind == game.character.kind)
    seen = (table.seen(game.character, id) for id in dict.fromkeys(ids))
    sheets: list[Any] = [each.view(table) for each in seen if each and vars(each)["player"]]
    return [(sheet.name, game.standing(sheet)) for sheet in sheets]


def _start_of_evening(context: RequestContext, end: int, viewer: Viewer) -> str:
    """An evening is a run of actions with no long break. This is the last that had a roll in it.

    So the Guide's preparations on a later day do not take its place, and nor do secret rolls.
    """
    newest_first = actions(context, viewer, _ROLLS, end + 1, _BATCH, newest_first=True)
    rolled = (each.revision for each in islice(newest_first, MAX_ACTIONS) if any(each.events()))
    times = times_through(context.campaign, next(rolled, end), MAX_ACTIONS)
    breaks = (
        revision for (_, later), (revision, at) in pairwise(times) if later - at > BREAK_SECONDS
    )
    return latest_cursor(next(breaks, times[-1][0] - 1 if times else 0))
