"""A campaign's events: by page, as they happen, and as a recap."""

from collections.abc import AsyncGenerator
from datetime import datetime
from typing import Annotated

import strawberry

from awen_api.features.events.event import Concern, Event, EventPage
from awen_api.features.events.feed import read_events
from awen_api.features.events.filters import EventFilter, EventView
from awen_api.features.events.recap import Recap, RecapSpan, write_recap
from awen_api.features.events.subscriptions import EventFeed
from awen_api.features.following import follow
from awen_api.features.paging import Window
from awen_api.graph.identity import unique_id
from awen_api.graph.interfaces import AnyView
from awen_api.graph.loading import Link, in_reply, loader
from awen_api.graph.operations import Operation
from awen_api.graph.types import Fields, Info, declare, described
from awen_core.campaign.campaigns import CampaignView
from awen_core.games import ENTITIES
from awen_core.validation import validated

strawberry.enum(EventView, description=EventView.__doc__)

_Size = Annotated[int | None, described("How many, up to 200. By default, the first 100.")]
_Types = Annotated[
    list[str] | None,
    described('Only these types, such as "exchange.rolled" or "character.*". By default, all.'),
]
_About = Annotated[
    strawberry.ID | None, described("Only those that concern the thing with this id.")
]
_View = Annotated[EventView, described("Whose view to give.")]
_CURSOR = "An event's `id`, a page's `cursor`, a revision or \"now\""

_ENTITY = Link(Concern, lambda concern: [(ENTITIES[concern.kind], concern.id)])


def events(
    info: Info,
    after: Annotated[str | None, described(f"{_CURSOR}. By default, the beginning.")] = None,
    first: _Size = None,
    before: Annotated[str | None, described("A page's `earlier`, for the page before.")] = None,
    last: Annotated[int | None, described("How many of the latest, up to 200.")] = None,
    types: _Types = None,
    about: _About = None,
    view: _View = EventView.OWN,
) -> EventPage:
    """What has happened, oldest first."""
    window, wanted = Window(first, after, last, before), EventFilter.of(types, about)
    return in_reply(info, read_events(info.context, window, wanted, view.viewer(info.context)))


def recap(
    info: Info,
    after: Annotated[str | None, described(f"{_CURSOR}, to start after.")] = None,
    through: Annotated[str | None, described(f"{_CURSOR}, to end with.")] = None,
    since: Annotated[datetime | None, described("The time to start at.")] = None,
    until: Annotated[datetime | None, described("The time to end at.")] = None,
    view: _View = EventView.SPECTATOR,
) -> Recap:
    """The story of a span of play, in Markdown. With no start, it is that of the last evening."""
    sent = {"after": after, "through": through, "since": since, "until": until}
    span = validated(RecapSpan.model_validate, sent)
    return write_recap(info.context, span, view.viewer(info.context))


def subscribe(
    root: Operation,
    info: Info,
    after: Annotated[str | None, described(f"{_CURSOR}. By default, now.")] = None,
    types: _Types = None,
    about: _About = None,
    view: _View = EventView.OWN,
) -> AsyncGenerator[Event, None]:
    """Each event as it happens, once and in order. To resume, send the last `id` as `after`."""
    feed = EventFeed(EventFilter.of(types, about), view)
    return follow(info.context, feed, root.request.last_event_id or after, root)


def concern_id(root: Concern, info: Info) -> object:
    return unique_id(info, root.kind, root.id)


def entity(root: Concern, info: Info) -> AnyView | None:
    """The entity as it stands now. Null if it has been deleted."""
    return next(iter(loader(info.context.table).follow(_ENTITY, root)), None)


FIELDS: Fields = {
    CampaignView: (events, recap),
    Concern: (declare(concern_id, "id", "The id of the entity.", strawberry.ID), entity),
    "Subscription": (declare(subscribe, "events", subscribe.__doc__, AsyncGenerator[Event, None]),),
}
