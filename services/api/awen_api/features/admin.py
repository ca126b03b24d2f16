"""What the admin key can do for the people who use the service."""

from sqlalchemy import select

from awen_api.context import RequestContext, new_id
from awen_api.features.paging import check_page_size
from awen_api.features.tokens import IssuedToken, TokenTerms, mint
from awen_api.storage import tokens
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.tables import campaigns, entities
from awen_api.storage.tokens import Token
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.viewers import Role
from awen_core.refusals import InvalidInput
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
    ids = select(campaigns.c.id).where(campaigns.c.id > after).order_by(campaigns.c.id).limit(first)
    rows = select(entities.c.body).where(
        entities.c.campaign.in_(ids), entities.c.kind == Campaign.kind
    )
    bodies = context.connection.scalars(rows.order_by(entities.c.campaign))
    return [CampaignSummary.of(Campaign.model_validate_json(body)) for body in bodies]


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
                return Token.of(self, id=new_id(), name="Guide", role=Role.GUIDE)

            return mint(context, connection, key, self, replace)


class IssueBatchToken(TokenTerms):
    """Make a token that can submit jobs and reaches no campaign. For the admin key."""

    def run(self, context: RequestContext, key: str | None = None) -> IssuedToken:
        context.caller.require_admin("issue a batch token")
        with context.writing() as connection:
            return mint(context, connection, key, self, self.token)
