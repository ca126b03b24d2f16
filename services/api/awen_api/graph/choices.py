"""Inputs offer only what can be given, although a model may hold more."""

from enum import Enum, StrEnum
from functools import cache
from typing import NamedTuple

import strawberry
from pydantic import BaseModel

from awen_core.catalog.costs import Span
from awen_core.catalog.triggers import DECLARABLE, Circumstance
from awen_core.exchange.commands.assisting import Assist
from awen_core.exchange.hands.declaring import Intent
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.passing_time import EndTime


class _Choice(NamedTuple):
    """The inputs of `owner` offer only these values. The enum of them all gets `full_name`."""

    owner: type[BaseModel]
    values: tuple[Enum, ...]
    description: str
    full_name: str


_CHOICES: dict[type[Enum], _Choice] = {
    Outcome: _Choice(
        Stakes,
        tuple(each for each in Outcome if each not in (Outcome.HOLD_OFF, Outcome.LOCK_OUT)),
        "What a win can be declared to do. A response has YES_OR_NO, INJURE or OUT_OF_PLAY.",
        "AnyOutcome",
    ),
    Circumstance: _Choice(
        Intent, DECLARABLE, "A fact that the table can declare about a side.", "AnyCircumstance"
    ),
    Span: _Choice(
        EndTime,
        tuple(each for each in Span if each is not Span.EVER),
        "A stretch of time that can end.",
        "Duration",
    ),
}

NOT_OFFERED: dict[type[BaseModel], tuple[str, ...]] = {Assist: ("stakes", "boost")}
"""The fields that a model inherits and always refuses."""


def enum_name(enum: type[Enum]) -> str:
    return _CHOICES[enum].full_name if enum in _CHOICES else enum.__name__


def offered(model: type[BaseModel], enum: type[Enum]) -> type[Enum]:
    """The enum that a model's input has in place of `enum`."""
    is_narrowed = enum in _CHOICES and issubclass(model, _CHOICES[enum].owner)
    return _narrowed(enum) if is_narrowed else enum


@cache
def _narrowed(enum: type[Enum]) -> type[Enum]:
    choice = _CHOICES[enum]
    members = {each.name: each.value for each in choice.values}
    narrowed = StrEnum(enum.__name__, members)  # type: ignore[misc]
    return strawberry.enum(narrowed, description=choice.description)
