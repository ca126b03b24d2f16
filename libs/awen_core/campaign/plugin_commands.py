"""Writing and deleting a plugin's data."""

from pydantic import field_validator

from awen_core.campaign.allowances import Allowance
from awen_core.campaign.campaigns import campaign_of
from awen_core.campaign.commands import AT_THE_TABLE, AnyGameCommand, Undoing
from awen_core.campaign.entities import Entity, Removed, Singleton
from awen_core.campaign.players import seat_for
from awen_core.campaign.plugin_data import (
    PluginData,
    PluginDataView,
    PluginVisibility,
    entries_seen,
    on,
    owner_of,
    stored_id,
)
from awen_core.campaign.plugin_json import PluginName, as_text, checked_json
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.refusals import Forbidden, NotFound, TooLarge
from awen_core.values import Document, Id

MAX_PLUGINS_ON_AN_ENTITY = 32
ALLOWANCE = Allowance[PluginData]("entries of plugin data", 2000, 2_000_000, lambda e: len(e.data))


class PluginCommand(AnyGameCommand):
    """A plugin's bookkeeping is no move in the game, so an undo passes over it."""

    roles = AT_THE_TABLE
    undoing = Undoing.IS_PASSED_OVER

    plugin: PluginName
    """The plugin's name, such as "foundry"."""
    entity_id: Id
    """The id of the entity."""
    player: Id | None = None
    """For the Guide: the seat whose entry is meant. By default, the sender's own entry."""

    def entry(self, table: Table) -> PluginData | None:
        seat = self.player or table.viewer.player
        if not table.viewer.speaks_for(seat):
            raise Forbidden("Only the Guide can change another player's plugin data.")
        entries = entries_seen(table, [on(stored_id(table, self.entity_id), self.plugin)])
        return next((entry for entry in entries if entry.player == seat), None)


class SetPluginData(Update, PluginCommand, of=PluginDataView, fields="data key visibility"):
    """Make or change a plugin's entry on an entity. What is left out stays as it is."""

    data: Document | None = None
    """Any JSON object. It takes the place of the whole of the old one."""
    visibility: PluginVisibility | None = None
    """Who reads it. A new entry is its writer's secret: `GUIDE`, or for a player `SEAT`."""

    @field_validator("data")
    @classmethod
    def _is_json(cls, data: Document | None) -> Document | None:
        return data and checked_json(data)

    def apply(self, table: Table) -> PluginData:
        text = {} if self.data is None else {"data": as_text(self.data)}
        entry = (self.entry(table) or self._new_entry(table)).but(**self.edits("data"), **text)
        if entry.player and entry.visibility is PluginVisibility.GUIDE:
            raise Forbidden("A seat can always read its own entry. Choose SEAT or EVERYONE.")
        if entry.visibility is PluginVisibility.EVERYONE:
            holder = entry.holder(table)
            if not table.viewer.speaks_for(owner_of(holder) if holder else None):
                raise Forbidden(
                    "A player can show data to everyone only on their own seat, characters, "
                    "drafts and notes. Choose the visibility SEAT."
                )
        return ALLOWANCE.put(table, entry)

    def _new_entry(self, table: Table) -> PluginData:
        holder, seat = _holder(table, self.entity_id), seat_for(table, self.player)
        others = [
            each for each in table.indexed(PluginData, [on(holder.id)]) if each.player == seat
        ]
        if len(others) >= MAX_PLUGINS_ON_AN_ENTITY:
            raise TooLarge(
                f"The Guide and each seat can keep the data of {MAX_PLUGINS_ON_AN_ENTITY} plugins "
                f"on one {holder.kind}. Delete some first."
            )
        return PluginData(
            id=table.new_id(),
            plugin=self.plugin,
            entity_kind=holder.kind,
            entity_id=holder.id,
            player=seat,
            visibility=PluginVisibility.SEAT if seat else PluginVisibility.GUIDE,
        )


class DeletePluginData(PluginCommand):
    """Delete a plugin's entry on an entity."""

    def apply(self, table: Table) -> Removed:
        if entry := self.entry(table):
            return table.remove(entry)
        whose = "That seat has" if self.player else "You have"
        raise NotFound(f'{whose} no data of "{self.plugin}" on the id "{self.entity_id}".')


def _holder(table: Table, sent: Id) -> Entity:
    id = stored_id(table, sent)
    for kind in table.state.kinds.values():
        if issubclass(kind, Singleton):
            if id == kind.kind and kind.plays is campaign_of(table).ruleset:
                return kind.at(table)
        elif kind.holds_plugin_data and (entity := table.seen(kind, id)):
            return entity
    raise NotFound(f'This campaign has nothing with the id "{sent}" that can hold plugin data.')
