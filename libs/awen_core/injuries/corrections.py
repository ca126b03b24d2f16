"""What can be done to injuries without a roll: legwork, release, and the Guide's corrections."""

from pydantic import Field

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.table import Table
from awen_core.catalog.costs import Span
from awen_core.catalog.entries import Sphere
from awen_core.characters.character import Character
from awen_core.characters.injury_families import (
    Binding,
    InjuryRating,
    InjurySpec,
    check_depth,
    family_for,
)
from awen_core.characters.timers import Timer
from awen_core.injuries.curses import Curse
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Id, Name


class PrepareInjury(Command):
    """Allow someone's legwork, so that a social injury can be called in any kind of exchange."""

    character: Id
    """Who bears the injury."""
    family: Name
    """The family."""

    def apply(self, table: Table) -> Character:
        bearer = table.get(Character, self.character)
        family = bearer.family(self.family)
        if family.type is not Sphere.SOCIAL:
            raise AgainstTheRules(
                f"{family.name} is {family.type}. Only social injuries need this."
            )
        return table.put(bearer.bearing(family.but(prepared=True)))


class ReleaseBinding(Command):
    """Set a bound being free, as its binder."""

    roles = AT_THE_TABLE

    character: Id
    """The bound being."""
    family: Name = "Binding"
    """The family that binds it."""

    def apply(self, table: Table) -> Character:
        bound = table.get(Character, self.character)
        family = bound.family(self.family)
        if family.binding is None:
            raise AgainstTheRules(f"{family.name} is not a binding.")
        binder = table.find(Character, family.binding.binder)
        table.require_seat(binder.player if binder else None, "its binder")
        return table.put(bound.bearing(family.holding(())))


class SetInjuries(Command):
    """Write one family of injuries on a sheet exactly as given, whatever the rules say."""

    character: Id
    """The character."""
    family: InjurySpec
    """The family."""
    ratings: tuple[InjuryRating, ...] = Field(max_length=10)
    """Every rating that it holds. An empty list removes the family."""
    binder: Id | None = None
    """For a binding: whom it serves, once it runs from 1 to the family's `depth`."""

    def apply(self, table: Table) -> Character:
        bearer = table.get(Character, self.character)
        before = family_for(self.family, bearer.injuries)
        check_depth(self.family, before)
        family = before.holding(self.ratings)
        if self.binder:
            if not family.binds:
                raise InvalidInput(f"{family.name} is not a binding, so it has no binder.")
            binder = table.get(Character, self.binder).id
            binding = family.binding.but(binder=binder) if family.binding else None
            family = family.but(binding=binding or Binding(binder=binder))
        if family.binding or self.family.depth or set(family.ratings) - set(before.ratings):
            family = family.struck(depth=self.family.depth)
        return table.put(bearer.bearing(family))


class PutOutOfPlay(Command):
    """Take a character or an opponent out of play."""

    character: Id
    """The character."""
    span: Span
    """For how long."""

    def apply(self, table: Table) -> Character:
        character = table.get(Character, self.character)
        return table.put(character.but(out_of_play=Timer.lasting(self.span), set_aside=None))


class BringBack(Command):
    """Return a character to play, even from for ever. Their injuries remain (ruling 20)."""

    character: Id
    """The character."""

    def apply(self, table: Table) -> Character:
        return table.put(table.get(Character, self.character).but(out_of_play=None))


class ClearTimers(Command):
    """Lift a sheet's lockouts and hold-offs, and end any curse on it."""

    character: Id
    """The character."""

    def apply(self, table: Table) -> Character:
        character = table.get(Character, self.character)
        for curse in table.all(Curse):
            if curse.target == character.id:
                table.put(curse.but(lasts=None))
        clear = [f.but(had_turn=False, held_off=None, lockouts=()) for f in character.injuries]
        return table.put(character.but(injuries=clear))
