"""The fields that read each kind of entity: by id, as a list, or a page at a time."""

from functools import reduce
from operator import or_
from typing import Annotated, Any

import strawberry

from awen_api.context import view_type
from awen_api.features.listing import list_page, page_type
from awen_api.features.paging import Window
from awen_api.graph.types import Before, ById, Fields, Info, PageSize, Resolver, declare
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.entities import Entity
from awen_core.campaign.factions import Faction
from awen_core.campaign.regions import Region
from awen_core.games import ENTITIES, GAMES, LISTED, PAGED

_Kinds = tuple[type[Entity], ...]
_BY_ID: _Kinds = (Region, Faction, *(k for g in GAMES for k in g.by_id))

AnyView: Any = Annotated[
    reduce(or_, (view_type(kind) for _, kind in sorted(ENTITIES.items()))),
    strawberry.union("Entity", description="Anything that a campaign stores."),
]


def _by_id(kind: type[Entity]) -> Resolver:
    def resolve(info: Info, id: ById) -> object:
        table = info.context.table
        return table.get(kind, id).view(table)

    description = f"One {kind.kind} of the token's campaign."
    return declare(resolve, _name(kind), description, view_type(kind) | None)


def _list(kind: type[Entity]) -> Resolver:
    def resolve(info: Info) -> object:
        table = info.context.table
        return [entity.view(table) for entity in table.visible(kind)]

    description = f"Every {kind.kind} that the viewer may see, in order of creation."
    return declare(resolve, f"{_name(kind)}s", description, list[view_type(kind)])  # type: ignore[misc]


def _page(kind: type[Entity]) -> Resolver:
    def resolve(info: Info, last: PageSize = 20, before: Before = None) -> object:
        return list_page(info.context, kind, Window(last=last, before=before))

    description = f"The latest {kind.kind}s, oldest first."
    return declare(resolve, f"{_name(kind)}s", description, page_type(kind))


def _name(kind: type[Entity]) -> str:
    return kind.kind.replace(" ", "_")


FIELDS: Fields = {
    "Query": (*map(_by_id, _BY_ID),),
    CampaignView: (*map(_list, LISTED), *map(_page, PAGED)),
}
