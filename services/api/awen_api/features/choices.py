"""Inputs offer only what can be given, although a model may hold more."""

from collections.abc import Iterable, Iterator
from enum import Enum
from inspect import isclass
from typing import Any, NamedTuple, TypeVar, get_args

from pydantic import BaseModel

from awen_core.catalog.costs import Span
from awen_core.catalog.triggers import DECLARABLE, Circumstance
from awen_core.exchange.hands.declaring import Intent
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.passing_time import EndTime

T = TypeVar("T")


class Choice(NamedTuple):
    """The inputs of `owner` offer only these values. GraphQL calls them all `full_name`."""

    owner: type[BaseModel]
    values: tuple[Enum, ...]
    description: str
    full_name: str


CHOICES: dict[type[Enum], Choice] = {
    Outcome: Choice(
        Stakes,
        tuple(each for each in Outcome if each not in (Outcome.HOLD_OFF, Outcome.LOCK_OUT)),
        "What a win can be declared to do. A response has YES_OR_NO, INJURE or OUT_OF_PLAY.",
        "AnyOutcome",
    ),
    Circumstance: Choice(
        Intent, DECLARABLE, "A fact that the table can declare about a side.", "AnyCircumstance"
    ),
    Span: Choice(
        EndTime,
        tuple(each for each in Span if each is not Span.EVER),
        "A stretch of time that can end.",
        "Duration",
    ),
}


def is_narrowed(model: type[BaseModel], enum: type[Enum]) -> bool:
    """Whether a model's input offers only some of an enum's values."""
    return enum in CHOICES and issubclass(model, CHOICES[enum].owner)


def offered_at(request: Any, steps: Iterable[object]) -> tuple[Enum, ...]:
    """The values on offer at a place within a request. Empty unless they are narrowed there."""
    owner, held = None, request
    for name in (step for step in steps if isinstance(step, str)):
        owner = next(_classes_in(held, BaseModel), None)
        if not (owner and name in owner.model_fields):
            return ()
        held = owner.model_fields[name].annotation
    enum = next(_classes_in(held, Enum), None)
    return CHOICES[enum].values if owner and enum and is_narrowed(owner, enum) else ()


def _classes_in(annotation: Any, base: type[T]) -> Iterator[type[T]]:
    if isclass(annotation) and issubclass(annotation, base):
        yield annotation
    for argument in get_args(annotation):
        yield from _classes_in(argument, base)
