"""Routes about tokens: whose this one is, which others there are, and the admin's campaigns."""

from pydantic import Field

from awen_api.context import RequestContext
from awen_api.features import admin, tokens
from awen_api.features.me import Me, identify, own_character_ids, waiting_for
from awen_api.features.paging import MAX_PAGE
from awen_api.rest.operations import Operations
from awen_api.storage.tokens import Token
from awen_core.campaign.waiting import WaitingItem
from awen_core.values import Id, Value

operations = Operations("Access")


class Standing(Me):
    """Who a token belongs to, and what the table needs from them."""

    characters: tuple[Id, ...]
    """The characters of a player's seat. For the Guide, those of no seat."""
    waiting: tuple[WaitingItem, ...]
    """Each thing that needs this viewer now, up to 200."""


class _Following(Value):
    first: int = Field(100, ge=1, le=MAX_PAGE)
    """How many."""
    after: str = ""
    """The last id of the page before."""


@operations.get("/me")
def get_me(context: RequestContext) -> Standing:
    """Who the token belongs to, their characters, and what is waiting for them."""
    waiting = waiting_for(context)  # First, since any sheets that it reads serve as outlines too.
    return Standing.of(identify(context), characters=own_character_ids(context), waiting=waiting)


@operations.get("/tokens")
def list_tokens(context: RequestContext) -> list[Token]:
    """For a Guide, their campaign's tokens. For the admin key, the batch tokens."""
    return tokens.list_tokens(context)


@operations.get("/campaigns")
def list_campaigns(context: RequestContext, query: _Following) -> list[admin.CampaignSummary]:
    """Every campaign's name, in order of id. For the admin key."""
    return admin.list_campaigns(context, query.first, query.after)
