"""Turning stored JSON into an entity that is not worth keeping, such as a past version."""

from typing import TypeVar

from awen_api.base.budget import count_record
from awen_core.campaign.entities import Entity

E = TypeVar("E", bound=Entity)


def parse_entity(kind: type[E], json: str | bytes) -> E:
    count_record(json)
    return kind.model_validate_json(json)
