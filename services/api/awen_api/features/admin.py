"""What the admin key can do for the people who use the service."""

from contextlib import suppress

from awen_api.context import RequestContext
from awen_api.features.paging import check_page_size
from awen_api.features.tokens import IssuedToken, TokenFields, guide_token, issue_token
from awen_api.storage import tokens
from awen_api.storage.campaigns import StoredCampaign, campaigns_after
from awen_api.storage.tokens import Token
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.viewers import Role
from awen_core.refusals import InvalidInput, NotFound
from awen_core.values import Id, Value


class CampaignSummary(Value):
    """All that the admin key learns of a campaign."""

    id: Id
    """Its id."""
    name: str
    """Its name."""
    ruleset: Ruleset
    """The game it plays."""


def list_campaigns(context: RequestContext, first: int, after: str) -> list[CampaignSummary]:
    context.caller.require_admin("list campaigns")
    check_page_size(first)
    if not after.isprintable():
        raise InvalidInput("`after` is the id of a campaign.")
    return [CampaignSummary.of(each) for each in campaigns_after(context.connection, after, first)]


def find_campaign(context: RequestContext, id: Id) -> CampaignSummary | None:
    context.caller.require_admin("look up a campaign")
    with suppress(NotFound):
        found = StoredCampaign.open(context.connection, id).find(Campaign, id)
        return found and CampaignSummary.of(found)
    return None


class ReplaceGuideToken(Value):
    """Give a campaign's Guide a new token, and revoke all their old ones. For the admin key."""

    campaign: Id
    """The campaign."""

    def run(self, context: RequestContext, key: str | None = None) -> IssuedToken:
        context.caller.require_admin("replace a Guide's token")
        with context.writing(self.campaign) as connection:
            StoredCampaign.open(connection, self.campaign, lock=True)

            def replace() -> Token:
                held = tokens.tokens_of(connection, self.campaign)
                tokens.revoke(connection, [token.id for token in held if token.role is Role.GUIDE])
                return guide_token(self.campaign)

            return issue_token(context, connection, key, self, replace)


class IssueBatchToken(TokenFields):
    """Make a token that can submit jobs and reaches no campaign. For the admin key."""

    def run(self, context: RequestContext, key: str | None = None) -> IssuedToken:
        context.caller.require_admin("issue a batch token")
        with context.writing() as connection:
            return issue_token(context, connection, key, self, self.token)
