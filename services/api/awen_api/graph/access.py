"""Tokens, and the list of campaigns."""

from typing import Annotated

from awen_api.features import admin
from awen_api.features.me import Me, identify
from awen_api.features.tokens import list_tokens
from awen_api.graph.types import Fields, Info, PageSize, described
from awen_api.storage.tokens import Token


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
    return identify(info.context)


FIELDS: Fields = {
    "Query": (campaigns, tokens, me),
}
