"""Exceptional gear: an effect with a name (section 5, "Buy Effects, Add Descriptions")."""

from pydantic import Field

from awen_core.catalog.costs import Durability, GearEffect
from awen_core.values import Id, Name, Text, Value


class GearSpec(Value):
    """An effect, and the name that says when it can be used."""

    name: Name
    """What it is, such as "Masquerade outfit"."""
    effect: GearEffect
    """What it does for a roll."""
    durability: Durability
    """What use does to it."""
    rating: int = Field(ge=1, le=5)
    """The place die's face, the assistant's dice, or the successes added."""
    description: Text = ""
    """Anything more to say about it."""


class Gear(GearSpec):
    """A piece of exceptional gear, or an assistant, on a sheet."""

    id: Id
    """Its id."""
