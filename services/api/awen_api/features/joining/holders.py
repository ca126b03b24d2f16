"""Which of a campaign's tokens are one person's devices, and which of those a device may end."""

from datetime import UTC, datetime

from awen_api.context import RequestContext
from awen_api.features.tokens import own_token
from awen_api.storage import Connection, invitations, tokens
from awen_api.storage.invitations import StoredInvitation
from awen_api.storage.tokens import Token
from awen_core.refusals import Forbidden

_NEVER = datetime.max.replace(tzinfo=UTC)


class Holder:
    """The caller, as someone who has devices."""

    def __init__(self, context: RequestContext, connection: Connection) -> None:
        self.campaign, _ = context.caller.require_seat()
        if context.caller.acting_for is not None:
            raise Forbidden("A bot cannot manage the devices of a seat that it acts for.")
        self._connection = connection
        self.every_token = tokens.tokens_of(connection, self.campaign)
        self.token = own_token(context, self.every_token)

    def devices(self) -> list[Token]:
        """Those that work, oldest first."""
        return [each for each in self.every_token if self._owns(each) and not each.has_expired]

    def invitations(self) -> list[StoredInvitation]:
        """The pending invitations for further devices."""
        own = {each.id for each in self.devices()}
        pending = invitations.pending_in(self._connection, self.campaign)
        return [each for each in pending if each.made_by in own and each.invitation.device]

    def _owns(self, other: Token) -> bool:
        """A player has every token of their seat. A read-only one may be in anybody's hands."""
        own = self.token
        if own.player and not (own.read_only or own.bot or other.bot):
            return other.player == own.player
        return other.first_id == own.first_id


def covers(token: Token, other: Token) -> bool:
    """Whether one of a person's tokens can do all that another can, for at least as long."""
    lasts = (token.expires_at or _NEVER) >= (other.expires_at or _NEVER)
    return lasts and (other.read_only or not token.read_only)


def require_covers(token: Token, other: Token) -> None:
    """So that a borrowed laptop or a stand-in for one evening cannot lock the owner out."""
    if not covers(token, other):
        raise Forbidden(
            "That device has more rights than this one, or lasts longer. Use another, or ask the "
            "Guide."
        )
