"""The character record sheet."""

from typing import Annotated, ClassVar

from pydantic import Field

from awen_core.campaign.campaigns import Ruleset
from awen_core.campaign.entities import Concealable, Entity, Identified
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import Viewer
from awen_core.catalog.entries import Boon
from awen_core.characters.gear import Gear
from awen_core.characters.traits import Trait
from awen_core.injuries.families import InjuryFamily
from awen_core.refusals import Forbidden
from awen_core.values import Id, Name, Text, Value

STARTING_WEALTH = 50

Wealth = Annotated[int, Field(ge=0, le=1_000_000_000)]


class CharacterFields(Value):
    name: Name
    """The character's name."""
    player: Id | None = None
    """The seat that plays them. The Guide plays those with none."""
    notes: Text = ""
    """Anything else on the sheet."""
    traits: tuple[Trait, ...] = ()
    """The ten traits, highest rating first."""
    boons: tuple[Boon, ...] = ()
    """The boons of their kith and affinities."""
    wealth: Wealth = STARTING_WEALTH
    """What they have to spend."""
    gear: tuple[Gear, ...] = Field((), max_length=200)
    """Exceptional gear and assistants."""
    injuries: tuple[InjuryFamily, ...] = Field((), max_length=50)
    """What ails them, by family."""


class CharacterView(Concealable, CharacterFields, Identified):
    """A character's record sheet."""

    ruleset: Ruleset = Ruleset.AWEN
    """The game that the sheet is for."""


class Character(Concealable, CharacterFields, Entity):
    kind: ClassVar[str] = "character"
    limit: ClassVar[int] = 2000

    def seen_by(self, viewer: Viewer) -> bool:
        return not self.hidden or viewer.speaks_for(self.player)

    def view(self, table: Table) -> CharacterView:
        return CharacterView.of(self, guide_notes=self.notes_for(table.viewer))


def played(table: Table, id: str) -> Character:
    """A character that the viewer may act for."""
    character = table.get(Character, id)
    if not table.viewer.speaks_for(character.player):
        raise Forbidden(f"You do not play {character.name}.")
    return character
