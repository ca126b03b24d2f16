"""Fields for invitations and devices."""

from awen_api.features.joining.devices import Device, list_devices
from awen_api.features.joining.invitations import list_invitations
from awen_api.graph.loading import in_reply
from awen_api.graph.types import Fields, Info
from awen_api.storage.invitations import PendingInvitation


def invitations(info: Info) -> list[PendingInvitation] | None:
    """For a Guide, every pending invitation. For anyone else, those for their own devices."""
    return in_reply(info, list_invitations(info.context))


def devices(info: Info) -> list[Device] | None:
    """The caller's own devices that still work, oldest first."""
    return in_reply(info, list_devices(info.context))


FIELDS: Fields = {"Query": (invitations, devices)}
