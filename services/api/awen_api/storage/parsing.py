"""The one place where stored JSON becomes an entity."""

from typing import TypeVar

from awen_core.campaign.entities import Entity

E = TypeVar("E", bound=Entity)


def parse_entity(kind: type[E], json: str | bytes) -> E:
    return kind.model_validate_json(json)
