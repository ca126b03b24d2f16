"""Factions: groups with an agenda, and who stands in their way (section 8)."""

from typing import Annotated, ClassVar

from pydantic import Field

from awen_core.campaign.commands import AnyGameCommand
from awen_core.campaign.entities import Concealable, Entity, Identified, Removed
from awen_core.campaign.table import Table
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Name, Text, Value

Opponents = Annotated[tuple[Id, ...], Field(max_length=200)]


class FactionFields(Value):
    name: Name
    """What the group is called."""
    connection: Text = ""
    """How it touches the characters."""
    resources: Text = ""
    """What it can bring to bear."""
    agenda: Text = ""
    """What it wants."""
    opposed_by: Opponents = ()
    """The factions that block its agenda."""


class FactionView(Concealable, FactionFields, Identified):
    """A group that wants something."""


class Faction(Concealable, FactionFields, Entity):
    kind: ClassVar[str] = "faction"
    limit: ClassVar[int] = 2000

    def view(self, table: Table) -> FactionView:
        return FactionView.of(
            self,
            opposed_by=table.known(Faction, self.opposed_by),
            guide_notes=self.notes_for(table.viewer),
        )


def _opponents(table: Table, faction: Id, opponents: tuple[Id, ...]) -> tuple[Id, ...]:
    if faction in opponents:
        raise InvalidInput("A faction cannot be opposed by itself.")
    return tuple(table.get(Faction, id).id for id in dict.fromkeys(opponents))


class CreateFaction(Concealable, FactionFields, AnyGameCommand):
    """Add a faction."""

    def apply(self, table: Table) -> Faction:
        id = table.new_id()
        return table.put(Faction.of(self, id=id, opposed_by=_opponents(table, id, self.opposed_by)))


class UpdateFaction(AnyGameCommand):
    """Change a faction. What is left out stays as it is."""

    id: Id
    """The faction."""
    name: Name | None = None
    """A new name."""
    connection: Text | None = None
    """A new connection to the characters."""
    resources: Text | None = None
    """New resources."""
    agenda: Text | None = None
    """A new agenda."""
    opposed_by: Opponents | None = None
    """All the factions that oppose it."""
    hidden: bool | None = None
    """Hide it or reveal it."""
    guide_notes: Text | None = None
    """New notes for the Guide alone."""

    def apply(self, table: Table) -> Faction:
        faction = table.get(Faction, self.id).but(**self.edits("opposed_by"))
        if self.opposed_by is not None:
            faction = faction.but(opposed_by=_opponents(table, self.id, self.opposed_by))
        return table.put(faction)


class DeleteFaction(AnyGameCommand):
    """Delete a faction."""

    id: Id
    """The faction."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(Faction, self.id))
