"""Routes into a campaign of either game: sheets, sync, history and search."""

from typing import Annotated

from pydantic import Field, WithJsonSchema

from awen_api.context import RequestContext
from awen_api.features.characters import AnySheet, find_character
from awen_api.features.history import HistoryPage, latest_history
from awen_api.features.paging import MAX_PAGE
from awen_api.features.search import Found, search_names
from awen_api.features.sync.changes import Changes, changes_since, kinds_named
from awen_api.rest import shapes
from awen_api.rest.operations import LooseQuery, Operations, Work
from awen_core.games import ENTITIES
from awen_core.values import Value

operations = Operations("Campaigns")

_Kind = Annotated[str, WithJsonSchema({"type": "string", "enum": sorted(ENTITIES)})]


class _Since(LooseQuery):
    since: int = 0
    """The last revision seen, or 0 for everything."""
    after: str | None = None
    """The last page's `cursor`, if any."""
    kinds: list[_Kind] = Field([], max_length=100)
    """Only things of these kinds. Repeat it, or put commas between them. By default, every kind."""


class _Latest(Value):
    last: int = Field(20, ge=1, le=MAX_PAGE)
    """How many."""
    before: str | None = None
    """A page's `cursor`, for the page before it."""


class _Search(Value):
    name: str
    """Part of a name."""


@operations.get("/characters/{id}/sheet", Work.QUICK_READ)
def get_sheet(context: RequestContext, id: str) -> AnySheet:
    """A character's record sheet. With its ETag as `If-None-Match`, an unchanged one is a 304."""
    return find_character(context.table, id)[1].view(context.table)


@operations.get("/campaigns/{id}/changes", reply=shapes.changes)
def get_changes(context: RequestContext, query: _Since) -> Changes:
    """What has changed for this viewer, including what has been deleted, hidden or revealed."""
    names = [name for listed in query.kinds for name in listed.split(",")]
    return changes_since(context, query.since, query.after, kinds_named(names or None))


@operations.get("/campaigns/{id}/history", reply=shapes.history_page)
def get_history(context: RequestContext, query: _Latest) -> HistoryPage:
    """The latest actions, oldest first, including those that were undone."""
    return latest_history(context, query.last, query.before)


@operations.get("/campaigns/{id}/search")
def search(context: RequestContext, query: _Search) -> list[Found]:
    """Up to 200 things by name, whatever its case and accents. The closest come first."""
    return search_names(context.table, query.name)
