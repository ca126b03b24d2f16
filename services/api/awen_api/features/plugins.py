"""Finding an entity by a plugin's key."""

from typing import Self

from pydantic import ValidationError

from awen_core.campaign.entities import Entity
from awen_core.campaign.plugin_data import entity_by_key
from awen_core.campaign.plugin_json import PluginName
from awen_core.campaign.table import Table
from awen_core.validation import invalid_input
from awen_core.values import Document, Id, Name, Value


class PluginKey(Value):
    plugin: PluginName
    """The plugin's name."""
    key: Name
    """The `key` of an entry, in the same letter case."""

    @classmethod
    def checked(cls, plugin: str, key: str) -> Self:
        try:
            return cls(plugin=plugin, key=key)
        except ValidationError as error:
            raise invalid_input(error.errors()) from error

    def entity(self, table: Table) -> Entity | None:
        return entity_by_key(table, self.plugin, self.key)


class Keyed(Value):
    """The entity that a plugin's key stands for."""

    kind: str
    """What it is, such as "character"."""
    id: Id
    """Its id."""
    data: Document
    """How it stands now."""
