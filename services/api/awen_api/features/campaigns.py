"""Starting and deleting whole campaigns."""

from awen_api.features.tokens import mint
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.idempotency import once
from awen_api.storage.tokens import Token
from awen_api.context import Visit, new_id
from awen_core.campaign.campaigns import CampaignFields, StartCampaign
from awen_core.campaign.entities import Removed
from awen_core.campaign.viewers import GUIDE, Role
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

    def run(self, visit: Visit, key: str | None = None) -> NewCampaign:
        visit.caller.require_admin("create a campaign")
        with visit.writing() as connection:

            def found() -> Token:
                campaign = StoredCampaign.create(connection, new_id())
                visit.apply(StartCampaign.of(self), campaign, GUIDE)
                return Token(id=new_id(), name="Guide", campaign=campaign.id, role=Role.GUIDE)

            token = mint(visit, connection, key, self, found)
        return NewCampaign.model_validate({"campaign": token.campaign, "guide_token": token.secret})


class DeleteCampaign(Value):
    """Delete a campaign for good, with its log, tokens and jobs. For its Guide or the admin."""

    id: Id
    """The campaign."""

    def run(self, visit: Visit, key: str | None = None) -> Removed:
        if not visit.caller.is_admin:
            visit.require_campaign(self.id)
            visit.caller.require_writer()
            if not visit.caller.is_guide:
                raise Forbidden("Only the Guide can delete the campaign.")
        with visit.writing(self.id) as connection:

            def delete() -> Removed:
                StoredCampaign.open(connection, self.id, lock=True).delete()
                return Removed(id=self.id)

            # A Guide's token goes with the campaign, so only the admin can ever ask again.
            kept = key if visit.caller.is_admin else None
            return once(connection, visit.caller, kept, self, Removed, delete)
