"""Events, as a feed that a subscriber can follow."""

from dataclasses import dataclass
from functools import partial

from awen_api.context import RequestContext
from awen_api.features.events.feed import events_after, size_of
from awen_api.features.events.filters import EventFilter, EventView
from awen_api.features.events.ids import latest_cursor, revision_of
from awen_api.features.following import Page, Shared
from awen_core.campaign.viewers import Onlooker, Viewer

_EVENTS_A_PAGE = 50


@dataclass(frozen=True)
class EventFeed:
    wanted: EventFilter
    view: EventView

    def start(self, revision: int) -> str:
        return latest_cursor(revision)

    def read(self, context: RequestContext, place: str, shared: Shared) -> Page:
        """Most seats are told the same, so one reading serves all that it does not single out."""
        viewer = self.view.viewer(context)
        if not viewer.is_guide:
            common = shared(None, partial(self._read_for_most, context, place))
            if common.serves(viewer):
                return common
        return shared(viewer, partial(self._read, context, place, viewer))

    def _read_for_most(self, context: RequestContext, place: str) -> Page:
        onlooker = Onlooker()
        return self._read(context, place, onlooker)._replace(seats=frozenset(onlooker.seats))

    def _read(self, context: RequestContext, place: str, viewer: Viewer) -> Page:
        page = events_after(context, place, self.wanted, _EVENTS_A_PAGE, viewer)
        size = sum(map(size_of, page.events))
        return Page(page.events, page.cursor, revision_of(page.cursor), page.more, size)
