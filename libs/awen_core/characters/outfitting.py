"""Buying, granting and losing wealth and gear (section 5)."""

from pydantic import Field

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.table import Table
from awen_core.catalog.catalog import book
from awen_core.characters.character import Character, played
from awen_core.characters.gear import Gear, GearSpec
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name


def paying(character: Character, cost: int, what: str) -> Character:
    if cost > character.wealth:
        raise AgainstTheRules(
            f"{what} costs {cost} wealth, and {character.name} has {character.wealth}."
        )
    return character.but(wealth=character.wealth - cost)


def with_gear(table: Table, character: Character, spec: GearSpec) -> Character:
    return character.but(gear=(*character.gear, Gear.of(spec, id=table.new_id())))


class BuyGear(GearSpec, Command):
    """Buy an effect at the chart's price, and give it a name."""

    roles = AT_THE_TABLE

    character: Id
    """The buyer."""

    def apply(self, table: Table) -> Character:
        price = book().price(self.effect, self.durability, self.rating)
        buyer = paying(played(table, self.character), price, self.name)
        return table.put(with_gear(table, buyer, self))


class GrantGear(GearSpec, Command):
    """Give a character gear or an assistant for nothing."""

    character: Id
    """Who gets it."""

    def apply(self, table: Table) -> Character:
        return table.put(with_gear(table, table.get(Character, self.character), self))


class RemoveGear(Command):
    """Take a piece of gear off a sheet: it is lost, slain or thrown away."""

    roles = AT_THE_TABLE

    character: Id
    """Who has it."""
    gear: Name
    """Its id or its name."""

    def apply(self, table: Table) -> Character:
        owner = played(table, self.character)
        return table.put(owner.without(owner.item(self.gear)))


class HandOverGear(Command):
    """Move gear from one sheet to another. The Guide does this for a theft."""

    roles = AT_THE_TABLE

    character: Id
    """Who has it."""
    gear: Name
    """Its id or its name."""
    to: Id
    """Who gets it."""

    def apply(self, table: Table) -> Character:
        giver = played(table, self.character)
        item = giver.item(self.gear)
        table.put(giver.without(item))
        taker = table.get(Character, self.to)
        return table.put(taker.but(gear=(*taker.gear, item)))


class AdjustWealth(Command):
    """Grant wealth or take it away."""

    character: Id
    """Whose wealth."""
    by: int = Field(ge=-1_000_000_000, le=1_000_000_000)
    """How much to add. A negative amount takes."""

    def apply(self, table: Table) -> Character:
        return table.put(paying(table.get(Character, self.character), -self.by, "That"))
