"""Exceptional gear: an effect with a name (sections 5 and 7; rulings 15 and 27)."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from awen_core.catalog.costs import Durability, GearEffect
from awen_core.catalog.mechanics import Preparation
from awen_core.names import identity, listed, matches, unknown
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Name, Text, Value

# What each preparation must be. A poison may be of any durability.
_RECIPES = {
    Preparation.POISON: (GearEffect.BOOST, None),
    Preparation.COATING: (GearEffect.PLACE_DIE, Durability.DEGRADING),
    Preparation.SALVE: (GearEffect.PLACE_DIE, Durability.ONE_USE),
    Preparation.POTION: (GearEffect.PLACE_DIE, Durability.ONE_USE),
    Preparation.FLASK: (GearEffect.TRAIT, Durability.ONE_USE),
}


class GearSpec(Value):
    """An effect, and the name that says when it can be used."""

    name: Name
    """What it is, such as "Masquerade outfit"."""
    effect: GearEffect
    """What it does for a roll."""
    durability: Durability
    """What use does to it."""
    rating: int = Field(ge=1, le=5)
    """The place die's face, the assistant's dice, the successes added, or the trait's rating."""
    preparation: Preparation | None = None
    """For an alchemist's work: what it is, which limits its use."""
    description: Text = ""
    """Anything more to say about it."""

    @model_validator(mode="after")
    def _follows_its_recipe(self) -> Self:
        if self.preparation:
            effect, durability = _RECIPES[self.preparation]
            if self.effect is not effect or durability not in (None, self.durability):
                lasting = f" and the durability {durability.name}" if durability else ""
                raise ValueError(f"a {self.preparation} has the effect {effect.name}{lasting}")
        elif self.effect is GearEffect.TRAIT:
            raise ValueError("the only gear that is called as a trait is the preparation FLASK")
        return self


class Gear(GearSpec):
    """A piece of exceptional gear, or an assistant, on a sheet."""

    id: Id
    """Its id."""
    opened: bool = False
    """For a coating: whether it has been used, and so is lost when the conflict ends."""

    def used(self) -> "Gear | None":
        """What is left of it after one use."""
        if self.durability is Durability.PERMANENT:
            return self
        if self.durability is Durability.ONE_USE or self.rating == 1:
            return None
        return self.but(rating=self.rating - 1, opened=self.preparation is Preparation.COATING)

    @property
    def label(self) -> str:
        """Enough to tell it from other gear of the same name."""
        kind = f"{self.durability} {self.preparation or self.effect}".replace("_", " ")
        return f"the {kind} rated {self.rating} (id {self.id})"


def gear_among(
    id_or_name: str, gear: Sequence[Gear], owner: str, effect: GearEffect | None = None
) -> Gear:
    """The piece that is meant. Of several that differ only by wear, it is the oldest."""
    found = [item for item in gear if item.id == id_or_name]
    found = found or matches(id_or_name, ((item.name, item) for item in gear))
    if not found:
        raise unknown(id_or_name, (item.name for item in gear), f"among {owner}'s gear")
    found = [item for item in found if item.effect is effect] or found
    if len(set(map(_make, found))) > 1:
        either = listed((item.label for item in found), "or")
        raise InvalidInput(f'"{id_or_name}" could be {either}. Give its id.', (i.id for i in found))
    return found[0]


def _make(item: Gear) -> tuple[object, ...]:
    rating = None if item.durability is Durability.DEGRADING else item.rating
    return identity(item.name), item.effect, item.durability, item.preparation, rating
