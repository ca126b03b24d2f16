"""Sync, as a feed that a subscriber can follow."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from awen_api.context import RequestContext
from awen_api.features.following import Page, Shared
from awen_api.features.revisions import Kinds
from awen_api.features.sync.changes import changes_since


class Place(NamedTuple):
    since: int
    after: str | None = None
    is_first: bool = True
    """The first page is sent even if it is empty."""


@dataclass(frozen=True)
class ChangeFeed:
    kinds: Kinds

    def start(self, revision: int) -> Place:
        return Place(revision)

    def read(self, context: RequestContext, place: Place, shared: Shared) -> Page:
        return shared(context.caller.viewer, partial(self._read, context, place))

    def _read(self, context: RequestContext, place: Place) -> Page:
        found = changes_since(context, place.since, place.after, self.kinds)
        items = [found] if place.is_first or found.changes else []
        reached = Place(found.revision, found.cursor, is_first=False)
        return Page(items, reached, found.revision, found.more, found.size)
