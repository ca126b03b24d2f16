"""Making, correcting, handing over and deleting characters."""

from collections.abc import Iterable
from typing import Self

from pydantic import Field

from awen_core.campaign.entities import Concealable, Entity, Removed
from awen_core.campaign.players import seat_for
from awen_core.campaign.plugin_data import PluginData, add_travelling
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.edge.character import (
    EdgeCharacter,
    ProfileFields,
    require_played,
)
from awen_core.edge.commands import EdgeCommand, EdgeMove
from awen_core.edge.harm import EdgeHarm, EdgeHarmStage
from awen_core.edge.lines import (
    Assets,
    EdgeAttribute,
    EdgeTrack,
    Entries,
    Names,
    Pools,
    added,
    without,
    written,
)
from awen_core.edge.throws import Amount
from awen_core.refusals import Conflict, InvalidInput
from awen_core.values import Id


class EdgeCreateCharacter(Concealable, ProfileFields, EdgeMove):
    """Make an Edge character, with their edge and willpower full."""

    endurance: Amount
    """Their Endurance edge."""
    ego: Amount
    """Their Ego edge."""
    focus: Amount
    """Their Focus edge."""
    resources: Amount
    """Their Resources edge."""
    willpower: Amount
    """Their willpower."""

    def apply(self, table: Table) -> EdgeCharacter:
        if self.hidden or self.guide_notes:
            table.require_guide("hide a character or keep notes on one")
        starting = {str(track): getattr(self, track) for track in (*EdgeAttribute, "willpower")}
        character = EdgeCharacter.of(
            self,
            id=table.new_id(),
            player=seat_for(table, self.player),
            assets=added((), *self.assets),
            entries=added((), *self.entries),
            **{track: EdgeTrack(current=full, maximum=full) for track, full in starting.items()},
        )
        return table.put(character)


class EdgeUpdateCharacter(
    Update, EdgeMove, of=EdgeCharacter, fields="name archetype notes portrait search_questions"
):
    """Reword your own sheet. What is left out stays as it is."""

    id: Id
    """The character."""

    def apply(self, table: Table) -> EdgeCharacter:
        return table.put(require_played(table, self.id).but(**self.edits()))


class EdgeCorrectCharacter(
    Update,
    EdgeCommand,
    of=EdgeCharacter,
    fields="endurance ego focus resources willpower temporary_willpower bonus_resistance "
    "wealth vinmarh fate downtime_ticks hidden guide_notes",
):
    """Set anything on a sheet, with no rule applied. What is left out stays as it is."""

    id: Id
    """The character."""
    pools: Pools = ()
    """Pools to add, or to put in place of those of the same name."""
    entries: Entries = ()
    """Entries to add, or to put in place of those of the same name."""
    assets: Assets = ()
    """Assets to add, or to put in place of those of the same name."""
    remove_pools: Names = ()
    """Pools to remove first."""
    remove_entries: Names = ()
    """Entries to remove first."""
    remove_assets: Names = ()
    """Assets to remove first."""

    def apply(self, table: Table) -> EdgeCharacter:
        sheet = table.get(EdgeCharacter, self.id)
        pools = without(sheet.pools, *map(sheet.pool, self.remove_pools))
        entries = without(sheet.entries, *map(sheet.entry, self.remove_entries))
        assets = without(sheet.assets, *map(sheet.asset, self.remove_assets))
        edits = self.edits() | {
            "pools": written(pools, *self.pools),
            "entries": written(entries, *self.entries),
            "assets": written(assets, *self.assets),
        }
        return table.put(sheet.but(**edits))


class EdgeAssignCharacter(EdgeCommand):
    """Say who plays an Edge character."""

    id: Id
    """The character."""
    player: Id | None = None
    """Their new seat. If it is null, the GM plays them."""

    def apply(self, table: Table) -> EdgeCharacter:
        character = table.get(EdgeCharacter, self.id)
        return table.put(character.but(player=seat_for(table, self.player)))


class EdgeDeleteCharacter(EdgeCommand):
    """Delete an Edge character. The GM keeps the record of their rolls and harm.

    Harm that still waits on them is settled, as it is for any foe with no sheet.
    """

    id: Id
    """The character."""

    def apply(self, table: Table) -> Removed:
        character = table.get(EdgeCharacter, self.id)
        for id in character.pending_harm:
            if harm := table.find(EdgeHarm, id):
                table.put(harm.but(stage=EdgeHarmStage.SETTLED))
        return table.remove(character)


class EdgeImportCharacter(EdgeCommand):
    """Add a character from another campaign, less their seat, place and unsettled harm."""

    imports = True

    character: EdgeCharacter
    plugin_data: tuple[PluginData, ...] = Field((), exclude=True)
    """The log has these among its changes, and needs no second copy."""

    @classmethod
    def from_entities(cls, entities: Iterable[Entity]) -> Self:
        found = list(entities)
        data = tuple(entity for entity in found if isinstance(entity, PluginData))
        match [entity for entity in found if not isinstance(entity, PluginData)]:
            case [EdgeCharacter() as character]:
                return cls(character=character, plugin_data=data)
        raise InvalidInput("The export of an Edge character holds that one sheet and no more.")

    def apply(self, table: Table) -> EdgeCharacter:
        if table.find(EdgeCharacter, self.character.id):
            raise Conflict(f"{self.character.name} has the id of a character who is already here.")
        add_travelling(table, self.character, self.plugin_data)
        return table.put(self.character.but(ordinal=0, player=None, place=None, pending_harm=()))
