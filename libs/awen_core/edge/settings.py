"""What the rules sheet leaves to the table."""

from awen_core.campaign.entities import Identified, Singleton
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.visibility import Public
from awen_core.edge.commands import EdgeCommand
from awen_core.edge.throws import Amount, EdgeDice
from awen_core.values import Value


class SettingsFields(Value):
    dice: Public[EdgeDice] = EdgeDice()
    """The dice of an action. The rules name none, so 2d6 is an assumption."""
    rally_willpower: Public[Amount] = 1
    """The temporary willpower that a Rally grants. The rules give no figure."""


class EdgeSettingsView(SettingsFields, Identified):
    """How this table plays Edge."""


class EdgeSettings(SettingsFields, Singleton):
    kind = "edge settings"
    plays = Ruleset.EDGE

    def view(self, table: Table) -> EdgeSettingsView:
        return self.show(EdgeSettingsView, table.viewer)


class EdgeUpdateSettings(Update, EdgeCommand, of=EdgeSettings, fields="dice rally_willpower"):
    """Change how this table plays. What is left out stays as it is."""

    def apply(self, table: Table) -> EdgeSettings:
        return table.put(EdgeSettings.at(table).but(**self.edits()))
