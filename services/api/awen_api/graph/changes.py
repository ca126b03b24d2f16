"""An item of sync, with a type for each kind of entity, because kinds can share an id."""

from typing import Any

import strawberry
from strawberry.scalars import JSON

from awen_api.context import view_type
from awen_api.features.sync.changes import Changes
from awen_api.graph.identity import unique_id
from awen_api.graph.interfaces import AnyView
from awen_api.graph.loading import in_reply
from awen_api.graph.types import Fields, Info, type_name
from awen_core.campaign.entities import Entity
from awen_core.games import ENTITIES


@strawberry.interface(description="One thing to store, in place of any earlier copy, or to drop.")
class Changed:
    kind: str = strawberry.field(description='What it is, such as "character".')
    id: strawberry.ID = strawberry.field(
        description="The id of the entity, or for a story that of its character."
    )
    removed: bool = strawberry.field(
        description="Whether to drop it, because it has been deleted or hidden."
    )
    data: JSON | None = strawberry.field(
        description="How it stands now, in REST's format. Null if it is removed."
    )
    entity: AnyView | None = strawberry.field(
        description="How it stands now. Null if it is removed."
    )


def _changed_type(kind: type[Entity]) -> Any:
    name = type_name(view_type(kind))
    return strawberry.type(
        type(f"{name}Changed", (Changed,), {}), description=f"A change to one {name}."
    )


TYPES = {name: _changed_type(kind) for name, kind in ENTITIES.items()}


def changes(root: Changes, info: Info) -> list[Changed]:
    """The things that changed, each once."""
    if views := [each.view for each in root.changes if each.view]:
        in_reply(info, views)
    return [
        TYPES[each.kind](
            kind=each.kind,
            id=unique_id(info, each.kind, each.id),
            removed=each.removed,
            data=each.data,
            entity=each.view,
        )
        for each in root.changes
    ]


FIELDS: Fields = {Changes: (changes,)}
