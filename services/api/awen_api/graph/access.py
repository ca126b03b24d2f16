"""Tokens, and creating, listing and deleting campaigns."""

from typing import Annotated

from awen_api.features import admin
from awen_api.features.campaigns import CreateCampaign, DeleteCampaign
from awen_api.features.tokens import ExpireToken, IssueToken, RevokeToken, list_tokens
from awen_api.graph.mutations import service_mutation
from awen_api.graph.types import Fields, Info, PageSize, described
from awen_api.storage.tokens import Token
from awen_core.campaign.viewers import Role
from awen_core.values import Id, Value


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


def campaigns(
    info: Info,
    first: PageSize = 100,
    after: Annotated[str, described("The last id of the page before.")] = "",
) -> list[admin.CampaignSummary] | None:
    """Every campaign's name, in order of id. For the admin key."""
    return admin.list_campaigns(info.context, first, after)


def tokens(info: Info) -> list[Token] | None:
    """For a Guide, their campaign's tokens. For the admin key, the batch tokens."""
    return list_tokens(info.context)


def me(info: Info) -> Me | None:
    """Who the token belongs to."""
    caller, viewer = info.context.caller, info.context.caller.viewer
    return Me(
        name=caller.name,
        campaign=caller.campaign,
        role=viewer.role if viewer else None,
        player=viewer.player if viewer else None,
        read_only=caller.read_only,
    )


FIELDS: Fields = {
    "Query": (campaigns, tokens, me),
    "Mutation": (
        service_mutation(CreateCampaign),
        service_mutation(DeleteCampaign),
        service_mutation(IssueToken),
        service_mutation(ExpireToken),
        service_mutation(RevokeToken),
        service_mutation(admin.ReplaceGuideToken),
        service_mutation(admin.IssueBatchToken),
    ),
}
