"""The fields that read each kind of entity: by id, as a list, or a page at a time."""

from typing import Annotated, Any

from awen_api.context import view_type
from awen_api.features.listing import filter_type, list_all, list_page, page_type, plural
from awen_api.features.paging import DEFAULT_PAGE, Window
from awen_api.graph.identity import keys_for
from awen_api.graph.interfaces import Node
from awen_api.graph.loading import in_reply, loader
from awen_api.graph.references import every
from awen_api.graph.types import (
    Before,
    ById,
    Fields,
    Info,
    Resolver,
    declare,
    described,
    field_name,
    input_for,
)
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.entities import Entity
from awen_core.campaign.factions import Faction
from awen_core.campaign.plugin_data import PluginData
from awen_core.campaign.regions import Region
from awen_core.games import GAMES, LISTED, PAGED
from awen_core.values import Value

_Kinds = tuple[type[Entity], ...]
_BY_PAGE: _Kinds = (*LISTED, *PAGED, PluginData)
_BY_ID: _Kinds = (Region, Faction, *(k for g in GAMES for k in g.by_id))

First = Annotated[int | None, described("How many from the start, up to 200.")]
After = Annotated[str | None, described("A page's `cursor`, for the one after.")]
Last = Annotated[int | None, described("How many from the end, up to 200.")]

_LATEST = 20


def node(info: Info, id: ById) -> Node | None:
    """Any entity of the token's campaign. Null if nothing has this id, or it is hidden."""
    table = info.context.table
    found = (loader(table).view(*key) for key in keys_for(table, id))
    return next(filter(None, found), None)


def _by_id(kind: type[Entity]) -> Resolver:
    def resolve(info: Info, id: ById) -> object:
        table = info.context.table
        return in_reply(info, table.get(kind, id).view(table))

    description = f"One {kind.kind} of the token's campaign."
    return declare(resolve, field_name(kind), description, view_type(kind) | None)


def _list(kind: type[Entity]) -> Resolver:
    def resolve(info: Info, filter: Value | None = None) -> object:
        table = info.context.table
        every(table, kind)
        return in_reply(info, list_all(table, kind, filter))

    description = f"Every {kind.kind} that the viewer may see, in order of creation."
    views = list[view_type(kind)]  # type: ignore[misc,valid-type]
    return declare(resolve, f"{field_name(kind)}s", description, views, filter=_filter(kind))


def _page(kind: type[Entity]) -> Resolver:
    """A kind that has no whole list goes by its plural, and starts from the latest."""
    is_log = kind in PAGED

    def resolve(
        info: Info,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
        filter: Value | None = None,
    ) -> object:
        if is_log and (first, after, last) == (None, None, None):
            last = _LATEST
        window = Window(first, after, last, before)
        return in_reply(info, list_page(info.context, kind, window, filter))

    name = f"{field_name(kind)}s" if is_log else f"{field_name(kind)}_page"
    start = f"latest {_LATEST}" if is_log else f"first {DEFAULT_PAGE}"
    description = f"A page of {plural(kind)}, oldest first. By default, the {start}."
    return declare(resolve, name, description, page_type(kind), filter=_filter(kind))


def _filter(kind: type[Entity]) -> Any:
    model = filter_type(kind)
    assert model, f"Give {kind.kind}s a facet to be filtered by."
    return Annotated[input_for(model) | None, described("Only those that match this.")]


FIELDS: Fields = {
    "Query": (node, *map(_by_id, _BY_ID)),
    CampaignView: (*map(_list, LISTED), *map(_page, _BY_PAGE)),
}
