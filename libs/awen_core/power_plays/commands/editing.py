"""Filling in a power play's sheet by hand, a part at a time."""

from typing import Annotated

from pydantic import Field

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Removed
from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import groups_called
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.characters.character import Character
from awen_core.power_plays.plays import PowerPlay, save_sheet
from awen_core.power_plays.sheet.parts import Parts
from awen_core.power_plays.sheet.record import (
    MAX_FACTIONS,
    MAX_GROUPS,
    Quarrel,
    Sheet,
    SheetFaction,
    SheetVisitor,
)
from awen_core.power_plays.sheet.secrecy import names_on
from awen_core.refusals import Conflict, InvalidInput
from awen_core.values import Id, Name, Text, Value


class SheetLines(Value):
    title: Name | None = None
    """Something to call it by."""
    location: Name | None = None
    """Where it happens."""
    groups: Annotated[tuple[Name, ...], Field(max_length=MAX_GROUPS)] | None = None
    """Every group with a presence there."""
    timing: Text | None = None
    """Why the time was right."""
    deed: Text | None = None
    """What was done."""
    reaction: Text | None = None
    """What that prompted."""
    escalation: Text | None = None
    """What it will lead to."""
    truth: Text | None = None
    """What really lies behind it."""

    def lines(self) -> dict[str, object]:
        """Those that were given. Null leaves a line blank."""
        given = self.model_fields_set & SheetLines.model_fields.keys()
        return {line: getattr(self, line) or getattr(Sheet(), line) for line in given}


class CreatePowerPlay(SheetLines, Command):
    """Begin a power play's sheet. The table sees none of it until parts are revealed."""

    def apply(self, table: Table) -> PowerPlay:
        return save_sheet(table, PowerPlay(id=table.new_id()), Sheet().but(**self.lines()))


class UpdatePowerPlay(SheetLines, Command):
    """Change a power play. What is left out stays as it is."""

    id: Id
    """The power play."""
    instigators: Id | None = None
    """The key of the faction that moved first."""
    target: Id | None = None
    """The key of the faction that it struck at."""
    pinned: Parts | None = None
    """All the parts that regenerating is to keep."""

    def apply(self, table: Table) -> PowerPlay:
        play = table.get(PowerPlay, self.id)
        sides = self.model_dump(include={"instigators", "target"}, exclude_unset=True)
        keys = {
            side: None if key is None else play.sheet.faction(key).key
            for side, key in sides.items()
        }
        if self.pinned is not None:
            play = play.but(pinned=tuple(dict.fromkeys(map(play.part, self.pinned))))
        return save_sheet(table, play, play.sheet.but(**self.lines() | keys))


class Opponent(Value):
    """A faction that stands in another's way."""

    key: Id
    """Its key on the sheet."""
    over: Text = ""
    """What the two are contesting."""


class SetPowerPlayFaction(
    Update,
    of=SheetFaction,
    fields="key faction name is_person connection resources agenda believes",
):
    """Add a faction to a sheet, or change one. What is left out stays as it is."""

    id: Id
    """The power play."""
    key: Id | None = None
    """The faction to change. Leave it out to add one."""
    faction: Id | None = None
    """One of the campaign's factions to put in this spot. A new spot starts with its details."""
    name: Name | None = None
    """Its name. Renaming one of the campaign's factions here renames it everywhere."""
    is_person: bool | None = None
    """Whether this is one person."""
    connection: Text | None = None
    """How it touches the characters."""
    resources: Text | None = None
    """What it can bring to bear."""
    agenda: Text | None = None
    """What it wants."""
    believes: Text | None = None
    """What it thinks has happened."""
    opposed_by: Annotated[tuple[Opponent, ...], Field(max_length=MAX_FACTIONS)] | None = None
    """All the factions on the sheet that oppose it."""

    def apply(self, table: Table) -> PowerPlay:
        play = table.get(PowerPlay, self.id)
        entry = self._new(table) if self.key is None else play.sheet.faction(self.key)
        if self.key is not None and self.name not in (None, names_on(play.sheet, table)[entry.key]):
            entry = entry.but(groups=entry.linked_groups(table), renamed=True)
        entry = entry.but(**self.edits("key"))
        if self.faction is not None:
            chosen = table.get(Faction, self.faction)
            entry = entry.but(groups=chosen.linked_groups(table))
            if any(f.faction == self.faction and f.key != entry.key for f in play.sheet.factions):
                raise Conflict(f"This sheet already has a spot for {chosen.name}.")
        if self.opposed_by is not None:
            overs = {play.sheet.faction(other.key).key: other.over for other in self.opposed_by}
            if entry.key in overs:
                raise InvalidInput("A faction cannot be opposed by itself.")
            entry = entry.but(opposed_by=[Quarrel(key=k, over=over) for k, over in overs.items()])
        if self.name and (faction := table.find(Faction, entry.faction)):
            table.put(faction.edited(table, name=self.name))
        return save_sheet(table, play, play.sheet.with_faction(entry))

    def _new(self, table: Table) -> SheetFaction:
        if self.faction is not None:
            faction = table.get(Faction, self.faction)
            return SheetFaction.of(faction, key=table.new_id(), opposed_by=(), **faction.adopted)
        if not self.name:
            raise InvalidInput("A new faction needs a name, or the id of one in the campaign.")
        groups = tuple(groups_called(table, self.name))
        return SheetFaction(key=table.new_id(), name=self.name, groups=groups)


class SetPowerPlayVisitor(
    Update, of=SheetVisitor, fields="key side character who why want know offer"
):
    """Add a visitor to a sheet, or change one. What is left out stays as it is."""

    id: Id
    """The power play."""
    key: Id | None = None
    """The visitor to change. Leave it out to add one."""
    side: Id | None = None
    """The key of the faction that they come from."""
    character: Id | None = None
    """The character whom they approach."""
    who: Text | None = None
    """Who they are."""
    why: Text | None = None
    """What in that character's past brings them."""
    want: Text | None = None
    """What they ask for."""
    know: Text | None = None
    """Their share of the truth."""
    offer: Text | None = None
    """What they can give."""

    def apply(self, table: Table) -> PowerPlay:
        play = table.get(PowerPlay, self.id)
        sheet = play.sheet
        visitor = SheetVisitor(key=table.new_id()) if self.key is None else sheet.visitor(self.key)
        visitor = visitor.but(**self.edits("key"))
        if self.side is not None:
            visitor = visitor.but(side=sheet.faction(self.side).key)
        if self.character is not None:
            table.get(Character, self.character)
        return save_sheet(table, play, sheet.with_visitor(visitor))


class RemoveFromPowerPlay(Command):
    """Take a faction or a visitor off a sheet. The campaign's own factions are left alone."""

    id: Id
    """The power play."""
    key: Id
    """The faction or visitor."""

    def apply(self, table: Table) -> PowerPlay:
        play = table.get(PowerPlay, self.id)
        sheet = play.sheet
        visitors = [visitor for visitor in sheet.visitors if visitor.key != self.key]
        if len(visitors) < len(sheet.visitors):
            return save_sheet(table, play, sheet.but(visitors=visitors))
        return save_sheet(table, play, sheet.without_faction(sheet.faction(self.key).key))


class DeletePowerPlay(Command):
    """Delete a power play. Factions that were adopted from it stay in the campaign."""

    id: Id
    """The power play."""

    def apply(self, table: Table) -> Removed:
        return table.remove(table.get(PowerPlay, self.id))
