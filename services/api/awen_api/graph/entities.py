"""The fields that read each kind of entity: by id, as a list, or a page at a time."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Annotated, Any

import strawberry
from pydantic import create_model

from awen_api.context import view_type
from awen_api.features.paging import CursorPage, page_before
from awen_api.graph.types import Before, ById, Fields, Info, PageSize, Resolver, declare, type_name
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.entities import Entity
from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import Group
from awen_core.campaign.notes import Note
from awen_core.campaign.players import Player
from awen_core.campaign.regions import Region
from awen_core.games import ENTITIES, GAMES

_Kinds = tuple[type[Entity], ...]
_BY_ID: _Kinds = (Region, Faction, *(k for g in GAMES for k in g.by_id))
_LISTED: _Kinds = (Player, Region, Faction, Group, Note, *(k for g in GAMES for k in g.listed))
_PAGED = tuple(k for g in GAMES for k in g.paged)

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
    view = view_type(kind)
    base: Any = CursorPage[view]  # type: ignore[valid-type]
    name, doc = f"{type_name(view)}Page", f"A page of {kind.kind}s."
    page = create_model(name, __base__=base, __module__=view.__module__, __doc__=doc)

    def resolve(info: Info, last: PageSize = 20, before: Before = None) -> object:
        table = info.context.table

        def seen(start: int, batch: int) -> Iterator[tuple[int, Entity]]:
            while entities := info.context.campaign.latest(kind, start, batch):
                yield from ((e.ordinal, e) for e in entities if e.seen_by(table))
                start = entities[-1].ordinal

        entities, cursor = page_before(seen, last, before)
        return page(nodes=[entity.view(table) for entity in entities], cursor=cursor)

    return declare(resolve, f"{_name(kind)}s", f"The latest {kind.kind}s, oldest first.", page)


def _name(kind: type[Entity]) -> str:
    return kind.kind.replace(" ", "_")


FIELDS: Fields = {
    "Query": (*map(_by_id, _BY_ID),),
    CampaignView: (*map(_list, _LISTED), *map(_page, _PAGED)),
}
