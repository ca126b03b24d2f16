"""Tokens, and the list of campaigns."""

from typing import Annotated

from awen_api.context import view_type
from awen_api.features import admin
from awen_api.features.campaigns import NewCampaign
from awen_api.features.me import Me, identify, own_characters, waiting_for
from awen_api.features.tokens import list_tokens
from awen_api.graph.loading import in_reply, loader
from awen_api.graph.types import Fields, Info, PageSize, Resolver, declare, described, field_name
from awen_api.storage.tokens import Token
from awen_core.campaign.entities import Entity
from awen_core.campaign.waiting import WaitingItem
from awen_core.exchange.record.state import Party
from awen_core.games import GAMES


def campaigns(
    info: Info,
    first: PageSize = 100,
    after: Annotated[str, described("The last id of the page before.")] = "",
) -> list[admin.CampaignSummary] | None:
    """Every campaign's name, in order of id. For the admin key."""
    return admin.list_campaigns(info.context, first, after)


def tokens(info: Info) -> list[Token] | None:
    """For a Guide, their campaign's tokens. For the admin key, the batch tokens."""
    return in_reply(info, list_tokens(info.context))


def me(info: Info) -> Me | None:
    """Who the token belongs to."""
    return identify(info.context)


def _own(kind: type[Entity]) -> Resolver:
    def resolve(info: Info) -> object:
        own = [each for each in own_characters(info.context) if isinstance(each, kind)]
        return loader(info.context.table).views(own) if own else []

    doc = f"Each {kind.kind} of a player's seat. The Guide has those of no seat."
    return declare(resolve, f"{field_name(kind)}s", doc, list[view_type(kind)])  # type: ignore[misc]


def waiting(info: Info) -> list[WaitingItem]:
    """Each thing that needs this viewer now."""
    return in_reply(info, waiting_for(info.context))


def side(root: WaitingItem) -> Party | None:
    """In an exchange: the side to act for."""
    return Party(root.side) if root.side else None


def summary(root: NewCampaign, info: Info) -> admin.CampaignSummary | None:
    """The new campaign, as the admin key sees it. Null if it has been deleted."""
    return admin.find_campaign(info.context, root.campaign)


FIELDS: Fields = {
    Me: (*(_own(game.character) for game in GAMES), waiting),
    WaitingItem: (side,),
    NewCampaign: (summary,),
    "Query": (campaigns, tokens, me),
}
