"""Making every field named `id` an identity, as the caches of GraphQL clients assume.

REST and storage know an entity by its campaign, kind and id. A cache knows only its type and id.
"""

from collections.abc import Mapping

import strawberry

from awen_api.context import view_type
from awen_api.features.history import Touched
from awen_api.features.search import Found
from awen_api.graph.loading import Key
from awen_api.graph.types import Fields, Info, Resolver, declare
from awen_core.campaign.entities import Identified, Singleton
from awen_core.campaign.table import Table
from awen_core.creation.questions import Story, StoryView
from awen_core.exchange.record.calls import Call
from awen_core.games import ENTITIES, SHARED, game_of

_SINGLETONS = {name: kind for name, kind in ENTITIES.items() if issubclass(kind, Singleton)}

RENAMED: Mapping[tuple[type, str], str] = {(Touched, "id"): "entityId", (Call, "id"): "sourceId"}
"""The fields that hold the id of something else."""


def unique_id(info: Info, kind: str, id: str) -> str:
    """Every campaign stores its scene as "scene", so here that is "CAMPAIGN:scene"."""
    return f"{info.context.caller.campaign}:{id}" if kind in _SINGLETONS else id


def keys_for(table: Table, id: str) -> list[Key]:
    """The entities that a GraphQL id could stand for, the likeliest first."""
    game = game_of(table)
    owner, _, part = id.partition(":")
    if part == Story.kind:
        return [(Story, owner)]
    if part:
        is_ours = owner == table.state.id and _SINGLETONS.get(part) in game.entities
        return [(_SINGLETONS[part], part)] if is_ours else []
    kinds = dict.fromkeys((game.character, *game.by_id, *SHARED, *game.entities))
    return [(kind, id) for kind in kinds if kind is not Story and kind.kind not in _SINGLETONS]


def _singleton_id(kind: str) -> Resolver:
    def resolve(root: Identified, info: Info) -> object:
        return unique_id(info, kind, root.id)

    return declare(resolve, "id", "Its id, which no other campaign shares.", strawberry.ID)


def _story_id() -> Resolver:
    def resolve(root: StoryView) -> object:
        return f"{root.id}:{Story.kind}"

    return declare(resolve, "id", "Its id, which is not its character's.", strawberry.ID)


def _found_id() -> Resolver:
    def resolve(root: Found, info: Info) -> object:
        if root.kind in ENTITIES:
            return unique_id(info, root.kind, root.id)
        return f"{root.id}:{root.marker}"

    doc = "The id of the entity. A site has none, so it gets its region's id and its marker."
    return declare(resolve, "id", doc, strawberry.ID)


def _touched_id() -> Resolver:
    def resolve(root: Touched, info: Info) -> object:
        return unique_id(info, root.kind, root.id)

    doc = "The id of the entity, or for a story that of its character."
    return declare(resolve, "id", doc, strawberry.ID)


FIELDS: Fields = {
    Touched: (_touched_id(),),
    **{view_type(kind): (_singleton_id(name),) for name, kind in _SINGLETONS.items()},
    StoryView: (_story_id(),),
    Found: (_found_id(),),
}
