"""Someone in a simulation: a real sheet, or plain numbers that stand for one."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from awen_core.campaign.table import Table
from awen_core.catalog.costs import Durability, GearEffect
from awen_core.characters.character import Character, Threat
from awen_core.characters.gear import Gear
from awen_core.characters.injury_families import InjuryRating, InjurySpec, family_for
from awen_core.characters.traits import Trait, TraitKind
from awen_core.exchange.hands.preparing import CallNames
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Identifier, Name, Value

WOUNDED = InjurySpec(name="Wounded")
MAX_GEAR = 10
MAX_CREATURES = 3

GearRating = Annotated[int, Field(ge=1, le=5)]


class Contender(Value):
    """Someone who rolls. Give one of `character`, `dice` and `ratings`."""

    character: Id | None = None
    """A character or an opponent in the campaign."""
    dice: Threat | None = None
    """Plain dice in hand, which work as a threat does."""
    ratings: tuple[InjuryRating, ...] | None = Field(None, max_length=10)
    """The ratings of the traits that apply, for someone with no sheet."""
    name: Name | None = None
    """What the result calls them. By default, the name on their sheet."""
    calls: CallNames | None = None
    """The traits and conditions that apply, in any order. A sheet with traits must say."""
    holds_with: CallNames | None = None
    """What they call against a series of injuries. By default, those of `calls` that can be."""
    gear: tuple[Name, ...] = Field((), max_length=MAX_GEAR)
    """The ids or names of gear on the sheet to use. Place dice and boosts go in this order."""
    creatures: tuple[Id, ...] = Field((), max_length=MAX_CREATURES)
    """Creatures that serve them, and roll their threats along with the hand."""
    place: GearRating | None = None
    """The face of a place die that is on no sheet."""
    boost: GearRating | None = None
    """The successes of a boost that is on no sheet."""
    helpers: tuple[GearRating, ...] = Field((), max_length=3)
    """The dice of each assistant that is on no sheet."""
    durability: Durability = Durability.PERMANENT
    """What use does to that place die, that boost and those assistants."""
    injuries: tuple[InjuryRating, ...] = Field((), max_length=10)
    """Ratings that they start with in the family at stake, besides any on their sheet."""

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if [self.character, self.dice, self.ratings].count(None) != 2:
            raise ValueError("give exactly one of character, dice and ratings")
        return self

    @property
    def ids(self) -> tuple[Id, ...]:
        """The sheets that this needs."""
        return (self.character, *self.creatures) if self.character else self.creatures

    def sheet(self, table: Table, role: str, at_stake: InjurySpec | None) -> Character:
        """Their sheet, carrying only the gear that they use. `role` names someone with none."""
        sheet = table.get(Character, self.character) if self.character else self._plain(role)
        carried = dict.fromkeys(map(sheet.item, self.gear))
        sheet = sheet.but(name=self.name or sheet.name, gear=(*carried, *self._plain_gear()))
        if not self.injuries:
            return sheet
        if at_stake is None:
            raise InvalidInput(f"No family is at stake, so {sheet.name} cannot start injured.")
        family = family_for(at_stake, sheet.injuries)
        return sheet.bearing(family.holding((*family.ratings, *self.injuries)))

    def call_names(self, sheet: Character) -> tuple[str, ...]:
        """Whether a trait applies is the table's decision (ruling 4), so it is never guessed."""
        traits = tuple(trait.name for trait in sheet.traits)
        if self.character and traits and self.calls is None:
            raise InvalidInput(f"Say which of {sheet.name}'s traits apply, in `calls`.", traits)
        return (*(() if self.character else traits), *(self.calls or ()))

    def _plain(self, role: str) -> Character:
        traits = tuple(
            Trait(name=f"Trait {number}", rating=rating, kind=TraitKind.VOCATION)
            for number, rating in enumerate(self.ratings or (), start=1)
        )
        return Character(id=Identifier(role), name=role, threat=self.dice, traits=traits)

    def _plain_gear(self) -> Iterator[Gear]:
        pieces = [(GearEffect.PLACE_DIE, self.place), (GearEffect.BOOST, self.boost)]
        pieces += [(GearEffect.ASSISTANT, dice) for dice in self.helpers]
        for number, (effect, rating) in enumerate(pieces):
            if rating:
                id = Identifier(f"{effect} {number}")
                yield Gear(id=id, name=id, effect=effect, durability=self.durability, rating=rating)
