"""The JSON that a plugin keeps on an entity, who sees it, and how it is found.

The Guide and each seat have an entry of their own, so no write can meet someone else's.
"""

from collections.abc import Iterable, Sequence
from enum import auto
from typing import Self

from pydantic_core import from_json

from awen_core.campaign.entities import Entity, Identified, Singleton, Term
from awen_core.campaign.players import Player
from awen_core.campaign.plugin_json import JsonText, PluginName
from awen_core.campaign.table import Change, Table
from awen_core.campaign.visibility import Public
from awen_core.values import Document, Id, Identifier, Name, Value, Word

_ONE_THING = ("character", "draft")  # A draft becomes a character, and an undo turns it back.


class PluginVisibility(Word):
    """Who can read a plugin's data, of those who can see the entity that it is on."""

    GUIDE = auto()
    SEAT = auto()
    EVERYONE = auto()


class PluginDataFields(Value):
    plugin: Public[PluginName]
    """The plugin's name, in lower case."""
    entity_kind: Public[Name]
    """What it is on, such as "character"."""
    entity_id: Public[Id]
    """The id of the entity that it is on."""
    player: Public[Id | None] = None
    """The seat whose entry this is. None if it is the Guide's."""
    visibility: Public[PluginVisibility] = PluginVisibility.GUIDE
    """Who reads it: the Guide alone, the Guide and one seat, or everyone who can see the entity.
    That seat is the one in `player` or, for the Guide's entry, the one that owns the entity."""
    key: Public[Name | None] = None
    """What the plugin finds the entity by, such as its id in a virtual tabletop."""


class PluginDataView(PluginDataFields, Identified):
    """What one plugin keeps on one entity, for the Guide or for one seat."""

    data: Document
    """The plugin's own JSON object."""


class PluginData(PluginDataFields, Entity):
    kind = "plugin data"
    limit = 50_000
    holds_plugin_data = False
    verbatim = frozenset({"plugin", "key", "data"})

    data: Public[JsonText] = "{}"
    """The plugin's JSON object, as text."""

    def holder(self, table: Table) -> Entity | None:
        """The entity that this is on, whoever is looking."""
        found = (_find(table, *key) for key in self.seen_through(table))
        return next(filter(None, found), None)

    def seen_through(self, table: Table) -> list[tuple[type[Entity], str]]:
        names = _ONE_THING if self.entity_kind in _ONE_THING else [self.entity_kind]
        kinds = filter(None, map(table.state.kinds.get, names))
        return [(kind, self.entity_id) for kind in kinds if kind.holds_plugin_data]

    def seen_by(self, table: Table) -> bool:
        if table.viewer.is_guide or self.visibility is PluginVisibility.GUIDE:
            return table.viewer.is_guide
        holder = self.holder(table)
        if not (holder and holder.seen_by(table)):
            return False
        is_public = self.visibility is PluginVisibility.EVERYONE
        return is_public or table.viewer.speaks_for(self.player or owner_of(holder))

    def view(self, table: Table) -> PluginDataView:
        holder = self.holder(table) if self.entity_kind in _ONE_THING else None
        return PluginDataView.of(
            self,
            revision=self.revision_for(table.viewer),
            entity_kind=holder.kind if holder else self.entity_kind,
            data=from_json(self.data),
        )

    def as_seen(self, table: Table) -> Self | None:
        """It goes into an export only along with its entity."""
        holder = self.holder(table)
        if not (holder and holder.as_seen(table)):
            return None
        return self.but(revision=self.revision_for(table.viewer), public_revision=None)

    def charged_to(self) -> Id | None:
        return self.player

    def index_terms(self) -> list[Term]:
        terms = [on(self.entity_id), on(self.entity_id, self.plugin)]
        keys = [keyed(self.plugin, self.key)] if self.key else []
        return [*super().index_terms(), *terms, *keys]


def on(entity: str, plugin: str | None = None) -> Term:
    """The index's term for the entries on an entity: one plugin's, or those of them all."""
    return ("on", entity, plugin) if plugin else ("on", entity)


def keyed(plugin: str, key: str) -> Term:
    return "key", plugin, key


def stored_id(table: Table, id: str) -> Id:
    """GraphQL knows the scene as "CAMPAIGN:scene", and storage as "scene"."""
    return Identifier(id.removeprefix(f"{table.state.id}:"))


def owner_of(entity: Entity) -> Id | None:
    """The seat that a character, a draft or a note belongs to. A seat belongs to itself."""
    return entity.id if isinstance(entity, Player) else vars(entity).get("player")


def entries_seen(table: Table, terms: Iterable[Term]) -> list[PluginData]:
    """Those under some terms that the viewer can see, in order of creation."""
    entries = table.indexed(PluginData, terms)
    table.expect(key for entry in entries for key in entry.seen_through(table))
    return [entry for entry in entries if entry.seen_by(table)]


def own_first(table: Table, entries: Iterable[PluginData]) -> list[PluginData]:
    """The viewer's own, then the Guide's, then those of other seats."""
    return sorted(entries, key=lambda each: (each.player != table.viewer.player, bool(each.player)))


def entity_by_key(table: Table, plugin: str, key: str) -> Entity | None:
    """Other seats' keys are passed over, or a player could lead anyone's plugin astray."""
    entries = own_first(table, entries_seen(table, [keyed(plugin, key)]))
    trusted = (each for each in entries if each.player in (table.viewer.player, None))
    return next(filter(None, (each.holder(table) for each in trusted)), None)


def remove_stranded(table: Table, changes: Sequence[Change]) -> None:
    """Data is deleted in the same action as its entity, so an undo brings both back."""
    gone = [on(c.entity.id) for c in changes if not c.after and c.entity.holds_plugin_data]
    for entry in table.indexed(PluginData, gone):
        if not entry.holder(table):
            table.remove(entry)


def travelling_with(character: Entity, entries: Iterable[PluginData]) -> list[PluginData]:
    """What an export takes along: each plugin's entry of the Guide's, or else of their player's."""
    own = [entry for entry in entries if entry.entity_id == character.id]
    writers = owner_of(character), None
    return [*{e.plugin: e for seat in writers for e in own if e.player == seat}.values()]


def add_travelling(table: Table, character: Entity, entries: Iterable[PluginData]) -> None:
    """Seats do not travel with a character, so every entry arrives as the Guide's."""
    for entry in travelling_with(character, entries):
        table.put(entry.but(id=table.new_id(), ordinal=0, entity_kind=character.kind, player=None))


def _find(table: Table, kind: type[Entity], id: str) -> Entity | None:
    if issubclass(kind, Singleton):
        return kind.at(table) if id == kind.kind else None
    return table.find(kind, id)
