"""Starting and deleting whole campaigns."""

from awen_api.context import RequestContext, new_id
from awen_api.features.tokens import guide_token, issue_token
from awen_api.storage import unfinished
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.idempotency import run_once
from awen_api.storage.tokens import Token
from awen_core.campaign.campaigns import CampaignFields, StartCampaign
from awen_core.campaign.entities import Removed
from awen_core.campaign.viewers import GUIDE
from awen_core.refusals import Forbidden
from awen_core.values import Id, Value


class NewCampaign(Value):
    """A campaign that has just been made."""

    campaign: Id
    """Its id."""
    guide_token: str
    """The secret of its Guide's first token. It is never shown again."""


class CreateCampaign(CampaignFields):
    """Start a campaign. This takes the admin key."""

    def run(self, context: RequestContext, key: str | None = None) -> NewCampaign:
        context.caller.require_admin("create a campaign")
        with context.writing() as connection:

            def create() -> Token:
                campaign = StoredCampaign.create(connection, new_id())
                context.apply(StartCampaign.of(self), campaign, GUIDE)
                return guide_token(campaign.id)

            token = issue_token(context, connection, key, self, create)
        return NewCampaign.model_validate({"campaign": token.campaign, "guide_token": token.secret})


class DeleteCampaign(Value):
    """Delete a campaign for good, with its log, tokens and jobs. For its Guide or the admin."""

    id: Id
    """The campaign."""

    def run(self, context: RequestContext, key: str | None = None) -> Removed:
        if not context.caller.is_admin:
            context.require_campaign(self.id)
            context.caller.require_writer()
            if not context.caller.is_guide:
                raise Forbidden("Only the Guide can delete the campaign.")
        with context.writing(self.id) as connection:

            def delete() -> Removed:
                StoredCampaign.open(connection, self.id, lock=True)
                unfinished.start_deleting(connection, self.id)
                return Removed(id=self.id)

            # A Guide's token goes with the campaign, so only the admin can ever ask again.
            kept = key if context.caller.is_admin else None
            removed = run_once(connection, context.caller, kept, self, Removed, delete)
        unfinished.delete_some(context.service.database, self.id)  # The sweep does any more.
        return removed
