"""The campaign itself: its name, its game and its premise."""

from awen_core.campaign.commands import AnyGameCommand, Undoing
from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.regions import Place, StoredPlace, check_place, seen_place
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.visibility import Private, Public
from awen_core.refusals import AgainstTheRules
from awen_core.values import Name, Text, Value


class CampaignFields(Value):
    name: Public[Name]
    """The campaign's name."""
    ruleset: Public[Ruleset] = Ruleset.AWEN
    """The game it plays, which never changes."""
    premise: Public[Text] = ""
    """The general kind of action that the table has agreed on."""


class MapFields(Value):
    water: Public[Name | None] = None
    """What the water on the map is called."""
    starting_site: Place | None = None
    """Where play begins."""


class CampaignView(MapFields, CampaignFields, Identified):
    """One table's game and everything in it. Its revision rises with every change."""


class Campaign(MapFields, CampaignFields, Entity):
    kind = "campaign"
    limit = 1

    starting_site: Private[StoredPlace | None] = None

    def view(self, table: Table) -> CampaignView:
        start = seen_place(table, self.starting_site)
        return self.show(CampaignView, table.viewer, revision=table.revision, starting_site=start)


def campaign_of(table: Table) -> Campaign:
    return table.get(Campaign, table.state.id)


def require_ruleset(table: Table, ruleset: Ruleset, what: str) -> None:
    """Refuse a campaign of any other game. `what` completes "... is part of Awen"."""
    if (played := campaign_of(table).ruleset) is not ruleset:
        raise AgainstTheRules(
            f"{what} is part of {ruleset.title()}, and this campaign plays {played.title()}."
        )


class StartCampaign(CampaignFields, AnyGameCommand):
    """Start a campaign."""

    undoing = Undoing.IS_PASSED_OVER

    def apply(self, table: Table) -> Campaign:
        return table.put(Campaign.of(self, id=table.state.id))


class UpdateCampaign(Update, AnyGameCommand, of=Campaign, fields="name premise water"):
    """Change the campaign's details. What is left out stays as it is."""

    def apply(self, table: Table) -> Campaign:
        return table.put(campaign_of(table).but(**self.edits()))


class SetStartingSite(AnyGameCommand):
    """Say where play begins."""

    site: Place
    """The site."""

    def apply(self, table: Table) -> Campaign:
        return table.put(campaign_of(table).but(starting_site=check_place(table, self.site)))
