"""Routes for a campaign's events: a page, a stream and a recap."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field, WithJsonSchema
from pydantic_core import to_json
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import Scope

from awen_api.base.budget import count_reply
from awen_api.base.event_stream import EventStream, event
from awen_api.context import RequestContext
from awen_api.features.events.event import Event, EventPage
from awen_api.features.events.feed import checked_cursor, read_events
from awen_api.features.events.filters import TYPES, EventFilter, EventView
from awen_api.features.events.recap import Recap, RecapSpan, write_recap
from awen_api.features.events.subscriptions import EventFeed
from awen_api.features.following import follow, require_room_to_subscribe, subscription
from awen_api.features.paging import MAX_PAGE, Window
from awen_api.rest.operations import LooseQuery, Operations
from awen_core.refusals import InvalidInput, Refusal

operations = Operations("Events")

_STREAM = "text/event-stream"
_Type = Annotated[str, WithJsonSchema({"type": "string", "examples": sorted(TYPES)})]


class _Wanted(LooseQuery):
    after: str | None = None
    """An event's `id`, a page's `cursor`, a revision or "now". By default, the beginning."""
    first: int | None = Field(None, ge=1, le=MAX_PAGE)
    """How many. By default, 100."""
    before: str | None = None
    """A page's `earlier`, for the page before it."""
    last: int | None = Field(None, ge=1, le=MAX_PAGE)
    """How many of the latest."""
    type: list[_Type] = Field([], max_length=200)
    """Only these types, such as "exchange.rolled" or "character.*". Repeat it, or use commas."""
    about: str | None = None
    """Only those that concern the thing with this id."""
    view: EventView = EventView.OWN
    """Whose view to give."""


class _Span(RecapSpan, LooseQuery):
    view: EventView = EventView.SPECTATOR
    """Whose view to give."""


@operations.get("/campaigns/{id}/events", reply=lambda: EventPage, other_media_types=[_STREAM])
async def get_events(context: RequestContext, query: _Wanted, scope: Scope) -> Response:
    """What has happened, oldest first. With `Accept: text/event-stream`, a stream of the same."""
    headers, wanted = Headers(scope=scope), EventFilter.of(query.type, query.about)
    window = Window(query.first, query.after, query.last, query.before)

    def read_page() -> Response:
        body = to_json(read_events(context, window, wanted, query.view.viewer(context)))
        count_reply(len(body))
        return Response(body, media_type="application/json", headers={"Vary": "Accept"})

    if _STREAM not in headers.get("accept", "").lower():
        return await context.run_read(read_page)
    if window.is_backwards:
        raise InvalidInput("A stream only runs forwards. Send a page's `cursor` as `after`.")
    after = headers.get("last-event-id") or query.after or "0"
    cursor = await context.run_read(partial(checked_cursor, context, after), cheap=True)
    require_room_to_subscribe(context)
    feed, is_live = EventFeed(wanted, query.view), after.strip().lower() == "now"
    return EventStream(_stream(context, feed, cursor, tells_start=is_live))


@dataclass(frozen=True)
class _AsMessage:
    is_cheap = True

    def reply_to(self, item: Event, context: RequestContext) -> bytes:
        message = event(None, to_json(item), item.id)
        count_reply(len(message))
        return message


async def _stream(
    context: RequestContext, feed: EventFeed, cursor: str, *, tells_start: bool
) -> AsyncGenerator[bytes, None]:
    """A stream whose token stops working just ends. The client is told why when it reconnects."""
    yield b"retry: 1000\n%b\n" % (f"id: {cursor}\n".encode() if tells_start else b"")
    with suppress(Refusal), subscription(context):
        async with aclosing(follow(context, feed, cursor, _AsMessage())) as messages:
            async for message in messages:
                yield message


@operations.get("/campaigns/{id}/recap", reply=lambda: Recap, other_media_types=["text/markdown"])
def get_recap(context: RequestContext, query: _Span, scope: Scope) -> Response:
    """The story of a span of play. With `Accept: text/markdown`, only its text."""
    recap, vary = write_recap(context, query, query.view.viewer(context)), {"Vary": "Accept"}
    if "text/markdown" in Headers(scope=scope).get("accept", "").lower():
        return PlainTextResponse(recap.markdown, media_type="text/markdown", headers=vary)
    return Response(to_json(recap), media_type="application/json", headers=vary)
