"""The book's tables of prices, threats and spans of time (sections 5 to 7)."""

from enum import auto

from pydantic import Field

from awen_core.values import Name, Value, Word


class GearEffect(Word):
    """What a piece of gear does for a roll."""

    PLACE_DIE = auto()
    ASSISTANT = auto()
    BOOST = auto()
    TRAIT = auto()


class Durability(Word):
    """What use does to a piece of gear."""

    ONE_USE = auto()
    DEGRADING = auto()
    PERMANENT = auto()


class Difficulty(Word):
    """How hard a condition is to bring about or remove."""

    EASY = auto()
    DIFFICULT = auto()


class Span(Word):
    """A stretch of game time, from shortest to longest."""

    ROUND = auto()
    CONFLICT = auto()
    SCENE = auto()
    DAY = auto()
    WEEK = auto()
    EVER = auto()


class GearPrices(Value):
    """One row of the effect-cost chart."""

    effect: GearEffect
    """What the gear does."""
    durability: Durability
    """How long it lasts."""
    costs: tuple[int, ...] = Field(min_length=5, max_length=5)
    """For ratings 1 to 5: wealth to buy it, or successes to build it."""


class ConditionCosts(Value):
    """One row of the chart for changing the environment."""

    difficulty: Difficulty
    """How hard the change is."""
    costs: tuple[int, ...] = Field(min_length=5, max_length=5)
    """Successes needed, for ratings 1 to 5."""


class ThreatLevel(Value):
    """What a number of threat dice is called."""

    name: Name
    """The name of the level."""
    dice: int
    """The threat's dice."""


class InjuryStakes(Value):
    """One column of the chart for fighting injuries."""

    successes: int
    """The winner's successes. More than the highest listed count as the highest."""
    out_of_play: Span
    """How long the injuries put a character out, or stall a healer, when they win."""
    held_off: Span
    """How long the character holds the injuries off when they lose."""
