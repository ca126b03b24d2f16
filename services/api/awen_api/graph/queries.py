"""The root of every read."""

from typing import Annotated, Any

import strawberry

from awen_api.context import view_type
from awen_api.features.admin import CampaignSummary, list_campaigns
from awen_api.features.tokens import list_tokens
from awen_api.graph.types import Info, described, input_for, output, read
from awen_api.storage.tokens import Token
from awen_core.campaign.campaigns import CampaignView, campaign_of
from awen_core.campaign.entities import Entity
from awen_core.campaign.factions import Faction
from awen_core.campaign.regions import Region
from awen_core.campaign.viewers import Role
from awen_core.catalog.catalog import Catalog, book
from awen_core.characters.character import Character
from awen_core.creation.drafts import Draft
from awen_core.exchange.exchanges import Exchange
from awen_core.odds.report import OddsReport, SideSpec
from awen_core.projects.projects import Project
from awen_core.values import Id, Value

output(CampaignSummary)
output(Catalog)
output(Token)
output(OddsReport)


@output
class Me(Value):
    """Who a token belongs to."""

    name: str
    """The token's name."""
    campaign: Id | None
    """The campaign it reaches. None for the admin key and for batch tokens."""
    role: Role | None
    """Its place at that table."""
    player: str | None
    """For a player: their seat."""
    read_only: bool
    """Whether it is barred from changing anything."""


def one(kind: type[Entity]) -> Any:
    def resolve(info: Info, id: Annotated[strawberry.ID, described("Its id.")]) -> object:
        table = info.context.table
        return table.get(kind, id).view(table)

    resolve.__annotations__["return"] = output(view_type(kind)) | None
    return strawberry.field(resolve, description=f"One {kind.kind} of the token's campaign.")


def _side(description: str) -> Any:
    return Annotated[input_for(SideSpec), described(description)]


def _odds(info: Info, actor: SideSpec, opposition: SideSpec) -> OddsReport | None:
    return info.context.odds_budget.report(actor.side(), opposition.side())


_odds.__annotations__ |= {"actor": _side("Who acts."), "opposition": _side("Who responds.")}


@strawberry.type
class Reads:
    character = one(Character)
    draft = one(Draft)
    region = one(Region)
    faction = one(Faction)
    exchange = one(Exchange)
    project = one(Project)
    odds = strawberry.field(_odds, description="The exact odds of an exchange. Needs no token.")

    @read
    def campaign(
        self,
        info: Info,
        id: Annotated[strawberry.ID | None, described("Its id, which may be left out.")] = None,
    ) -> CampaignView | None:
        """The token's campaign."""
        if id is not None:
            info.context.require_campaign(id)
        table = info.context.table
        return campaign_of(table).view(table)

    @read
    def catalog(self) -> Catalog:
        """The book's catalog. Needs no token."""
        return book()

    @read
    def campaigns(
        self,
        info: Info,
        first: Annotated[int, described("How many, up to 200.")] = 100,
        after: Annotated[str, described("The last id of the page before.")] = "",
    ) -> list[CampaignSummary] | None:
        """Every campaign's name, in order of id. For the admin key."""
        return list_campaigns(info.context, first, after)

    @read
    def tokens(self, info: Info) -> list[Token] | None:
        """For a Guide, their campaign's tokens. For the admin key, the batch tokens."""
        return list_tokens(info.context)

    @read
    def me(self, info: Info) -> Me | None:
        """Who the token belongs to."""
        caller, viewer = info.context.caller, info.context.caller.viewer
        return Me(
            name=caller.name,
            campaign=caller.campaign,
            role=viewer.role if viewer else None,
            player=viewer.player if viewer else None,
            read_only=caller.read_only,
        )
