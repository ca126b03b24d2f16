"""Invitations, devices and bots."""

from awen_api.features.joining.bots import SetBotSeats
from awen_api.features.joining.devices import AddDevice, RevokeDevice
from awen_api.features.joining.invitations import CreateInvitation, RevokeInvitation
from awen_api.features.joining.redeeming import RedeemInvitation
from awen_core.values import Value

REQUESTS: tuple[type[Value], ...] = (
    CreateInvitation,
    RedeemInvitation,
    RevokeInvitation,
    AddDevice,
    RevokeDevice,
    SetBotSeats,
)
