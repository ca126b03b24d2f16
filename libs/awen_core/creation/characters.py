"""Writing, changing and deleting a whole sheet in one step."""

from typing import Annotated, ClassVar

from pydantic import Field

from awen_core.campaign.commands import AT_THE_TABLE, Command
from awen_core.campaign.entities import Concealable, Removed
from awen_core.campaign.players import seat_for
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Role
from awen_core.catalog.catalog import book
from awen_core.characters.character import Character, Wealth, played
from awen_core.creation.sheets import TraitChoice, with_traits
from awen_core.values import Id, Name, Text

TraitChoices = Annotated[tuple[TraitChoice, ...], Field(max_length=20)]


class CreateCharacter(Concealable, Command):
    """Make a whole character from ten traits. Boons follow from them, and wealth starts at 50."""

    roles: ClassVar[frozenset[Role]] = AT_THE_TABLE

    name: Name
    """The character's name."""
    traits: TraitChoices
    """A kith, a culture, praxes of two affinities and at least three vocations, rated 4, 3, 3, 2,
    2, 2, 1, 1, 1 and 1."""
    player: Id | None = None
    """The seat that will play them. A player's own characters need not say."""
    notes: Text = ""
    """Anything else for the sheet."""

    def apply(self, table: Table) -> Character:
        if self.hidden or self.guide_notes:
            table.require_guide("hide a character or keep notes on one")
        blank = Character.of(
            self, id=table.new_id(), player=seat_for(table, self.player), traits=()
        )
        return table.put(with_traits(blank, [c.trait(book()) for c in self.traits], book()))


class UpdateCharacter(Command):
    """Change a sheet. What is left out stays as it is. A player may change only name and notes."""

    roles: ClassVar[frozenset[Role]] = AT_THE_TABLE

    id: Id
    """The character."""
    name: Name | None = None
    """A new name."""
    notes: Text | None = None
    """New notes."""
    traits: TraitChoices | None = None
    """All ten traits. Boons follow from them."""
    wealth: Wealth | None = None
    """A new amount of wealth."""
    hidden: bool | None = None
    """Hide them or reveal them. Their own player always sees them."""
    guide_notes: Text | None = None
    """New notes for the Guide alone."""

    def apply(self, table: Table) -> Character:
        character = played(table, self.id)
        if self.edits("name", "notes"):
            table.require_guide("change more of a sheet than its name and notes")
        if self.traits is not None:
            character = with_traits(character, [c.trait(book()) for c in self.traits], book())
        return table.put(character.but(**self.edits("traits")))


class AssignCharacter(Command):
    """Hand a character to a player, or take them back."""

    id: Id
    """The character."""
    player: Id | None = None
    """The seat that will play them, or none for the Guide."""

    def apply(self, table: Table) -> Character:
        return table.put(table.get(Character, self.id).but(player=seat_for(table, self.player)))


class DeleteCharacter(Command):
    """Delete a character. Exchanges they took part in stay on record."""

    id: Id
    """The character."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(Character, self.id))
