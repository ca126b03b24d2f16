"""Routes for invitations and devices."""

from awen_api.context import RequestContext
from awen_api.features.joining import devices, invitations
from awen_api.features.joining.redeeming import Admission, RedeemInvitation
from awen_api.rest.operations import Operations
from awen_api.storage.invitations import PendingInvitation

operations = Operations("Joining")


@operations.post("/invitations/redeem", needs_token=False)
def redeem_invitation(
    context: RequestContext, body: RedeemInvitation, idempotency_key: str | None
) -> Admission:
    """Exchange an invitation's code for a token. A retry with the same key gets the same token."""
    return body.run(context, idempotency_key)


@operations.get("/invitations")
def list_invitations(context: RequestContext) -> list[PendingInvitation]:
    """For a Guide, every pending invitation. For anyone else, those for their own devices."""
    return invitations.list_invitations(context)


@operations.get("/devices")
def list_devices(context: RequestContext) -> list[devices.Device]:
    """The caller's own devices that still work, oldest first."""
    return devices.list_devices(context)
