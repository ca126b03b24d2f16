"""Adding, listing and revoking one's own devices."""

from datetime import timedelta

from awen_api.context import RequestContext
from awen_api.features.joining.holders import Holder, covers, require_covers
from awen_api.features.joining.invitations import Invitation, InvitationFields, invite
from awen_api.features.tokens import MAX_TOKENS, write_under_lock
from awen_api.storage import Connection, tokens
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.invitations import PendingInvitation
from awen_api.storage.tokens import Token
from awen_core.campaign.entities import Removed
from awen_core.campaign.viewers import Role
from awen_core.refusals import Conflict, Forbidden, NotFound, TooLarge
from awen_core.values import Id, Name, Value

MAX_DEVICES = 20
TOKENS_KEPT_FOR_THE_GUIDE = 100
USUAL_LIFE = timedelta(minutes=15)


class Device(Token):
    """One of the caller's own tokens."""

    current: bool
    """Whether it is the one that sent this request."""


class AddDevice(InvitationFields):
    """Invite another device of your own. It gets no more rights or time than this token has."""

    device: Name = "Another device"
    """What to call it in your list of devices. The log goes on showing your own name."""

    def run(self, context: RequestContext, key: str | None = None) -> Invitation:
        def make(holder: Holder, campaign: StoredCampaign) -> PendingInvitation:
            own = holder.token
            if own.bot:
                raise Forbidden("A bot cannot add devices. Ask the Guide for another token.")
            _make_room(holder, campaign.connection)
            return self.invitation(
                USUAL_LIFE,
                own.expires_at,
                name=own.name,
                role=own.role,
                player=own.player,
                read_only=own.read_only or self.read_only,
            )

        return invite(context, self, key, make)


class RevokeDevice(Value):
    """Stop one of your own devices from working, at once. The others go on."""

    id: Id | None = None
    """The id of its token. Without one, this device signs out."""

    def run(self, context: RequestContext, key: str | None = None) -> Removed:
        def revoke(connection: Connection) -> Removed:
            holder = Holder(context, connection)
            own, devices = holder.token, {each.id: each for each in holder.devices()}
            if not (ended := devices.pop(own.id if self.id is None else self.id, None)):
                raise NotFound(f'You have no device with the id "{self.id}".')
            if own.bot:
                raise Forbidden("Only the Guide can revoke a bot's token.")
            if own.read_only and not ended.device_of:
                raise Forbidden("This token is read-only, so it can revoke only added devices.")
            require_covers(own, ended)
            is_guides = ended.role is Role.GUIDE and not ended.read_only
            if is_guides and not any(covers(each, ended) for each in devices.values()):
                raise Conflict(
                    "Signing out would lock you out as the Guide. First add another device, with "
                    "the same rights and expiry."
                )
            tokens.revoke(connection, [ended.id])
            return Removed(id=ended.id)

        return write_under_lock(context, self, key, Removed, revoke)


def list_devices(context: RequestContext) -> list[Device]:
    holder = Holder(context, context.connection)
    return [Device.of(each, current=each == holder.token) for each in holder.devices()]


def require_room_for_a_device(every_token: list[Token]) -> None:
    """However many devices people add, the Guide can still issue tokens and invite others."""
    if len(every_token) >= MAX_TOKENS - TOKENS_KEPT_FOR_THE_GUIDE:
        raise TooLarge("The campaign has too many tokens to add a device. Ask the Guide.")


def _make_room(holder: Holder, connection: Connection) -> None:
    """Devices that have expired are deleted, and pending invitations count as devices."""
    family = {
        each.id: each for each in holder.every_token if each.first_id == holder.token.first_id
    }
    added = [each for each in family.values() if each.device_of]
    expired = [each.id for each in added if each.has_expired]
    tokens.revoke(connection, expired)
    pending = sum(each.made_by in family for each in holder.invitations())
    if len(added) - len(expired) + pending >= MAX_DEVICES:
        raise TooLarge(
            f"You can add at most {MAX_DEVICES} devices, counting pending invitations. "
            "Revoke one first."
        )
    require_room_for_a_device([each for each in holder.every_token if each.id not in expired])
