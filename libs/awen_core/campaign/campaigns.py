"""The campaign itself: its name, its game and its premise."""

from enum import StrEnum, auto
from typing import ClassVar

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.table import Table
from awen_core.values import Name, Text, Value


class Ruleset(StrEnum):
    """The game that a campaign plays."""

    AWEN = auto()


class CampaignFields(Value):
    name: Name
    """The campaign's name."""
    ruleset: Ruleset = Ruleset.AWEN
    """The game it plays, which never changes."""
    premise: Text = ""
    """The general kind of action that the table has agreed on."""


class CampaignView(CampaignFields, Identified):
    """One table's game and everything in it."""


class Campaign(CampaignFields, Entity):
    kind: ClassVar[str] = "campaign"

    def view(self, table: Table) -> CampaignView:
        return CampaignView.of(self, revision=max(self.revision, table.state.revision))


def campaign_of(table: Table) -> Campaign:
    return table.get(Campaign, table.state.id)


class StartCampaign(CampaignFields, Command):
    """Start a campaign."""

    def apply(self, table: Table) -> Campaign:
        return table.put(Campaign.of(self, id=table.state.id))


class UpdateCampaign(Command):
    """Change the campaign's details. What is left out stays as it is."""

    name: Name | None = None
    """A new name."""
    premise: Text | None = None
    """A new premise."""

    def apply(self, table: Table) -> Campaign:
        return table.put(campaign_of(table).but(**self.edits()))
