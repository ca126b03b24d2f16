"""Making, listing and revoking invitations."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from awen_api.context import RequestContext, new_id
from awen_api.features.joining.codes import derive_code, digest_of, written
from awen_api.features.joining.holders import Holder, require_covers
from awen_api.features.joining.links import link_to, qr_picture
from awen_api.features.tokens import (
    Expiry,
    earliest,
    find_seat,
    require_room,
    write_under_lock,
)
from awen_api.storage import Connection, invitations
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.invitations import PendingInvitation, StoredInvitation
from awen_core.campaign.entities import Removed
from awen_core.campaign.players import Player
from awen_core.campaign.viewers import Role
from awen_core.refusals import Forbidden, InvalidInput, NotFound, TooLarge
from awen_core.values import Id, Name, Value

MAX_PENDING = 500
USUAL_LIFE = timedelta(days=7)
LONGEST_LIFE = timedelta(days=30)


class Invitation(PendingInvitation):
    """A new invitation. Its code, link and picture are never shown again."""

    code: str
    """What to redeem, once, for a token. To select a problem's `code` too, give one an alias."""
    link: str
    """The address of the table page, with the code in it."""
    qr: str
    """The link as a QR code: the text of an `image/svg+xml` file."""


class _SaltedInvitation(Value):
    """Stored to answer a retry. Rebuilding the code takes the salt and the maker's secret."""

    invitation: PendingInvitation
    salt: str


class InvitationFields(Value):
    read_only: bool = False
    """Bar the new token from changing anything."""
    expires_at: Expiry | None = None
    """When the code stops working, within 30 days. By default, in 7 days for a person, and in 15
    minutes for a device."""
    token_expires_at: Expiry | None = None
    """When the new token stops working."""

    def invitation(
        self, life: timedelta, maker_expiry: datetime | None, **more: object
    ) -> PendingInvitation:
        """The code never outlasts the token that it would give."""
        now = datetime.now(UTC)
        for what, expiry in (("code", self.expires_at), ("token", self.token_expires_at)):
            if expiry and expiry <= now:
                raise InvalidInput(f"The time at which the {what} would expire has already passed.")
        if self.expires_at and self.expires_at > now + LONGEST_LIFE:
            raise InvalidInput(f"A code lasts at most {LONGEST_LIFE.days} days.")
        token_expiry = earliest(self.token_expires_at, maker_expiry)
        expiry = earliest(self.expires_at or now + life, token_expiry)
        times = {"expires_at": expiry, "token_expires_at": token_expiry}
        return PendingInvitation.of(self, id=new_id(), **times, **more)


def invite(
    context: RequestContext,
    request: Value,
    key: str | None,
    make: Callable[[Holder, StoredCampaign], PendingInvitation],
) -> Invitation:
    """Store the invitation that `make` gives. A retry gets the same code."""
    campaign, _ = context.caller.require_seat()

    def first_time(connection: Connection) -> _SaltedInvitation:
        holder, salt = Holder(context, connection), secrets.token_hex(32)
        invitation = make(holder, StoredCampaign.open(connection, campaign))
        digest = digest_of(derive_code(context.secret, salt), context.service.admin_key)
        invitations.add(connection, invitation, holder.token.id, digest)
        return _SaltedInvitation(invitation=invitation, salt=salt)

    salted = write_under_lock(context, request, key, _SaltedInvitation, first_time)
    code = derive_code(context.secret, salted.salt)
    link = link_to(code, context)
    return Invitation.of(salted.invitation, code=written(code), link=link, qr=qr_picture(link))


class CreateInvitation(InvitationFields):
    """Invite someone to the Guide's campaign, with a short code that works once."""

    name: Name
    """Whom it is for. Their token gets this name, and so does a new seat."""
    role: Role
    """Their place at the table."""
    player: Id | None = None
    """For a player: an existing seat. Without one, a seat is made when they join."""

    def run(self, context: RequestContext, key: str | None = None) -> Invitation:
        if not context.caller.is_guide:
            raise Forbidden("Only the Guide can invite someone. For yourself, use addDevice.")
        context.caller.require_writer()

        def make(holder: Holder, campaign: StoredCampaign) -> PendingInvitation:
            seat = find_seat(context, campaign, self.role, self.player)
            require_room(holder.every_token)
            pending = invitations.pending_in(campaign.connection, campaign.id)
            if sum(not each.invitation.device for each in pending) >= MAX_PENDING:
                raise TooLarge(
                    f"A campaign has at most {MAX_PENDING} pending invitations. Revoke some first."
                )
            if self.role is Role.PLAYER and not seat and campaign.count(Player) >= Player.limit:
                raise TooLarge(f"A campaign has at most {Player.limit} seats. Name one of them.")
            return self.invitation(USUAL_LIFE, None)

        return invite(context, self, key, make)


class RevokeInvitation(Value):
    """Stop a code from working. The Guide can revoke any, and others those for their devices."""

    id: Id
    """The invitation's id, not its code."""

    def run(self, context: RequestContext, key: str | None = None) -> Removed:
        def revoke(connection: Connection) -> Removed:
            holder = Holder(context, connection)
            managed = {each.invitation.id: each for each in _managed(holder, connection)}
            if not (found := managed.get(self.id)):
                raise NotFound(f'You have no pending invitation with the id "{self.id}".')
            if not context.caller.is_guide or context.caller.read_only:
                if found not in holder.invitations():  # A read-only Guide lists others' too.
                    raise Forbidden("This token is read-only.")
                (maker,) = (each for each in holder.every_token if each.id == found.made_by)
                require_covers(holder.token, maker)
            invitations.remove(connection, self.id)
            return Removed(id=self.id)

        return write_under_lock(context, self, key, Removed, revoke)


def list_invitations(context: RequestContext) -> list[PendingInvitation]:
    holder = Holder(context, context.connection)
    return [each.invitation for each in _managed(holder, context.connection)]


def _managed(holder: Holder, connection: Connection) -> list[StoredInvitation]:
    if holder.token.role is Role.GUIDE:
        return invitations.pending_in(connection, holder.campaign)
    return holder.invitations()
