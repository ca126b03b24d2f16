"""When a boon fires, or an injury can be called."""

from enum import auto

from pydantic import Field

from awen_core.values import Name, Value, Word


class Circumstance(Word):
    """A fact about one side of an exchange. The table declares some, and the rest follow."""

    UNHURRIED = auto()
    RESISTING_AGE = auto()
    URGED_TO_OBEY = auto()
    INDIRECT = auto()
    ASSISTING = auto()
    HEALING_OWN_BODY = auto()
    FACING_WOUNDS = auto()
    FACING_PRIVATION = auto()
    BUILDING_DICE = auto()


DECLARABLE = tuple(Circumstance)[:4]


class Trigger(Value):
    """A test of one side of an exchange. Every part that is given must hold."""

    traits: tuple[Name, ...] = Field((), max_length=50)
    """The side called one of these traits."""
    affinity: Name | None = None
    """The side called a praxis of this affinity."""
    circumstances: tuple[Circumstance, ...] = Field((), max_length=50, fail_fast=True)
    """The side is in one of these circumstances."""
