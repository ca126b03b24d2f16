"""The enums and fields of GraphQL's inputs, which offer only what can be given."""

from enum import Enum, StrEnum
from functools import cache

import strawberry
from pydantic import BaseModel

from awen_api.features.choices import CHOICES, is_narrowed
from awen_core.exchange.commands.assisting import Assist

NOT_OFFERED: dict[type[BaseModel], tuple[str, ...]] = {Assist: ("stakes", "boost")}
"""The fields that a model inherits and always refuses."""


def enum_name(enum: type[Enum]) -> str:
    return CHOICES[enum].full_name if enum in CHOICES else enum.__name__


def offered(model: type[BaseModel], enum: type[Enum]) -> type[Enum]:
    """The enum that a model's input has in place of `enum`."""
    return _narrowed(enum) if is_narrowed(model, enum) else enum


@cache
def _narrowed(enum: type[Enum]) -> type[Enum]:
    choice = CHOICES[enum]
    members = {each.name: each.value for each in choice.values}
    narrowed = StrEnum(enum.__name__, members)  # type: ignore[misc]
    return strawberry.enum(narrowed, description=choice.description)
