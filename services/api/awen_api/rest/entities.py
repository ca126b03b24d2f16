"""A list of each kind of entity, and a read of each by its id."""

from functools import partial
from typing import Any

from pydantic import Field

from awen_api.context import RequestContext, view_type
from awen_api.features.listing import filter_type, list_page, page_type, plural
from awen_api.features.paging import MAX_PAGE, Window
from awen_api.rest.operations import Operations, Work
from awen_core.campaign.campaigns import Campaign, require_ruleset
from awen_core.campaign.entities import Entity, Singleton
from awen_core.campaign.table import Table
from awen_core.games import ENTITIES, GAMES
from awen_core.values import Value, generated_model

operations = Operations("Things")

_RULESETS = {kind: game.ruleset for game in GAMES for kind in game.entities}


class _Paging(Value):
    first: int | None = Field(None, ge=1, le=MAX_PAGE)
    """How many, from the oldest on. By default, 50."""
    after: str | None = None
    """A page's `cursor`, for the page after it."""
    last: int | None = Field(None, ge=1, le=MAX_PAGE)
    """How many, from the newest back."""
    before: str | None = None
    """The `cursor` of a page that was asked for with `last`, for the page before it."""


def _table(kind: type[Entity], context: RequestContext) -> Table:
    """Another game's campaign is refused, where an empty list would mislead."""
    if ruleset := _RULESETS.get(kind):
        require_ruleset(context.table, ruleset, f'The kind "{kind.kind}"')
    return context.table


def _list(kind: type[Entity], context: RequestContext, query: _Paging) -> Value:
    _table(kind, context)
    filters = filter_type(kind)
    window = Window(query.first, query.after, query.last, query.before)
    return list_page(context, kind, window, filters.of(query) if filters else None)


def _list_types(kind: type[Entity]) -> dict[str, Any]:
    bases: Any = tuple(filter(None, (filter_type(kind), _Paging)))
    query = generated_model("Query", __base__=bases)
    return {"context": RequestContext, "query": query, "return": page_type(kind)}


def _read(kind: type[Entity], context: RequestContext, id: str) -> Value:
    return context.table.get(kind, id).view(context.table)


def _read_only_one(kind: type[Singleton], context: RequestContext) -> Value:
    table = _table(kind, context)
    return kind.at(table).view(table)


def _read_types(kind: type[Entity], **more: type) -> dict[str, Any]:
    return {"context": RequestContext, **more, "return": view_type(kind)}


def _add(name: str, path: str, description: str, handle: Any, types: Any) -> None:
    described = {"name": name.replace(" ", "_"), "description": description, "types": types}
    operations.add("GET", path.replace(" ", "-"), handle, work=Work.QUICK_READ, **described)


def _add_operations(kind: type[Entity]) -> None:
    one, many = kind.kind, plural(kind)
    if issubclass(kind, Singleton):
        read, types = partial(_read_only_one, kind), partial(_read_types, kind)
        _add(f"get {one}", f"/campaigns/{{id}}/{one}", f"The campaign's {one}.", read, types)
        return
    read, types = partial(_read, kind), partial(_read_types, kind, id=str)
    _add(f"get {one}", f"/{many}/{{id}}", f"One {one}, by its id.", read, types)
    if kind is not Campaign:
        description = f"A page of the {many} that the viewer may see, in order of creation."
        read, types = partial(_list, kind), partial(_list_types, kind)
        _add(f"list {many}", f"/campaigns/{{id}}/{many}", description, read, types)


for _kind in ENTITIES.values():
    _add_operations(_kind)
