"""What entities share: the union of them all, and their interfaces."""

from functools import reduce
from operator import or_
from typing import Annotated, Any

import strawberry

from awen_api.context import view_type
from awen_api.graph import plugin_entries
from awen_api.graph.strawberry_internals import implement, make_nullable
from awen_api.graph.types import make_field, register_output, type_name
from awen_core.campaign.players import PlayerView
from awen_core.games import ENTITIES

_VIEWS = [view_type(kind) for _, kind in sorted(ENTITIES.items())]
for _view in _VIEWS:
    register_output(_view)

AnyView: Any = Annotated[
    reduce(or_, _VIEWS), strawberry.union("Entity", description="Anything that a campaign stores.")
]


class _Interface:
    """An entity implements each interface whose plain fields it has."""

    @staticmethod
    def resolve_type(view: Any, *_: object) -> str:
        return type_name(type(view))


def _field(description: str) -> Any:
    return strawberry.field(description=description)


@strawberry.interface(description="Any entity. `node` finds it by its id.")
class Node(_Interface):
    id: strawberry.ID = _field("Its id, which nothing else has in any campaign.")


@strawberry.interface(description="Any entity, with the revision that it was last changed in.")
class Versioned(_Interface):
    id: strawberry.ID = _field("Its id.")
    revision: int = _field("The campaign's revision when it last changed.")


@strawberry.interface(description="An entity that can have a name.")
class Named(_Interface):
    id: strawberry.ID = _field("Its id.")
    name: str | None = _field("Its name. Only a draft, a region or a scene can be without one.")


@strawberry.interface(description="An entity that the Guide can keep from the table.")
class Concealable(_Interface):
    id: strawberry.ID = _field("Its id.")
    hidden: bool = _field("Whether it is kept from players and spectators.")


@strawberry.interface(description="A character of either game, or the draft of one.")
class Playable(_Interface):
    id: strawberry.ID = _field("Their id.")
    name: str | None = _field("Their name. Only a draft can be without one.")
    notes: str = _field("Notes that the whole table can read.")
    portrait: str | None = _field("The http or https address of their picture.")
    player: strawberry.ID | None = _field("The id of their seat. Null if they are the Guide's.")
    seat: PlayerView | None = _field("The player whose id is in `player`.")


@strawberry.interface(description="An entity on which plugins can keep data.")
class HoldsPluginData(_Interface):
    id: strawberry.ID = _field("Its id.")
    plugin_data = make_field(plugin_entries.plugin_data)


def add_to_entities() -> None:
    """Fragments can be combined only if their fields agree on being nullable, so these all are."""
    for view in _VIEWS:
        for name in view.model_fields.keys() & {"name", "character"}:
            make_nullable(view, name)
        for interface in (Node, Versioned, Named, Concealable, Playable):
            if interface.__annotations__.keys() - {"seat"} <= view.model_fields.keys():
                implement(view, interface)
    for kind in ENTITIES.values():
        if kind.holds_plugin_data:
            implement(view_type(kind), HoldsPluginData)
